package drift

import (
	"math"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// Thinking says how the length of thinking was measured.
type Thinking struct {
	Basis metric.Basis

	// Models are those that thought. Signatures can't be compared between
	// models, so on that basis Overall, Before and After are those of Models[0],
	// which did most on both sides, and Change is within each model. Change is
	// that of the typical length, the geometric mean, which is the steadier.
	Models []string

	// Comparable is false if no model thought on both sides of the split, on a
	// basis that needs one. Before or After is then nil.
	Comparable bool
}

// maxLevels bounds the models, or projects, that a series holds fixed, and so the
// time that a fit takes. The least used models' signatures are left out.
const maxLevels = 8

// thinkingChannels returns two channels for each basis with data, best basis
// first. A few long blocks dominate the mean, so the geometric mean, which is
// far steadier, gets most of the budget. The mean is there for a cap that cuts
// only the long blocks.
func thinkingChannels(w *work, m metric.Metric) []*channel {
	var channels []*channel
	for basis := range metric.NumBases {
		mean := newChannel(w, basis.On(m))
		mean.basis, mean.perModel = basis, basis == metric.BySignature
		switch basis {
		case metric.ByTokens:
			mean.least = math.Log(largeChange)
		case metric.BySignature:
			mean.dropStandIns()
			mean.dropRareModels()
		}
		if sum(mean.den) == 0 && basis != metric.BySignature {
			continue
		}
		if typical := mean.geometric(); typical != nil {
			typical.buildLengths(0.85)
			channels = append(channels, typical)
		}
		mean.buildLengths(0.15)
		channels = append(channels, mean)
	}
	return channels
}

// geometric returns the channel of the geometric mean, or nil without its sums.
func (c *channel) geometric() *channel {
	g := *c
	g.logged, g.num = true, make([]float64, len(c.num))
	for i, cell := range c.work.cells {
		if c.den[i] > 0 {
			g.num[i] = float64(cell.Counts[c.basis.Logs()]) / record.LogScale
		}
	}
	if sum(g.num) == 0 {
		return nil
	}
	return &g
}

// dropStandIns leaves out the signatures of visible thinking if they don't grow
// with its text, as where a gateway fills in the field. They measure nothing.
func (c *channel) dropStandIns() {
	var n, x, y, xx, xy float64
	for i, cell := range c.work.cells {
		blocks, chars := cell.Counts[record.VisibleBlocks], cell.Counts[record.VisibleChars]
		if chars > 0 && c.num[i] > 0 && float64(blocks) == c.den[i] {
			text, signature := math.Log(float64(chars)/c.den[i]), math.Log(c.num[i]/c.den[i])
			n, x, y, xx, xy = n+1, x+text, y+signature, xx+text*text, xy+text*signature
		}
	}
	if n < MinSide {
		return
	}
	if spread := xx - x*x/n; spread > n*leastNoise*leastNoise && xy-x*y/n < 0.05*spread {
		for i, cell := range c.work.cells {
			if cell.Counts[record.VisibleBlocks] > 0 {
				c.num[i], c.den[i] = 0, 0
			}
		}
	}
}

func (c *channel) dropRareModels() {
	if models := c.models(0, len(c.work.days)); len(models) > maxLevels {
		for i, cell := range c.work.cells {
			if !slices.Contains(models[:maxLevels], cell.Model) {
				c.num[i], c.den[i] = 0, 0
			}
		}
	}
}

// models returns those with data in the days lo..hi, the most used first.
func (c *channel) models(lo, hi int) []string { return c.volumes(lo, hi, modelOf).ranked() }

// buildLengths makes the series of a length: each day's log length, averaged
// over its models by their blocks.
func (c *channel) buildLengths(merit float64) {
	const kneeBlocks = 30
	days, weights := c.weigh(kneeBlocks)
	if c.role == Shown || len(days) < 2 {
		return
	}
	c.merit = merit * float64(len(days)*len(days))
	models := []string{""}
	if c.perModel {
		models = c.models(0, len(c.work.days))
	}
	y, levels := make([]float64, len(days)), make([][]float64, len(models))
	for m := range levels {
		levels[m] = make([]float64, len(days))
	}
	for i, d := range days {
		var num, den [maxLevels]float64
		for j := c.work.first[d]; j < c.work.first[d+1]; j++ {
			m := max(0, slices.Index(models, c.work.cells[j].Model))
			num[m], den[m] = num[m]+c.num[j], den[m]+c.den[j]
		}
		for m := range models {
			if den[m] == 0 {
				continue
			}
			length := num[m] / den[m]
			if !c.logged {
				length = math.Log(max(length, 1))
			}
			levels[m][i] = den[m] / sum(den[:])
			y[i] += c.harm(length) * levels[m][i]
		}
	}
	c.untamed = newSeries(days, y, weights)
	c.untamed.levels = levels
	c.series = c.untamed.tamed(nil)
}
