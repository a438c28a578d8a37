// Package explain finds the turns behind a figure, and quotes them.
//
// Records hold no text, so it works in two steps: a [Collector] ranks turns by
// their counts, and an [Index] reads the few logs that hold the best of them again.
// What it returns is private. It is for the user's own terminal, and must reach
// neither a report nor the history.
package explain

import (
	"slices"
	"strings"
	"time"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/spend"
)

// Corrections stands, in place of a metric's id, for the turns in which the user
// corrected the model or the model conceded. They are too noisy to score, but
// good for picking what to read.
const Corrections metric.ID = "corrections"

// Failures stands, likewise, for the failed calls and hooks, grouped by their error.
const Failures metric.ID = "failures"

// Topics returns the ids that can be explained.
func Topics() []metric.ID {
	ids := []metric.ID{Corrections}
	for _, m := range metric.All() {
		ids = append(ids, m.ID)
	}
	return append(ids, Failures)
}

// definition returns the metric of one of the [Topics].
func definition(id metric.ID) metric.Metric {
	m, ok := metric.Lookup(id)
	if ok {
		return m
	}
	signs := []record.Counter{record.Corrections, record.FrustratedPrompts, record.Concessions}
	return metric.Metric{ID: Corrections, Num: signs, Worse: metric.Higher}
}

// A Result is the JSON of `canary explain`.
type Result struct {
	Topics []metric.ID `json:"metrics"`
	From   metric.Date `json:"from"`
	Until  metric.Date `json:"until"`
	Since  time.Time   `json:"since,omitzero"`  // the start of a window in hours
	Turns  []*Turn     `json:"turns"`           // most telling first
	Groups []Group     `json:"groups,omitzero"` // for [Failures], in place of turns; most sessions first
	Found  int         `json:"found"`           // the turns or groups that could be shown, whatever the limit
	Gone   int         `json:"logs_gone"`       // those that can't
}

// A Turn is a prompt and all that the main thread did until the next one.
type Turn struct {
	Session string    `json:"session"`
	Time    time.Time `json:"time"` // of what the figure comes from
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
	Usual *metric.Ratio `json:"-"`

	thread
	model         string // empty unless it makes a difference to Usual
	date          metric.Date
	prompt, reply record.ID // 0 if there is none
	promptCount   int64     // the prompt's own part of Count
	replyWeight   float64   // how well the reply shows the metric going wrong
	rank          int       // from 0, among the turns of its metric
}

// A Group is the calls or hooks that failed with one error.
type Group struct {
	Excerpt string `json:"excerpt"` // the line that names the error, as of the latest time
	Call    string `json:"call"`    // the call or hook that failed then

	spend.Failure
}

// AddTurns takes the most telling turn of each collector, round after round, up to a
// limit, and quotes them. A turn that several have counts once. worse is the findings
// whose days come first.
func (r *Result) AddTurns(collectors []*Collector, worse []drift.Finding, x *Index, limit int) {
	var turns []*Turn
	for _, c := range collectors {
		turns = append(turns, c.rank(worse)...)
	}
	slices.SortStableFunc(turns, func(a, b *Turn) int { return a.rank - b.rank })
	var places []place
	taken := map[record.ID]bool{}
	for _, t := range turns {
		if (t.prompt == 0 || !taken[t.prompt]) && r.admit(t.path, limit) {
			places = append(places, place{t.path, t.prompt}, place{t.path, t.reply})
			r.Turns = append(r.Turns, t)
		}
		taken[t.prompt] = true
	}
	passages := x.passages(places)
	for _, t := range r.Turns {
		t.quote(passages[place{t.path, t.prompt}], passages[place{t.path, t.reply}])
	}
}

// AddGroups quotes the first of some failures, up to a limit.
func (r *Result) AddGroups(failures []spend.Failure, x *Index, limit int) {
	r.Groups = []Group{}
	var places []place
	for _, f := range failures {
		s := x.sources[f.Key]
		if r.admit(s.path, limit) {
			places = append(places, place{s.path, s.id.Message()})
			r.Groups = append(r.Groups, Group{Failure: f})
		}
	}
	passages := x.passages(places)
	for i, at := range places {
		line, _ := fromError(passages[at].text)
		r.Groups[i].Excerpt = excerpt(line, nil)
		r.Groups[i].Call = excerpt(strings.Join(passages[at].calls, ""), nil)
	}
}

// admit counts a turn or a group by its log, and reports whether it is to be shown.
func (r *Result) admit(path string, limit int) bool {
	if path == "" {
		r.Gone++
		return false
	}
	r.Found++
	return r.Found <= limit
}
