// Package explain finds the turns behind a figure, and quotes them.
//
// Records hold no text, so it works in two steps: a [Collector] ranks turns by
// their counts, and [Quote] reads the few logs that hold the best of them again.
// What it returns is private. It is for the user's own terminal, and must reach
// neither a report nor the history.
package explain

import (
	"time"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// Corrections stands, in place of a metric's id, for the turns in which the user
// corrected the model or the model conceded. They are too noisy to score, but
// good for picking what to read.
const Corrections metric.ID = "corrections"

// Topics returns the ids that can be explained.
func Topics() []metric.ID {
	ids := []metric.ID{Corrections}
	for _, m := range metric.All() {
		ids = append(ids, m.ID)
	}
	return ids
}

// definition returns the metric of one of the [Topics].
func definition(id metric.ID) metric.Metric {
	if m, ok := metric.Lookup(id); ok {
		return m
	}
	signs := []record.Counter{record.Corrections, record.FrustratedPrompts, record.Concessions}
	return metric.Metric{ID: Corrections, Num: signs, Worse: metric.Higher}
}

// A Turn is a prompt and all that the main thread did until the next one.
type Turn struct {
	Session string    `json:"session"`
	Time    time.Time `json:"time"`
	Metric  metric.ID `json:"metric"`
	Excerpt string    `json:"excerpt"` // Prompt or Reply, whichever the figure comes from

	Prompt  string `json:"prompt"`  // the user's words
	Reply   string `json:"reply"`   // what the model said or did that counts, or a tool's error
	Project string `json:"project"` // its folder
	Resume  string `json:"resume"`  // a command; empty if the client can't open the log

	// Count and Of are the metric's numerator and denominator in this turn.
	Count int64 `json:"count"`
	Of    int64 `json:"of"`

	// Usual is the same over all turns, or over those of the same model where models differ by nature.
	Usual metric.Ratio `json:"-"`

	path          string // of its log; empty if that is gone
	session       uint64
	model         string
	date          metric.Date
	prompt, reply record.ID // 0 if there is none
	promptCount   int64     // the prompt's own part of Count
	replyWeight   float64   // see Collector.weight
	promptSeconds int64
	replySeconds  int64
}

// A Collector sums one metric over each turn of some days.
type Collector struct {
	metric      metric.Metric
	from, until metric.Date
	zone        *time.Location

	turns []*Turn
	open  map[thread]*Turn
}

// A thread is one session's part of one log.
type thread struct {
	path    string
	session uint64
}

// NewCollector returns a collector for one of the [Topics]. Both days are included.
func NewCollector(id metric.ID, from, until metric.Date, zone *time.Location) *Collector {
	return &Collector{metric: definition(id), from: from, until: until, zone: zone, open: map[thread]*Turn{}}
}

// Add takes the next record of the log at path, which is empty if the log is gone.
// Subagents are left out, as they are from a report's behaviour.
func (c *Collector) Add(path string, r *record.Record) {
	date := metric.DateOf(time.Unix(r.Seconds, 0).In(c.zone))
	if r.Origin.Agent || date < c.from || date > c.until {
		return
	}
	key := thread{path, r.Origin.Session}
	t := c.open[key]
	starts := r.Tally.Get(record.Turns) > 0
	if t == nil || starts {
		t = &Turn{Metric: c.metric.ID, Project: r.Origin.Project, path: path, session: key.session, date: date}
		c.open[key] = t
		c.turns = append(c.turns, t)
	}
	if t.model == "" {
		t.model = r.Origin.Model
	}
	ratio := c.metric.OfRecord(r)
	t.Count += ratio.Num
	t.Of += ratio.Den
	if starts {
		t.prompt = r.ID.Message()
		t.promptSeconds = r.Seconds
		t.promptCount = ratio.Num
		return
	}
	if weight := c.weight(ratio); weight > t.replyWeight {
		t.reply = r.ID.Message()
		t.replySeconds = r.Seconds
		t.replyWeight = weight
	}
}

// weight says how well a record shows the metric going wrong; 0 if not at all.
func (c *Collector) weight(r metric.Ratio) float64 {
	if c.metric.Worse == metric.Lower {
		return float64(r.Den) / float64(1+r.Num)
	}
	return float64(r.Num)
}
