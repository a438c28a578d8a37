package drift

import (
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
)

// An Exposure is how a metric differs on days that were picked without looking at it.
type Exposure struct {
	Change Estimate // exposed over unexposed, with days weighted as in the test
	P      float64  // one-sided, for a change in the metric's worse direction
}

// CompareExposed tests whether a metric is worse on the exposed days than on the others.
// Nothing is searched for, so it needs far less than [Analyze]: MinSide days with data in
// each group, in any arrangement. It returns false without those.
//
// The days are active days, oldest first, and are best kept to a few weeks around the edge.
// The metric need not be one of the table's. Its Worse is the direction tested, and with
// PerModel each model is compared with itself alone.
func CompareExposed(days []metric.Day, def metric.Metric, exposed func(*metric.Day) bool) (Exposure, bool) {
	data := newDataset(days)
	groups := make([]stats.Group, len(data.cells))
	for i, c := range data.cells {
		if exposed(&days[c.day]) {
			groups[i] = stats.Exposed
		}
	}
	// The first is the best basis of a length, and the steadier form of any metric.
	measures := slices.DeleteFunc(measuresOf(data, def), func(m *measure) bool { return m.series == nil })
	for _, m := range measures {
		if e, ok := m.compareExposed(groups); ok {
			return e, true
		}
	}
	return Exposure{}, false
}

func (m *measure) compareExposed(groups []stats.Group) (Exposure, bool) {
	c, ok := m.contrast(m.coarsest(), groups)
	if !ok || c.FewestClusters() < MinSide {
		return Exposure{}, false
	}
	f, ok := m.series.Regress(m.exposure(groups))
	if !ok {
		return Exposure{}, false
	}
	e := Exposure{Change: *estimateOf(c.Widened(f.Inflation())), P: f.Tail(worse)}
	if m.Rare && m.Unit != metric.Plain {
		e.P = max(e.P, m.poissonTail(groups))
	}
	return e, true
}

// poissonTail returns the p-value of the exposed count if each event were independent, which
// is the most that a few events can show.
func (m *measure) poissonTail(groups []stats.Group) float64 {
	var events, volume [2]float64
	for i, g := range groups {
		events[g] += m.Numerators[i]
		volume[g] += m.Denominators[i]
	}
	all := stats.Sum(events[:])
	expected := all * volume[stats.Exposed] / stats.Sum(volume[:])
	return stats.NormalTail(m.harm(stats.PoissonScore(events[stats.Exposed], expected, all)))
}

// exposure returns, for each point of the series, the share of its data that is exposed.
func (m *measure) exposure(groups []stats.Group) []float64 {
	exposed := make([]float64, m.series.Len())
	for i, d := range m.series.Times {
		_, den := m.Sums(d, d+1)
		for j := m.First[d]; j < m.First[d+1]; j++ {
			if groups[j] == stats.Exposed {
				exposed[i] += m.Denominators[j] / den
			}
		}
	}
	return exposed
}
