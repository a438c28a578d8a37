package quota

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
)

// test is the verdict's comparison. A day's own variance comes from the fit. Wander stands
// for what the model leaves out, so that no change under 12% is ever told. These figures,
// and those below, were set on this package's simulation.
var test = stats.Test{Span: 15, Least: 1, Clump: 1, Day: 0.02, Wander: 0.035, PriorDays: 4}

const (
	cut       = 0.75 // the change that [Same] rules out
	alarm     = 3.5  // standard errors: more than a verdict asks, as check looks every day at two limits
	leastDays = 4    // on each side of a change: fewer may all have had use elsewhere

	// What the fit puts down to the mix, or to use elsewhere, is never quite right. These
	// shares of a difference in them join a change's standard error. The second grows by
	// one for each hour between readings, as more bursts then hide in a step.
	mixDoubt       = 0.02
	elsewhereDoubt = 0.1

	// A limit is the same every day, so days that differ beyond their errors have use elsewhere
	// that the fit has missed. That comes in spells, so this share of its variance stays
	// however many days there are.
	spells = 0.25
)

// weight returns the inverse of a day's whole variance.
func (l level) weight() float64 { return 1 / (l.variance + test.Day*test.Day) }

// A comparison is the change of size at one of a fit's days.
type comparison struct {
	stats.Change

	doubt Reason // the largest part of its error
}

// compare compares up to span days before one with as many from it on.
//
// To the verdict's error it adds two of its own: one for what the weights leave open,
// and one for use elsewhere.
func (f fit) compare(date, span int) comparison {
	before, after := stats.Test{Span: span}.Around(date, len(f.levels))
	sides, mix := f.adjusted(before, after)
	series := stats.Series{Scale: stats.Logs}
	for i, l := range slices.Concat(sides[:]...) {
		series.Add(before.From+i, "", l.log/l.variance, 1/l.variance)
	}
	earlier, later := average(sides[0]), average(sides[1])
	share := min(elsewhereDoubt+(earlier.stepHours+later.stepHours)/2, 1)
	elsewhere := square(share*(later.elsewhere-earlier.elsewhere)) + spells*max(heterogeneity(sides[0]), heterogeneity(sides[1]))

	c := comparison{Change: test.Between(&series, before, after), doubt: Noisy}
	switch max(c.SE*c.SE, mix, elsewhere) {
	case mix:
		c.doubt = NewMix
	case elsewhere:
		c.doubt = Elsewhere
	}
	c.SE = math.Sqrt(c.SE*c.SE + mix + elsewhere)
	return c
}

// average returns the weighted mean of some levels, with its variance.
func average(levels []level) level {
	var weight float64
	for _, l := range levels {
		weight += l.weight()
	}
	mean := level{variance: 1 / weight, gradient: make([]float64, len(levels[0].gradient))}
	for _, l := range levels {
		share := l.weight() / weight
		mean.log += share * l.log
		mean.stepHours += share * l.stepHours
		mean.elsewhere += share * l.elsewhere
		for j, slope := range l.gradient {
			mean.gradient[j] += share * slope
		}
	}
	return mean
}

// adjusted returns the levels of two spans, corrected by what these same days say of the
// weights (an analysis of covariance), and the variance that the weights still add to a
// change. If all work moved to another model between the spans, the days say nothing, and
// that variance is as large as the model's weight is unknown.
//
// A light user's days have too few steps to give the weights by themselves. Without this
// correction, far fewer of their cuts are found.
func (f fit) adjusted(before, after stats.Span) (sides [2][]level, variance float64) {
	const change, firstWeight = 1, 2 // the columns; the first is a constant
	outcome := firstWeight + len(f.weights)
	m := newMatrix(outcome + 1)
	m.add(f.precision, 0, firstWeight)
	for i := range outcome {
		m[i][outcome] = 0 // the fitted weights are the prior's mean
		m[outcome][i] = 0
	}
	levels := slices.Clone(f.levels[before.From:after.To])
	sides = [2][]level{levels[:before.Len()], levels[before.Len():]}
	for side, days := range sides {
		for _, l := range days {
			m.observe(slices.Concat([]float64{1, float64(side)}, l.gradient, []float64{l.log}), l.weight())
		}
	}
	m.sweep(0, firstWeight)
	withKnownWeights := m[change][change]
	m.sweep(firstWeight, outcome)
	variance = max(0, withKnownWeights-m[change][change])
	earlier, later := average(sides[0]), average(sides[1])
	for j := range f.weights {
		variance += square(mixDoubt * (later.gradient[j] - earlier.gradient[j]))
		for i, l := range levels {
			levels[i].log -= l.gradient[j] * m[firstWeight+j][outcome]
		}
	}
	return sides, variance
}

// heterogeneity returns the variance between some days that their own errors don't account
// for (DerSimonian and Laird's estimate, from meta-analysis).
func heterogeneity(levels []level) float64 {
	mean := average(levels)
	var squares, weights float64
	for _, l := range levels {
		squares += l.weight() * square(l.log-mean.log)
		weights += l.weight() * (1 - l.weight()*mean.variance)
	}
	excess := squares - float64(len(levels)-1)
	if len(levels) < 2 || excess < 0 {
		return 0
	}
	return excess / weights
}

// at returns the comparison at one of the days.
func (f fit) at(date int) comparison {
	const near = 2 * leastDays
	c := f.compare(date, test.Span)
	if math.Abs(c.Z()) >= alarm || date < near || date > len(f.levels)-near {
		return c
	}
	// A change that was soon undone shows only in the days near it.
	short := f.compare(date, near)
	if math.Abs(short.Z()) >= alarm+1 {
		return short
	}
	return c
}

// changes returns a limit's changes in either direction, oldest first.
func (f fit) changes(limit string) (found []Change) {
	rises, falls := make([]float64, len(f.levels)), make([]float64, len(f.levels))
	for date := leastDays; date <= len(f.levels)-leastDays; date++ {
		rises[date] = f.at(date).Z()
		falls[date] = -rises[date]
	}
	for _, scores := range [][]float64{falls, rises} {
		for _, date := range test.Peaks(scores, alarm) {
			likely := test.Likely(scores, date, 1)
			earliest := f.levels[likely.From-1].date + 1 // It may have come on a day off.
			found = append(found, Change{f.at(date).Estimate(), limit, f.levels[date].date, earliest, f.levels[likely.To-1].date})
		}
	}
	slices.SortFunc(found, func(a, b Change) int { return cmp.Compare(a.Date, b.Date) })
	return found
}

// doubt returns why a change of a quarter can't be ruled out on some day from first on,
// or "" if it can on all.
func (f fit) doubt(first int) Reason {
	// The last days are too few to rule it out, so they need only look more like no change.
	for date := len(f.levels) - 1; date >= first; date-- {
		c := f.at(date)
		suggested := c.Odds(math.Log(cut)) > 1
		recent := date > len(f.levels)-leastDays
		switch {
		case recent && suggested:
			return TooRecent
		case !recent && (suggested || c.Estimate().Low < cut || c.Estimate().High > 1/cut):
			return c.doubt
		}
	}
	return ""
}

// before returns how many of the levels are before a date.
func (f fit) before(date metric.Date) int {
	return sort.Search(len(f.levels), func(i int) bool { return f.levels[i].date >= date })
}
