package drift

import (
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
)

// Health is one day's composite score: the mean of its standardised metrics,
// signed so that higher is better.
type Health struct {
	Date   metric.Date
	Score  *float64 // nil on a day without any scored metric
	Weight float64  // 0 to 1: thin days count for less
}

// composite returns, for each day with data, the weighted mean of the standardised metrics
// that decide, where higher is worse, and the day's weight.
func (a *analysis) composite(weightOf func(*measure) float64) (days []int, values, weights []float64) {
	harm := make([]float64, len(a.days))
	weight := make([]float64, len(a.days))
	for _, m := range a.deciding() {
		scores, _ := m.series.Standardize()
		for i, d := range m.series.Times {
			w := weightOf(m) * m.series.Weights[i]
			harm[d] += w * scores[i]
			weight[d] += w
		}
	}
	for d := range a.days {
		if weight[d] > 0 {
			days = append(days, d)
			values = append(values, harm[d]/weight[d])
			weights = append(weights, weight[d])
		}
	}
	return days, values, weights
}

// jointMeasure returns the measure that tests the metrics together, for a change too small
// or too short to show in any one: O'Brien's test, led by the primary metrics.
func (a *analysis) jointMeasure() *measure {
	joint := &measure{data: a.dataset, role: Decides, primary: a.primary()}
	days, values, weights := a.composite(func(m *measure) float64 { return jointWeight(&m.Metric) })
	if len(days) >= 2 {
		joint.series = stats.NewSeries(days, values, weights)
	}
	return joint
}

// health returns the health of each day of the window, in which all metrics weigh the same,
// and that of all days as a series.
func (a *analysis) health() ([]Health, *stats.Series) {
	health := make([]Health, len(a.days))
	for d := range health {
		health[d].Date = a.days[d].Date
	}
	days, values, weights := a.composite(func(*measure) float64 { return 1 })
	if len(days) == 0 {
		return health[a.start:], nil
	}
	heaviest := slices.Max(weights)
	for i, d := range days {
		values[i] = 0 - values[i] // a plain minus could give -0, which prints so
		health[d].Score = new(values[i])
		health[d].Weight = weights[i] / heaviest
	}
	return health[a.start:], stats.NewSeries(days, values, weights)
}
