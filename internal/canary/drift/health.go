package drift

import (
	"slices"

	"cc-canary/internal/canary/metric"
)

// Health is one day's composite score: the mean of its standardised metrics,
// signed so that higher is better.
type Health struct {
	Date   metric.Date
	Score  *float64 // nil on a day without any scored metric
	Weight float64  // 0 to 1: thin days count for less
}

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
	joint.leaders = slices.DeleteFunc(a.deciding(), func(c *channel) bool { return !leads(&c.Metric) })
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
		health[d].Score, health[d].Weight = new(0-y[i]), w[i]/heaviest // -y[i] could be -0, and print so
	}
	return health, newSeries(days, y, w)
}
