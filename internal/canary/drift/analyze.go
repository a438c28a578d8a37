// Package drift decides whether the metrics of one person's history changed, when, by
// how much and why.
//
// There is one test. For each date, [Analyze] compares a metric on up to 15 active days
// before it with up to 15 from it on. A date whose score reaches a level is a finding; the
// same comparison with a circumstance held fixed gives its cause; and where there is no
// finding, the same scores say whether a halving is ruled out. Every tuned constant is in
// policy.go, and docs/canary/method.md has the measured error rates.
//
// The package takes days of counts and returns values, never prose. It does no I/O. A
// change is a factor, after over before: 0.3 is a fall of 70%. No number in a result is NaN
// or infinite; one that can't be computed is nil. A date that doesn't apply is 0. The only
// private string is Finding.Project.
package drift

import (
	"slices"

	"cc-canary/internal/canary/incident"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
	"cc-canary/internal/canary/timeline"
	"cc-canary/internal/canary/usual"
)

// Analyze reports on the active days of a window, oldest first.
//
// It is a pipeline: the days are scanned into tracks, the tracks are searched for changes, each change
// is explained, and what did not change is bounded. The table and the verdict are read from those.
func Analyze(window []metric.Day, opts Options) Result {
	h := historyOf(window, opts)
	r := Result{
		ActiveDays: len(h.days),
		Timeline:   slices.DeleteFunc(slices.Clone(h.events), func(e timeline.Event) bool { return e.Date < h.date(h.start) }),
		Models:     timeline.Models(window),
		Visibility: timeline.Visibilities(window),
		Incidents:  incident.Exposures(h.days, h.start, Test(), stats.Quantile(SuspectLevel)),
	}
	tracks := tracksOf(h)
	r.Evidence = evidenceOf(h, tracks)
	r.Health = r.Evidence.Health()

	var changes []change
	changes, r.Past = search(h, tracks)
	if opts.Split != 0 {
		changes, r.Elsewhere = searchAt(h, tracks, opts.Split, changes)
	}
	changes = explain(changes, r.Incidents)
	for _, c := range changes {
		r.Findings = append(r.Findings, c.finding)
	}

	r.Split = splitOf(h, changes, r.Health)
	r.Bounds = boundsOf(tracks, changes, r.Split)
	r.Metrics = tableOf(tracks, changes, r.Bounds, r.Split)
	r.Moves = movesOf(h, tracks)
	r.Comparisons = comparisonsOf(h, tracks, r.Models, changes)
	r.P = overallChance(tracks, changes)
	r.Verdict, r.Reason = judge(h, changes, r.Bounds, r.Elsewhere)
	if r.Reason == TooFewDays {
		r.MoreDays = MinDays - r.ActiveDays
	}
	return r
}

// A history is all of a person's active days. Days are known by their index.
type history struct {
	days   []metric.Day
	start  int              // the window's first day
	events []timeline.Event // oldest first
	usual  usual.Table
	given  metric.Date // the date that the user named, once the search has turned to it; else 0
}

func historyOf(window []metric.Day, opts Options) *history {
	h := &history{usual: opts.Usual}
	if h.usual == nil {
		h.usual = usual.Known()
	}
	if len(window) > 0 {
		h.days = slices.Concat(opts.Earlier, window)
		h.start = len(opts.Earlier)
	}
	h.events = timeline.Events(h.days)
	return h
}

// index returns the first active day from a date on.
func (h *history) index(date metric.Date) int { return metric.IndexFrom(h.days, date) }

// date returns the date of a day, or 0 if there is no such day.
func (h *history) date(day int) metric.Date {
	if day < 0 || day >= len(h.days) {
		return 0
	}
	return h.days[day].Date
}

// in returns the days of a span.
func (h *history) in(s stats.Span) []metric.Day { return h.days[s.From:s.To] }
