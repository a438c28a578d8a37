package explain

import (
	"cmp"
	"slices"
	"time"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/spend"
)

// A Collector sums one metric over each turn of a window.
type Collector struct {
	metric metric.Metric
	window *spend.Options
	turns  []*Turn
	open   map[thread]*Turn
}

// A thread is one session's part of one log.
type thread struct {
	path    string // empty if the log is gone
	session uint64
}

// NewCollector returns a collector for one of the [Topics]. The window's days must be
// set before the first record comes, and its session before the turns are ranked.
func NewCollector(id metric.ID, window *spend.Options) *Collector {
	return &Collector{metric: definition(id), window: window, open: map[thread]*Turn{}}
}

// Add takes the next record of the log at path, which is empty if the log is gone.
// Subagents are left out, as they are from a report's behaviour.
func (c *Collector) Add(path string, r *record.Record) {
	when := time.Unix(r.Seconds, 0).In(c.window.Zone)
	date := metric.DateOf(when)
	if r.Origin.Agent || date < c.window.From || date > c.window.Until || when.Before(c.window.Since) {
		return
	}
	key := thread{path, r.Origin.Session}
	t := c.open[key]
	starts := r.Tally.Get(record.Turns) > 0
	if t == nil || starts {
		t = &Turn{Metric: c.metric.ID, Project: Safe(r.Origin.Project), Time: when, thread: key, date: date}
		c.open[key] = t
		c.turns = append(c.turns, t)
	}
	if c.metric.PerModel || c.metric.Signal == metric.Thinking {
		t.model = cmp.Or(t.model, r.Origin.Model)
	}
	ratio := c.metric.OfRecord(r)
	t.Count += ratio.Num
	t.Of += ratio.Den
	weight := float64(ratio.Num)
	if c.metric.Worse == metric.Lower {
		weight = float64(ratio.Den) / float64(1+ratio.Num)
	}
	switch {
	case starts:
		t.prompt = r.ID.Message()
		t.promptCount = ratio.Num
	case weight > t.replyWeight:
		t.reply = r.ID.Message()
		t.replyWeight = weight
		if t.promptCount == 0 {
			t.Time = when
		}
	}
}

// rank returns the turns that push the figure the wrong way, most telling first. Those in
// the days of the metric's first finding among some come before all others.
//
// A turn tells as much as its count is off from what the usual rate gives for its
// size. So 5 errors in 10 calls come before 1 in 1, and before 6 in 300.
func (c *Collector) rank(findings []drift.Finding) []*Turn {
	usual := map[string]*metric.Ratio{}
	for _, t := range c.turns {
		t.Usual = cmp.Or(usual[t.model], new(metric.Ratio))
		t.Usual.Add(metric.Ratio{Num: t.Count, Den: t.Of})
		usual[t.model] = t.Usual
	}
	turns := slices.DeleteFunc(c.turns, func(t *Turn) bool { return !c.tells(t) || c.window.Session != 0 && t.session != c.window.Session })
	i := slices.IndexFunc(findings, func(f drift.Finding) bool { return f.Metric == c.metric.ID })
	outside := func(t *Turn) int {
		if i < 0 || t.date >= findings[i].Date && (findings[i].End == 0 || t.date < findings[i].End) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(turns, func(a, b *Turn) int {
		return cmp.Or(outside(a)-outside(b), cmp.Compare(c.excess(b), c.excess(a)), b.Time.Compare(a.Time), cmp.Compare(a.session, b.session))
	})
	for i, t := range turns {
		t.rank = i
	}
	return turns
}

func (c *Collector) tells(t *Turn) bool {
	if c.metric.Worse == metric.Lower {
		// Where the usual count is 0 too, every turn is as bad as can be.
		return t.Of > 0 && (t.Count == 0 || c.excess(t) > 0)
	}
	// A figure for each turn says nothing of work that the log shows no turn for.
	return t.Count > 0 && (t.Of > 0 || !slices.Contains(c.metric.Den, record.Turns))
}

// excess returns how far a turn's count is from the usual one, in the direction of harm.
func (c *Collector) excess(t *Turn) float64 {
	expected := float64(t.Usual.Num) / float64(max(1, t.Usual.Den)) * float64(t.Of)
	switch {
	case c.metric.ID == Corrections:
		// The user's word counts double, and a model that concedes at length concedes once.
		return float64(2*t.promptCount + min(t.Count-t.promptCount, 1))
	case c.metric.Worse == metric.Lower:
		return expected - float64(t.Count)
	}
	return float64(t.Count) - expected
}
