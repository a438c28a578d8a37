package report

import (
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report/text"
)

func (b *builder) costAnswer() text.Message {
	if total := costFigure(b.days); total.Known {
		return text.New("answer.total_cost", "usd", total.Text)
	}
	return text.New("answer.unknown_cost")
}

// savings returns the habits that would have saved most.
func (b *builder) savings() []Fact { return nil }

// Cost returns the cost of the priced models, and whether there were others.
func Cost(days []metric.Day) (usd float64, unpriced bool) {
	for i := range days {
		usd += days[i].CostUSD
		unpriced = unpriced || len(days[i].Unpriced) > 0
	}
	return usd, unpriced
}
