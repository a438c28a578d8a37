package drift

import (
	"math"

	"cc-canary/internal/metric"
)

// health returns each day's composite score, and the channel that tests it.
func (a *analysis) health() ([]Health, *channel) {
	n := len(a.days)
	harm, weight := make([]float64, n), make([]float64, n)
	for _, c := range a.deciding() {
		scores, _ := c.series.standardised()
		for i, d := range c.series.day {
			harm[d] += c.series.w[i] * scores[i]
			weight[d] += c.series.w[i]
		}
	}
	var days []int
	var y, w []float64
	heaviest := 0.0
	for d := range n {
		if weight[d] > 0 {
			days, y, w = append(days, d), append(y, harm[d]/weight[d]), append(w, weight[d])
			heaviest = max(heaviest, weight[d])
		}
	}
	health := make([]Health, n)
	for d := range health {
		health[d].Date = a.days[d].Date
	}
	for i, d := range days {
		health[d].Score, health[d].Weight = new(0-y[i]), w[i]/heaviest
	}
	composite := &channel{work: a.work, role: Decides}
	if len(days) >= 2 {
		composite.series = newSeries(days, y, w, nil)
	}
	return health, composite
}

// split sets the result's split, and returns the days that it divides.
func (a *analysis) split(r *Result, composite *channel) span {
	n := len(a.days)
	at, given := a.given()
	dated := len(a.episodes) > 0 && a.episodes[0].lead.role == Decides
	switch {
	case given:
		r.Split = Split{Date: a.opts.Split, Rule: Given, Tested: len(r.Findings) > 0}
	case dated:
		at = a.episodes[0].at
		r.Split = Split{Rule: Inflection, Tested: true}
		r.Split.Date, r.Split.End = a.dates(at)
	case n < 2:
		r.Split = Split{Rule: Median}
		at = step(0, n, n)
	default:
		r.Split.Rule = Inflection
		var ok bool
		if at, ok = inflection(composite.series, n); !ok {
			r.Split.Rule, at = Median, step(0, a.medianDay(), n)
		}
		r.Split.Date = a.days[at.from].Date
	}
	at.lo, at.hi = 0, max(at.hi, at.to)
	r.Split.DaysBefore, r.Split.DaysAfter = at.from, at.to-at.from
	r.Split.Shift = healthShift(composite.series, at)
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
