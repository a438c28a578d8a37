package incident

import (
	"cmp"
	"math"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/stats"
)

// An Exposure is what one incident meant for one person.
type Exposure struct {
	Incident

	// Days are the window's active days with work in the incident's scope, and PossibleDays
	// the further ones with work that may have been.
	Days, PossibleDays int

	// Outcome is the test of its traces, on all days that are known.
	Outcome Outcome

	// Start is the person's first affected day, and End their first day after it, or 0. For a
	// state that was not seen they are both 0.
	Start, End metric.Date
}

// An Outcome says whether the logs show an incident.
type Outcome string

// The outcomes. With all but the first two, the logs can't tell.
const (
	Seen    Outcome = "seen"
	Absent  Outcome = "absent"   // the state is not there, or a halving or doubling of the rate is ruled out
	Unclear Outcome = "unclear"  // the days were compared, and allow for either
	NoEdge  Outcome = "no-edge"  // too few days with it, or without it, to compare
	NoTrace Outcome = "no-trace" // it leaves nothing that is counted
)

// Exposures returns the incidents that the days from start on were exposed to, oldest first.
// The days are all active days, and the earlier ones serve the tests alone. The test is the
// verdict's, and level the score that it needs at a date that is known beforehand.
func Exposures(days []metric.Day, start int, test stats.Test, level float64) []Exposure {
	var exposures []Exposure
	for _, in := range All() {
		e := Exposure{Incident: in, Outcome: NoTrace}
		for d := start; d < len(days); d++ {
			if in.reachedOn(in.Scope, &days[d]) {
				e.Days++
			} else if in.reachedOn(in.Possible, &days[d]) {
				e.PossibleDays++
			}
		}
		switch {
		case e.Days+e.PossibleDays == 0:
			continue
		case len(in.Traces) == 0:
		case marks[in.Traces[0]].state:
			e.testState(days, test.Least)
		default:
			e.Outcome = in.testRates(days, test, level)
			e.Start, e.End = in.period(days)
		}
		// Where only the fix is published, nobody knows who was exposed unless their logs show it.
		if in.From != 0 || e.Outcome == Seen {
			exposures = append(exposures, e)
		}
	}
	return exposures
}

// period returns the first of the days that the incident reached, and the one after the last, or 0.
func (in *Incident) period(days []metric.Day) (start, end metric.Date) {
	for d := range days {
		switch {
		case in.reachedOn(in.Scope, &days[d]):
			start = cmp.Or(start, days[d].Date)
			end = 0
		case start != 0 && end == 0:
			end = days[d].Date
		}
	}
	return start, end
}

// testRates compares the exposed work with that before and after it in one test, so that either
// edge is enough and two make it stronger. Several rates are combined by Stouffer's method, since
// an incident that moves both a little is likelier than one that moves either alone.
func (in *Incident) testRates(days []metric.Day, test stats.Test, level float64) Outcome {
	// Further than Span active days from the other side, other things have changed too.
	near := func(s, other *stats.Series) []stats.Point {
		return s.Where(func(p stats.Point) bool {
			return len(other.In(stats.Span{From: p.Day - test.Span, To: p.Day + test.Span + 1})) > 0
		}).Points
	}
	var sum, tested float64
	large, ruledOut := false, true
	for _, t := range in.Traces {
		without, with := in.sides(days, t)
		// The hour of a change on the vendor's servers is not known, so its first and last days are
		// partly of each side. They are left out if enough others remain.
		whole := with.Where(func(p stats.Point) bool { return in.From != days[p.Day].Date && days[p.Day].Date != in.Until })
		if in.Scope.Until != 0 && test.Compare(with, without.Points, whole.Points).Testable() {
			with = whole
		}
		change := test.Compare(with, near(without, with), near(with, without))
		if marks[t].falls {
			change.Log = -change.Log
		}
		if change.Testable() {
			tested++
			sum += change.Z()
			large = large || !in.Drastic || change.Log >= math.Ln2 // harder tasks, or any two models, can differ by less
			ruledOut = ruledOut && change.Estimate().High < 2
		}
	}
	switch {
	case tested == 0:
		return NoEdge
	case sum/math.Sqrt(tested) >= level && large:
		return Seen
	case ruledOut && sum/math.Sqrt(tested) < level/2:
		return Absent
	default:
		return Unclear
	}
}

