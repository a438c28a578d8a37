package drift

import (
	"math"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
)

// Recent scores the last days of a history against those before, for a caller
// that looks every day.
type Recent struct {
	days    int
	primary []*measure
}

// NewRecent returns the scorer of days, which are active days, oldest first.
func NewRecent(days []metric.Day) Recent {
	return Recent{days: len(days), primary: newAnalysis(newDataset(days), metric.All(), Options{}).primary()}
}

// Score returns how much worse the last run days are than those before, as a
// normal score; it is negative if they are better, and 0 if nothing can be tested.
//
// It is Stouffer's sum over the primary metrics, which takes their noise to be
// independent. A real incident moves them together, and one sum sees that in
// three days, where the verdict, which divides its budget among all dates and
// metrics, needs about five. The series are not winsorized, as that would shrink
// the very days in question; a metric that moved on one day alone counts as still.
func (r Recent) Score(run int) float64 {
	at := stats.Step(0, r.days-run, r.days)
	var sum, tested float64
	for _, m := range r.primary {
		fit, ok := m.raw.Fit(at)
		if !ok {
			continue
		}
		tested++
		sign := math.Copysign(1, fit.Shift)
		if !stats.NewScanner(m.raw).RestsOnOnePoint(at, sign) {
			sum += sign * stats.NormalScore(fit.Tail(sign))
		}
	}
	return sum / math.Sqrt(max(tested, 1))
}
