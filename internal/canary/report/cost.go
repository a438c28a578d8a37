package report

import "cc-canary/internal/canary/metric"

// Cost returns the cost of the priced models, and whether there were others.
func Cost(days []metric.Day) (usd float64, unpriced bool) {
	for i := range days {
		usd += days[i].CostUSD
		unpriced = unpriced || len(days[i].Unpriced) > 0
	}
	return usd, unpriced
}
