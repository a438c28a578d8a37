package drift

import (
	"math"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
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

// InflectionFloor is the least shift in health, in standard deviations, that
// counts as an inflection.
const InflectionFloor = 0.75

// split sets the result's split, and returns the days that it divides.
func (a *analysis) split(r *Result, health *series) span {
	n := len(a.days)
	at, given := a.given()
	dated := slices.IndexFunc(a.episodes, func(e episode) bool { return len(e.findings) > 0 })
	switch {
	case given:
		r.Split = Split{Date: a.opts.Split, Rule: Given, Tested: len(r.Findings) > 0}
	case dated >= 0:
		at = a.episodes[dated].at
		r.Split = Split{Rule: Inflection, Tested: true}
		r.Split.Date, r.Split.End = a.dates(at)
	case n < 2:
		r.Split = Split{Rule: Median}
		at = step(0, n, n)
	default:
		r.Split.Rule = Inflection
		var ok bool
		if at, ok = inflection(health, n); !ok {
			r.Split.Rule, at = Median, step(0, a.medianDay(), n)
		}
		r.Split.Date = a.days[at.from].Date
	}
	at.lo, at.hi = 0, max(at.hi, at.to)
	r.Split.DaysBefore, r.Split.DaysAfter = at.from, at.to-at.from
	r.Split.Shift = healthShift(health, at)
	return at
}

// inflection returns the step with the largest shift in health, if that reaches
// the floor. Each side has a sixth of the days, so that an odd end can't win.
func inflection(health *series, days int) (best span, ok bool) {
	if health == nil {
		return span{}, false
	}
	margin, largest := max(MinSide, len(health.day)/6), 0.0
	for i := margin; i <= len(health.day)-margin; i++ {
		at := step(0, health.day[i], days)
		if shift := math.Abs(healthShift(health, at)); shift > largest {
			best, largest = at, shift
		}
	}
	return best, largest >= InflectionFloor
}

// healthShift returns health over a span's changed days less that before them,
// in standard deviations of the days.
func healthShift(health *series, at span) float64 {
	if health == nil {
		return 0
	}
	moments := func(lo, hi int) (mean, square float64) {
		var weight float64
		for i, end := health.at(lo), health.at(hi); i < end; i++ {
			w, y := health.w[i], health.y[i]
			weight, mean, square = weight+w, mean+w*y, square+w*y*y
		}
		return mean / weight, square / weight
	}
	before, _ := moments(0, at.from)
	after, _ := moments(at.from, at.to)
	if math.IsNaN(before + after) { // one side is empty
		return 0
	}
	mean, square := moments(0, math.MaxInt)
	return (before - after) / math.Sqrt(max(square-mean*mean, leastNoise*leastNoise))
}

// medianDay returns the day that best halves the replies, other than the first.
func (a *analysis) medianDay() int {
	n := len(a.days)
	total := a.count(0, n, record.Replies)
	if total == 0 {
		return n / 2
	}
	d, before := 1, a.totals[0][record.Replies]
	for ; d < n-1 && 2*before+a.totals[d][record.Replies] < total; d++ {
		before += a.totals[d][record.Replies]
	}
	return d
}
