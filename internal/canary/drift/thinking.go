package drift

import (
	"math"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/stats"
)

// Thinking says how the length of thinking was measured.
type Thinking struct {
	Basis metric.Basis

	// Models are those that thought. Signatures can't be compared between
	// models, so on that basis Overall, Before and After are those of Models[0],
	// which did most on both sides.
	Models []string

	// Comparable is false if no model thought on both sides of the split, on a
	// basis that needs one. Before or After is then nil.
	Comparable bool
}

// lengthMeasures returns the geometric mean and the mean of thinking's length on each
// basis with data, best basis first. No basis is ever set against another.
func lengthMeasures(data *dataset, def metric.Metric) []*measure {
	var measures []*measure
	for basis := range metric.NumBases {
		mean := newMeasure(data, basis.On(def))
		mean.basis = basis
		switch basis {
		case metric.ByTokens:
			mean.least = math.Log(LargeChange)
		case metric.BySignature:
			mean.PerModel = true
			mean.ownScale = true
			mean.dropStandIns()
			mean.dropRareModels()
		}
		if stats.Sum(mean.Denominators) == 0 && basis != metric.BySignature {
			continue
		}
		if typical := mean.geometric(); typical != nil {
			typical.buildLengths(geometricClaim)
			measures = append(measures, typical)
		}
		mean.buildLengths(meanClaim)
		measures = append(measures, mean)
	}
	return measures
}

// geometric returns the measure of the geometric mean, or nil without its sums.
func (m *measure) geometric() *measure {
	g := *m
	g.Logs = true
	g.Numerators = make([]float64, len(m.data.cells))
	for i, c := range m.data.cells {
		if m.Denominators[i] > 0 {
			g.Numerators[i] = float64(c.Counts[m.basis.Logs()]) / record.LogScale
		}
	}
	if stats.Sum(g.Numerators) == 0 {
		return nil
	}
	return &g
}

// dropStandIns leaves out the signatures of visible thinking if they don't grow with its
// text, as where a gateway fills in the field. They measure nothing.
func (m *measure) dropStandIns() {
	var n, x, y, xx, xy float64 // for the regression of log signature on log text
	for i, c := range m.data.cells {
		signed := m.Denominators[i]
		chars := c.Counts[record.VisibleChars]
		if chars <= 0 || m.Numerators[i] <= 0 || float64(c.Counts[record.VisibleBlocks]) != signed {
			continue
		}
		text := math.Log(float64(chars) / signed)
		signature := math.Log(m.Numerators[i] / signed)
		n++
		x += text
		y += signature
		xx += text * text
		xy += text * signature
	}
	if n < MinSide {
		return
	}
	spread := xx - x*x/n
	if spread > n*stats.NoiseFloor*stats.NoiseFloor && xy-x*y/n < standInSlope*spread {
		m.drop(func(c cell) bool { return c.Counts[record.VisibleBlocks] > 0 })
	}
}

// buildLengths makes the series of a length: each day's log length, averaged over its
// models by their blocks. A basis claims by the square of the days that it covers.
func (m *measure) buildLengths(claim float64) {
	days, weights := m.weigh(kneeBlocks)
	if m.role == Shown || len(days) < 2 {
		return
	}
	m.claim = claim * float64(len(days)*len(days))
	model, models := m.modelIndex()
	values := make([]float64, len(days))
	shares := columns(models, len(days))
	for i, d := range days {
		var num, den [MaxCovariates]float64
		for j := m.First[d]; j < m.First[d+1]; j++ {
			k := model[j]
			num[k] += m.Numerators[j]
			den[k] += m.Denominators[j]
		}
		for k := range models {
			if den[k] == 0 {
				continue
			}
			length := num[k] / den[k]
			if !m.Logs {
				length = math.Log(max(length, 1))
			}
			shares[k][i] = den[k] / stats.Sum(den[:])
			values[i] += m.harm(length) * shares[k][i]
		}
	}
	m.raw = stats.NewSeries(days, values, weights)
	m.raw.Covariates = shares
	m.series = m.raw.Winsorize()
}
