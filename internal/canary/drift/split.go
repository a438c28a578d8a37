package drift

import (
	"math"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/stats"
)

// A Split is the date that divides "before" from "after".
type Split struct {
	Date metric.Date // the first day of "after"; 0 with fewer than two active days, unless given
	Rule Rule

	// Tested reports that the date is that of a finding. Otherwise it only
	// divides the table, and is no evidence of a change.
	Tested bool

	// From is the first day of "before". With a tested or given date it can precede the window,
	// and so can Date.
	From metric.Date

	// End, unless 0, is the first day after a dip that recovered. "After" is
	// then the dip alone, and the days from End on are in neither column.
	End metric.Date

	// Next, unless 0, is the date of a later change in the same metric, at which "after" stops.
	Next metric.Date

	Shift                 float64 // of health, after minus before, in standard deviations
	DaysBefore, DaysAfter int     // active days
}

// Rule says how a split's date was chosen.
type Rule string

// The rules.
const (
	Inflection Rule = "inflection" // a finding's date, or the largest shift in health if it reaches InflectionFloor
	Median     Rule = "median"     // no shift reaches the floor, so the date halves the replies
	Window     Rule = "window"     // the window is too short to divide, so it is set against the days before it
	Given      Rule = "given"      // Options.Split
)

// split sets the result's split, and returns the days that it divides.
func (a *analysis) split(r *Result, health *stats.Series) stats.Span {
	n := len(a.days)
	at, given := a.given()
	switch {
	case given:
		r.Split = Split{Date: a.opts.Split, Rule: Given, Tested: len(r.Findings) > 0}
	case len(r.Findings) > 0:
		at = a.shown[r.Findings[0].Metric].at
		r.Split = Split{Date: a.days[at.From].Date, End: a.endOf(at), Rule: Inflection, Tested: true}
		if !at.Ends() && at.To < n {
			r.Split.Next = a.days[at.To].Date
		}
	case a.start > 0 && n-a.start < MinDays:
		at = stats.Step(0, a.start, n)
		r.Split = Split{Date: a.days[a.start].Date, Rule: Window}
	case n-a.start < 2:
		at = stats.Step(a.start, n, n)
		r.Split = Split{Rule: Median}
	default:
		at, r.Split.Rule = a.untestedSplit(health)
		r.Split.Date = a.days[at.From].Date
	}
	if at.Lo < n {
		r.Split.From = a.days[at.Lo].Date
	}
	r.Split.DaysBefore = at.From - at.Lo
	r.Split.DaysAfter = at.To - at.From
	if health != nil {
		r.Split.Shift = health.Within(at.Lo, at.Hi).EffectSize(at)
	}
	return at
}

// untestedSplit returns the window's step with the largest shift in health if that reaches the
// floor, and else the median. It is no evidence: it finds one in most histories that
// have no change.
func (a *analysis) untestedSplit(health *stats.Series) (stats.Span, Rule) {
	var best stats.Span
	var largest float64
	if health != nil {
		health = health.Within(a.start, len(a.days))
		margin := max(MinSide, health.Len()/inflectionMargin)
		for i := margin; i <= health.Len()-margin; i++ {
			at := stats.Step(a.start, health.Times[i], len(a.days))
			if shift := math.Abs(health.EffectSize(at)); shift > largest {
				best = at
				largest = shift
			}
		}
	}
	if largest < InflectionFloor {
		return stats.Step(a.start, a.medianDay(), len(a.days)), Median
	}
	return best, Inflection
}

// medianDay returns the day that best halves the replies, other than the first.
func (a *analysis) medianDay() int {
	n := len(a.days)
	total := a.count(a.start, n, record.Replies)
	if total == 0 {
		return (a.start + n) / 2
	}
	d := a.start + 1
	before := a.totals[a.start][record.Replies]
	for ; d < n-1 && 2*before+a.totals[d][record.Replies] < total; d++ {
		before += a.totals[d][record.Replies]
	}
	return d
}
