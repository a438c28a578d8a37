package drift

import (
	"math"

	"cc-canary/internal/canary/stats"
)

// An Estimate is a factor of change with its 95% interval.
type Estimate struct {
	Factor float64 `json:"factor"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
}

// NewEstimate returns the estimate of a log change, give or take a margin.
func NewEstimate(change, margin float64) Estimate {
	return Estimate{Factor: Factor(change), Low: Factor(change - margin), High: Factor(change + margin)}
}

// Factor returns the factor of a log change, within a thousandfold either way.
func Factor(change float64) float64 { return stats.Clamp(math.Exp(change), 1/maxFactor, maxFactor) }

func estimateOf(c stats.Contrast) *Estimate {
	return new(NewEstimate(c.Change, stats.StudentScore(stats.IntervalTail, c.DF())*c.SE))
}

// estimates returns the change over a span, as it is and within the same work. Either is
// nil if there is too little to compare.
func (m *measure) estimates(at stats.Span, sums figures) (change, adjusted *Estimate) {
	groups := m.data.groups(at)
	raw, ok := m.contrast(m.coarsest(), groups)
	if !ok || raw.FewestClusters() < 2 {
		return nil, nil
	}
	inflation := m.inflation(at)
	if c, ok := m.within(m.sameMix(), groups, raw); ok {
		adjusted = estimateOf(c.Widened(inflation))
	}
	return sums.estimate(raw.Widened(inflation)), adjusted
}

// contrast compares the groups within a grouping, with days weighted as in the test.
func (m *measure) contrast(g grouping, groups []stats.Group) (stats.Contrast, bool) {
	return m.MantelHaenszel(m.data.strata[g], groups)
}

// within returns the contrast in a finer grouping than raw's, or false if the groups share
// too little. Its error is at least what the lost overlap implies, as a few shared days
// say little about their own spread.
func (m *measure) within(g grouping, groups []stats.Group, raw stats.Contrast) (stats.Contrast, bool) {
	return m.withinStrata(m.data.strata[g], groups, raw)
}

func (m *measure) withinStrata(by stats.Strata, groups []stats.Group, raw stats.Contrast) (stats.Contrast, bool) {
	c, ok := m.MantelHaenszel(by, groups)
	if !ok || c.FewestClusters() < 2 || c.Overlap < minOverlap*raw.Overlap {
		return stats.Contrast{}, false
	}
	c.SE = max(c.SE, raw.SE*math.Sqrt(raw.Overlap/c.Overlap))
	return c, true
}

// inflation returns how much autocorrelation widens a contrast's error over a span. A
// contrast alone takes the days to be independent.
func (m *measure) inflation(at stats.Span) float64 {
	if m.series == nil {
		return 1
	}
	f, ok := m.series.Fit(at)
	if !ok {
		return 1
	}
	return f.Inflation()
}

// coarsest returns the coarsest grouping within which values can be compared.
func (m *measure) coarsest() grouping {
	if m.PerModel {
		return byModel
	}
	return together
}

// sameMix returns the grouping that holds projects and tasks fixed.
func (m *measure) sameMix() grouping {
	if m.PerModel {
		return byMixModel
	}
	return byMix
}
