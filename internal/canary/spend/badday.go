package spend

import (
	"cmp"
	"math"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// A BadDay is a day on which something went wrong far more often than usual. It
// is a place to look, not a finding.
type BadDay struct {
	Date    metric.Date `json:"date"`
	Trouble metric.ID   `json:"metric"` // as `canary explain --metric` takes it
	Count   int64       `json:"count"`
	Usual   float64     `json:"usual"` // for as much work, at the rate of the other days
}

// troubles says how each is counted, and in how many chances.
var troubles = [...]struct {
	id              metric.ID
	events, chances record.Counter
}{
	{"corrections", record.Corrections, record.Turns},
	{metric.InterruptRate, record.Interrupts, record.Turns},
	{metric.ToolErrorShare, record.ToolErrors, record.ToolCalls},
}

// worstDays returns the few days on which the main thread was furthest above the
// usual rate of a trouble.
func (b bills) worstDays() []BadDay {
	const (
		mostDays    = 3
		leastExcess = 2 // standard deviations: less is an ordinary day
	)
	main := where(b, func(one *bill) bool { return one.ordered && !one.agent })
	days := main.byDay()
	var bad []BadDay
	for _, t := range troubles {
		events, chances := main.count(t.events), main.count(t.chances)
		for _, day := range days {
			count, own := day.count(t.events), day.count(t.chances)
			// A day that is most of the work has no usual rate to stand out from.
			if chances > 2*own {
				usual := float64(events-count) * float64(own) / float64(chances-own)
				bad = append(bad, BadDay{day[0].date, t.id, count, math.Round(10*usual) / 10})
			}
		}
	}
	slices.SortStableFunc(bad, func(a, b BadDay) int {
		return cmp.Or(cmp.Compare(b.excess(), a.excess()), cmp.Compare(b.Date, a.Date))
	})
	worst := []BadDay{}
	for _, day := range bad {
		listed := slices.ContainsFunc(worst, func(other BadDay) bool { return other.Date == day.Date })
		if !listed && len(worst) < mostDays && day.excess() >= leastExcess {
			worst = append(worst, day)
		}
	}
	return worst
}

// excess is the count's distance from the usual one, in standard deviations. The
// square root makes the variance of a Poisson count a quarter, whatever its mean.
func (b BadDay) excess() float64 {
	const anscombe = 3.0 / 8
	return 2 * (math.Sqrt(float64(b.Count)+anscombe) - math.Sqrt(b.Usual+anscombe))
}
