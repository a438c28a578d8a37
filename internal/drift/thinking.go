package drift

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"cc-canary/internal/metric"
)

// maxModels bounds the models whose signatures are tested, and so the time that
// a fit takes. The least used are left out.
const maxModels = 8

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
			g.num[i] = float64(cell.Counts[c.basis.Logs()]) / metric.LogScale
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
		blocks, chars := cell.Counts[metric.VisibleBlocks], cell.Counts[metric.VisibleChars]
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
			if cell.Counts[metric.VisibleBlocks] > 0 {
				c.num[i], c.den[i] = 0, 0
			}
		}
	}
}

func (c *channel) dropRareModels() {
	if models := c.models(0, len(c.work.days)); len(models) > maxModels {
		for i, cell := range c.work.cells {
			if !slices.Contains(models[:maxModels], cell.Model) {
				c.num[i], c.den[i] = 0, 0
			}
		}
	}
}

// volumes returns each model's part of the denominator over the days lo..hi.
func (c *channel) volumes(lo, hi int) tally {
	t := tally{}
	for i := c.work.first[lo]; i < c.work.first[hi]; i++ {
		if c.den[i] > 0 {
			t[c.work.cells[i].Model] += c.den[i]
		}
	}
	return t
}

// models returns those with data in the days lo..hi, the most used first.
func (c *channel) models(lo, hi int) []string {
	t := c.volumes(lo, hi)
	return slices.SortedFunc(maps.Keys(t), func(a, b string) int {
		return cmp.Or(cmp.Compare(t[b], t[a]), cmp.Compare(a, b))
	})
}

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
		var num, den [maxModels]float64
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
	c.series = newSeries(days, y, weights, levels)
}

// plainest returns the channel of a metric that best tells before from after: the
// first that has most of the data on both sides.
func plainest(channels []*channel, at span) *channel {
	cover := func(c *channel) float64 {
		_, before := c.sums(at.lo, at.from)
		_, after := c.sums(at.from, at.to)
		return math.Sqrt((before + 0.1) * (after + 0.1))
	}
	best := channels[0]
	for _, c := range channels[1:] {
		if cover(c) > 1.25*cover(best) {
			best = c
		}
	}
	return best
}

// figures returns the metric's ratio of sums on both sides of a span and over
// all days. Where models have scales of their own, they are the figures of the
// first of models, which did most on both sides.
func (c *channel) figures(at span) (before, after, overall metric.Ratio, models []string) {
	w := c.work
	if c.ID == metric.ThinkingLength {
		models = c.models(0, len(w.days))
	}
	if c.perModel {
		early, late := c.volumes(at.lo, at.from), c.volumes(at.from, at.to)
		slices.SortStableFunc(models, func(a, b string) int {
			return cmp.Compare(min(early[b], late[b]), min(early[a], late[a]))
		})
	}
	for i, cell := range w.cells {
		if c.perModel && (c.den[i] == 0 || cell.Model != models[0]) {
			continue
		}
		r := c.Of(cell.Cell)
		overall.Add(r)
		switch {
		case at.lo <= cell.day && cell.day < at.from:
			before.Add(r)
		case at.from <= cell.day && cell.day < at.to:
			after.Add(r)
		}
	}
	return before, after, overall, models
}
