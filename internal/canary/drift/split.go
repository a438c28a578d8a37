package drift

import (
	"math"
	"slices"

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

	// End, unless 0, is the first day after a dip that recovered. "After" is
	// then the dip alone, and the days from End on are in neither column.
	End metric.Date

	Shift                 float64 // of health, after minus before, in standard deviations
	DaysBefore, DaysAfter int     // active days
}

// Rule says how a split's date was chosen.
type Rule string

// The rules.
const (
	Inflection Rule = "inflection" // a finding's date, or the largest shift in health if it reaches InflectionFloor
	Median     Rule = "median"     // no shift reaches the floor, so the date halves the replies
	Given      Rule = "given"      // Options.Split
)

// split sets the result's split, and returns the days that it divides.
func (a *analysis) split(r *Result, health *stats.Series) stats.Span {
	n := len(a.days)
	at, given := a.given()
	dated := slices.IndexFunc(a.episodes, func(e episode) bool { return len(e.findings) > 0 })
	switch {
	case given:
		r.Split = Split{Date: a.opts.Split, Rule: Given, Tested: len(r.Findings) > 0}
	case dated >= 0:
		at = a.episodes[dated].at
		r.Split = Split{Date: a.days[at.From].Date, End: a.endOf(at), Rule: Inflection, Tested: true}
	case n < 2:
		at = stats.Step(0, n, n)
		r.Split = Split{Rule: Median}
	default:
		at, r.Split.Rule = a.untestedSplit(health)
		r.Split.Date = a.days[at.From].Date
	}
	at.Lo = 0
	at.Hi = max(at.Hi, at.To)
	r.Split.DaysBefore = at.From
	r.Split.DaysAfter = at.To - at.From
	if health != nil {
		r.Split.Shift = health.EffectSize(at)
	}
	return at
}

// untestedSplit returns the step with the largest shift in health if that reaches the
// floor, and else the median. It is no evidence: it finds one in most histories that
// have no change.
func (a *analysis) untestedSplit(health *stats.Series) (stats.Span, Rule) {
	var best stats.Span
	var largest float64
	if health != nil {
		margin := max(MinSide, health.Len()/inflectionMargin)
		for i := margin; i <= health.Len()-margin; i++ {
			at := stats.Step(0, health.Times[i], len(a.days))
			if shift := math.Abs(health.EffectSize(at)); shift > largest {
				best, largest = at, shift
			}
		}
	}
	if largest < InflectionFloor {
		return stats.Step(0, a.medianDay(), len(a.days)), Median
	}
	return best, Inflection
}

// medianDay returns the day that best halves the replies, other than the first.
func (a *analysis) medianDay() int {
	n := len(a.days)
	total := a.count(0, n, record.Replies)
	if total == 0 {
		return n / 2
	}
	d := 1
	before := a.totals[0][record.Replies]
	for ; d < n-1 && 2*before+a.totals[d][record.Replies] < total; d++ {
		before += a.totals[d][record.Replies]
	}
	return d
}