// sides returns a trace in the like work that was not exposed, and in the work that was. The
// model is held fixed, unless the incident is a trait of one.
//
// Work that was only possibly exposed counts as unexposed. If it was affected after all, the
// sides are more alike for it, so that can hide an incident but never make one up. Work that
// another incident left the same trace on is no baseline, but one without a start or an end
// lies under both sides.
func (in *Incident) sides(days []metric.Day, t Trace) (without, with *stats.Series) {
	others := slices.DeleteFunc(slices.Clone(All()), func(o Incident) bool { return o.From == 0 || o.Until == 0 || !slices.Contains(o.Traces, t) })
	m := marks[t]
	without, with = &stats.Series{Scale: m.Scale}, &stats.Series{Scale: m.Scale}
	for d := range days {
		day := &days[d]
		for c := range metric.Cells(days[d : d+1]) {
			stratum, alike := c.Model, in.Scope.concerns(day, c)
			if in.Predecessor != "" {
				stratum, alike = "", c.Model == in.Predecessor
			} else if m.byCache && c.Counts[record.CacheWrite5mTokens] > 0 {
				stratum += " five minutes"
			}
			if in.reached(in.Scope, day, c) {
				m.Add(with, d, stratum, c)
			} else if alike && !slices.ContainsFunc(others, func(o Incident) bool { return o.reached(o.Scope, day, c) }) {
				m.Add(without, d, stratum, c)
			}
		}
	}
	return without, with
}

// testState looks for a run of at least so many exposed days in the incident's state: a day or two
// happen by themselves, as when a plan's quota runs out. The client sets a state, so it needs no
// statistics, only a contrast: a day out of it just before the run, or where the logs begin with
// the run, a day out of it afterwards. Someone who was always in the state, as an API key is with
// the short cache, shows no incident.
func (e *Exposure) testState(days []metric.Day, least int) {
	// A day is in a state if nearly all of it is. The quarters between say neither.
	exposed := func(p stats.Point) bool { return e.reachedOn(e.Scope, &days[p.Day]) }
	in := func(p stats.Point) bool { return p.Num/p.Den >= 0.9 }
	out := func(p stats.Point) bool { return p.Num/p.Den < 0.75 }
	partly := func(p stats.Point) bool { return p.Num/p.Den >= 0.25 && exposed(p) }

	series := marks[e.Traces[0]].Series(days, func(*metric.Cell) string { return "" })
	series = series.Where(func(p stats.Point) bool { return p.Den >= float64(least) })
	all := series.Points
	first := slices.IndexFunc(all, exposed)
	for from := 0; from < len(all); from++ {
		to := from
		for to < len(all) && in(all[to]) {
			to++
		}
		contrast := all[max(0, from-least):from]
		if from == 0 {
			contrast = all[to:min(len(all), to+least)]
		}
		if to-from >= least && slices.ContainsFunc(contrast, out) {
			if e.Start == 0 && exposed(all[from]) && (e.Staggered || from < first+least) {
				e.Start = days[all[from].Day].Date
			}
			e.End = 0 // a state can come and go
			if e.Start != 0 && to < len(all) {
				e.End = days[all[to].Day].Date
			}
		}
		from = to
	}
	switch {
	case e.Start != 0:
		e.Outcome = Seen
	case first < 0 || !slices.ContainsFunc(all, out):
		e.Outcome = NoEdge
	case len(series.Where(partly).Points) >= least:
		e.Outcome = Unclear
	case partly(all[len(all)-1]): // it may have only just begun
		e.Outcome = NoEdge
	default:
		e.Outcome = Absent
	}
}

// concerns reports whether work is of the scope's kind, whatever its date and client.
func (s *Scope) concerns(day *metric.Day, c *metric.Cell) bool {
	return (s.Models == nil || slices.Contains(s.Models, c.Model)) &&
		(s.Effort == "" || c.Effort == s.Effort) &&
		(s.Route == "" || c.Counts[routes[s.Route]] > 0) &&
		(s.Tool == "" || day.Tools[record.ToolNamed(s.Tool)] > 0)
}

// reached reports whether a cell has replies within one of the incident's scopes.
func (in *Incident) reached(s *Scope, day *metric.Day, c *metric.Cell) bool {
	return s != nil && c.Counts[record.Replies] > 0 &&
		in.From <= day.Date && (s.Until == 0 || day.Date <= s.Until) &&
		(s.Oldest == "" || metric.CompareClients(c.Client, s.Oldest) >= 0) &&
		(s.Newest == "" || metric.CompareClients(c.Client, s.Newest) <= 0) &&
		s.concerns(day, c)
}

// reachedOn reports whether any of a day's cells has.
func (in *Incident) reachedOn(s *Scope, day *metric.Day) bool {
	for i := range day.Cells {
		if in.reached(s, day, &day.Cells[i]) {
			return true
		}
	}
	return false
}
