package drift

import (
	"math"
	"slices"

	"cc-canary/internal/metric"
)

// composite returns, for each day with data, the mean of the standardised metrics
// that decide, where higher is worse, and the day's weight.
func (a *analysis) composite(say func(*channel) float64) (days []int, y, w []float64) {
	harm, weight := make([]float64, len(a.days)), make([]float64, len(a.days))
	for _, c := range a.deciding() {
		scores, _ := c.series.standardised()
		for i, d := range c.series.day {
			harm[d] += say(c) * c.series.w[i] * scores[i]
			weight[d] += say(c) * c.series.w[i]
		}
	}
	for d := range a.days {
		if weight[d] > 0 {
			days, y, w = append(days, d), append(y, harm[d]/weight[d]), append(w, weight[d])
		}
	}
	return days, y, w
}

// jointChannel returns the channel that tests the metrics together, for a change
// too small or too short to show in any one. The leading metrics have most say.
func (a *analysis) jointChannel() *channel {
	joint := &channel{work: a.work, role: Decides}
	days, y, w := a.composite(func(c *channel) float64 { return max(budgets[c.ID], 0.03) })
	if len(days) >= 2 {
		joint.series = newSeries(days, y, w)
	}
	return joint
}

// health returns each day's health, in which all metrics have the same say, and
// the same as a series.
func (a *analysis) health() ([]Health, *series) {
	health := make([]Health, len(a.days))
	for d := range health {
		health[d].Date = a.days[d].Date
	}
	days, y, w := a.composite(func(*channel) float64 { return 1 })
	if len(days) == 0 {
		return health, nil
	}
	heaviest := slices.Max(w)
	for i, d := range days {
		health[d].Score, health[d].Weight = new(0-y[i]), w[i]/heaviest
	}
	return health, newSeries(days, y, w)
}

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
	total := a.count(0, n, metric.Replies)
	if total == 0 {
		return n / 2
	}
	d, before := 1, a.totals[0][metric.Replies]
	for ; d < n-1 && 2*before+a.totals[d][metric.Replies] < total; d++ {
		before += a.totals[d][metric.Replies]
	}
	return d
}
