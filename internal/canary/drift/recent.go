package drift

import (
	"math"
	"slices"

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

// Score returns the evidence that the last run days differ in a direction from those
// before, about on the scale of a normal score. It is 0 if nothing can be tested.
//
// It is Stouffer's sum over the kinds of signal, which takes their noise to be
// independent; each kind counts with its clearest primary metric. A real incident
// moves them together, and one sum sees that in three days, where the verdict, which
// divides its budget among all dates and metrics, needs about five. The series are not
// winsorized, as that would shrink the very days in question; a metric that moved on
// one day alone counts as still.
func (r Recent) Score(run int, direction Direction) float64 {
	at := stats.Step(0, r.days-run, r.days)
	var signals []metric.Signal
	var scores []float64
	for _, m := range r.primary {
		fit, ok := m.raw.Fit(at)
		if !ok {
			continue
		}
		harm := math.Copysign(1, fit.Shift)
		score := stats.NormalScore(fit.Tail(harm))
		if stats.NewScanner(m.raw).RestsOnOnePoint(at, harm) {
			score = 0
		} else if DirectionOf(harm) != direction {
			score = -score
		}
		if i := slices.Index(signals, m.Signal); i >= 0 {
			scores[i] = max(scores[i], score)
		} else {
			signals = append(signals, m.Signal)
			scores = append(scores, score)
		}
	}
	return stats.Sum(scores) / math.Sqrt(float64(max(len(scores), 1)))
}
