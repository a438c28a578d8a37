package drift

import (
	"math"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
)

// An Exposure is how a metric differs on days that were picked without looking at it.
type Exposure struct {
	Unexposed, Exposed float64  // ratios of sums, in the metric's unit
	Change             Estimate // exposed over unexposed, with days weighted as in the test
	Days               [2]int   // with data: unexposed, and exposed
	P                  float64  // one-sided, for a change in the metric's worse direction

	// Seen reports that it is worse by a size that matters, at a level that real days in
	// their real order reach by chance at most one time in twenty.
	Seen bool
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
	var counted, sums [2]metric.Ratio
	for i, g := range groups {
		sums[g].Add(m.Of(m.data.cells[i].Cell))
		counted[g].Add(metric.Ratio{Num: int64(m.Numerators[i]), Den: int64(m.Denominators[i])})
	}
	e := Exposure{Change: *estimateOf(c.Widened(f.Inflation())), Days: c.Clusters, P: f.Tail(worse)}
	if m.Rare {
		all := counted[stats.Control]
		all.Add(counted[stats.Exposed])
		expected := float64(all.Num) * float64(counted[stats.Exposed].Den) / float64(all.Den)
		e.P = max(e.P, stats.NormalTail(m.harm(stats.PoissonScore(float64(counted[stats.Exposed].Num), expected, float64(all.Num)))))
	}
	e.Unexposed, _ = m.Value(sums[stats.Control])
	e.Exposed, _ = m.Value(sums[stats.Exposed])
	e.Seen = e.P <= exposureLevel && m.harm(c.Change) >= math.Log(SmallChange)
	return e, true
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
