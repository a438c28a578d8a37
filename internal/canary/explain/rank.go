package explain

import (
	"slices"
	"sort"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// A Focus narrows or reorders a ranking.
type Focus struct {
	Session uint64 // if not 0, only the turns of the session with this hash

	// The turns of these days come first, as they are a finding's. End is the
	// first day past them, or 0.
	From, End metric.Date
}

// A Ranking is the turns that push a figure the wrong way, most telling first.
type Ranking []*Turn

// Rank returns the ranking of the collected turns, which are not yet quoted.
//
// A turn tells as much as its count is off from what the usual rate gives for its
// size. So 5 errors in 10 calls come before 1 in 1, and before 6 in 300.
func (c *Collector) Rank(f Focus) Ranking {
	var turns Ranking
	usual := map[string]metric.Ratio{}
	for _, t := range c.turns {
		sum := usual[c.peers(t)]
		sum.Add(metric.Ratio{Num: t.Count, Den: t.Of})
		usual[c.peers(t)] = sum
	}
	for _, t := range c.turns {
		t.Usual = usual[c.peers(t)]
		if (f.Session == 0 || t.session == f.Session) && c.tells(t) {
			turns = append(turns, t)
		}
	}
	inFocus := func(t *Turn) bool { return t.date >= f.From && (f.End == 0 || t.date < f.End) }
	sort.SliceStable(turns, func(i, j int) bool {
		a, b := turns[i], turns[j]
		switch {
		case inFocus(a) != inFocus(b):
			return inFocus(a)
		case c.excess(a) != c.excess(b):
			return c.excess(a) > c.excess(b)
		case a.seconds() != b.seconds():
			return a.seconds() > b.seconds()
		default:
			return a.session < b.session
		}
	})
	return turns
}

// peers names the turns that t is to be compared with.
func (c *Collector) peers(t *Turn) string {
	if c.metric.PerModel || c.metric.Signal == metric.Thinking {
		return t.model
	}
	return ""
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
	if c.metric.ID == Corrections {
		// The user's word counts double, and a model that concedes at length concedes once.
		return float64(2*t.promptCount + min(t.Count-t.promptCount, 1))
	}
	expected := 0.0
	if t.Usual.Den > 0 {
		expected = float64(t.Usual.Num) / float64(t.Usual.Den) * float64(t.Of)
	}
	if c.metric.Worse == metric.Lower {
		return expected - float64(t.Count)
	}
	return float64(t.Count) - expected
}

// seconds returns the time of what the figure comes from.
func (t *Turn) seconds() int64 {
	if t.promptCount > 0 || t.reply == 0 {
		return t.promptSeconds
	}
	return t.replySeconds
}

// A Result is the JSON of `canary explain`.
type Result struct {
	Topics []metric.ID `json:"metrics"`
	From   metric.Date `json:"from"`
	Until  metric.Date `json:"until"`
	Turns  []*Turn     `json:"turns"`     // most telling first
	Found  int         `json:"found"`     // the turns that could be shown, whatever the limit
	Gone   int         `json:"logs_gone"` // the turns that can't
}

// Choose takes the next turn of each ranking, round after round, up to a limit.
// A turn that is in several rankings counts once.
func (r *Result) Choose(rankings []Ranking, limit int) {
	type identity struct {
		session uint64
		prompt  record.ID
	}
	taken := map[identity]bool{}
	isNew := func(t *Turn) bool {
		id := identity{t.session, t.prompt}
		seen := taken[id] && t.prompt != 0
		taken[id] = true
		return !seen
	}

	r.Turns = []*Turn{}
	longest := 0
	for _, ranking := range rankings {
		longest = max(longest, len(ranking))
	}
	for place := range longest {
		for _, ranking := range rankings {
			if place >= len(ranking) || !isNew(ranking[place]) {
				continue
			}
			t := ranking[place]
			if t.path == "" {
				r.Gone++
				continue
			}
			r.Found++
			if len(r.Turns) < limit {
				r.Turns = append(r.Turns, t)
			}
		}
	}
}
