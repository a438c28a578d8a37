package drift

import (
	"math"

	"cc-canary/internal/canary/metric"
)

// Each day resembles the one before by an autocorrelation that a few weeks of
// data can't pin down. A fit therefore tries each of these values, and averages
// over them by prior weight and likelihood. The first must be 0.
var memories = [...]struct{ rho, prior float64 }{
	{0, 0.35}, {-0.15, 0.15}, {0.2, 0.2}, {0.4, 0.15}, {0.6, 0.15},
}

// shareMemory lets each leading metric shift the prior of the other signals. Work
// that comes in long stretches tends to give every metric a long memory, and not
// knowing the memory is what costs a short history most of its power.
func (a *analysis) shareMemory() {
	const alike = 0.7 // the prior chance that two signals have the same memory
	// All are fitted before any is hinted, or a series would hear its own echo.
	var signals []metric.Signal
	var fits []fit
	for _, c := range a.deciding() {
		if !leads(&c.Metric) {
			continue
		}
		// Days that are all but identical have no memory to tell of.
		if f, ok := c.series.fit(step(0, len(a.days)/2, len(a.days))); ok && f.se*math.Sqrt(f.df) > 3*leastNoise {
			signals, fits = append(signals, c.Signal), append(fits, f)
		}
	}
	for i, f := range fits {
		for _, c := range a.channels {
			if c.series == nil || c.Signal == signals[i] {
				continue
			}
			for m, memory := range memories {
				c.series.hint[m] += math.Log(1 - alike + alike*f.each[m].weight/memory.prior)
			}
		}
	}
}
