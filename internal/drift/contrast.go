package drift

import "math"

// A side says which half of a comparison a cell is in.
type side int8

const (
	neither side = iota - 1
	former
	latter
)

// sides returns the side of each cell: before a span's changed days, or in them.
func (w *work) sides(at span) []side {
	sides := make([]side, len(w.cells))
	for i, c := range w.cells {
		switch {
		case c.day < at.lo || c.day >= at.to:
			sides[i] = neither
		case c.day >= at.from:
			sides[i] = latter
		}
	}
	return sides
}

// A contrast is the change from one side to the other within strata of like
// work: a Mantel-Haenszel ratio, with days weighted as in the test.
type contrast struct {
	change, se float64 // of the log
	overlap    float64 // the weight of work that has a match on the other side
	days       [2]int  // with such work
}

// contrast compares the sides within a grouping, or returns false if no stratum
// has both.
func (c *channel) contrast(g grouping, sides []side) (contrast, bool) {
	type stratum struct{ num, den [2]float64 }
	strata := make([]stratum, c.work.strata[g])
	for i, s := range sides {
		if s != neither && c.num[i]+c.den[i] > 0 {
			cell := &c.work.cells[i]
			strata[cell.stratum[g]].num[s] += c.pull[cell.day] * c.num[i]
			strata[cell.stratum[g]].den[s] += c.pull[cell.day] * c.den[i]
		}
	}
	var e contrast
	var mean [2]float64
	for _, st := range strata {
		if st.den[former] > 0 && st.den[latter] > 0 {
			total := st.den[former] + st.den[latter]
			e.overlap += st.den[former] * st.den[latter] / total
			mean[former] += st.num[former] * st.den[latter] / total
			mean[latter] += st.num[latter] * st.den[former] / total
		}
	}
	if e.overlap == 0 || !c.logged && mean[former]+mean[latter] <= 0 {
		return contrast{}, false
	}

	// Each day's influence on the result gives its variance, whatever the
	// cells of one day have in common.
	influence := make([]float64, len(c.work.days))
	seen := [2]int{-1, -1}
	var events, bursts [2]float64
	for i, s := range sides {
		if s == neither || c.num[i]+c.den[i] == 0 {
			continue
		}
		cell := &c.work.cells[i]
		st := &strata[cell.stratum[g]]
		if st.den[former] == 0 || st.den[latter] == 0 {
			continue
		}
		if c.den[i] > 0 && seen[s] != cell.day {
			seen[s] = cell.day
			e.days[s]++
		}
		events[s], bursts[s] = events[s]+c.num[i], bursts[s]+min(c.num[i], 1)
		total, sign := st.den[former]+st.den[latter], float64(2*s-1)
		var expected, scale float64
		if c.logged {
			shift := (mean[latter] - mean[former]) / e.overlap
			expected, scale = (st.num[former]+st.num[latter]+sign*shift*st.den[1-s])/total, e.overlap
		} else {
			expected = (st.num[former] + st.num[latter]) * mean[s] / (mean[former]*st.den[former] + mean[latter]*st.den[latter])
			scale = mean[s]
		}
		if scale > 0 {
			influence[cell.day] += sign * c.pull[cell.day] * (c.num[i] - expected*c.den[i]) * st.den[1-s] / total / scale
		}
	}
	var variance float64
	for _, x := range influence {
		variance += x * x
	}
	fewest := float64(max(2, min(e.days[former], e.days[latter])))
	variance = max(variance*fewest/(fewest-1), leastNoise*leastNoise/fewest)

	if c.logged {
		e.change, e.se = (mean[latter]-mean[former])/e.overlap, math.Sqrt(variance)
		return e, true
	}
	for s := range mean {
		if mean[s] <= 0 { // no cell on this side has an event: count half of one
			mean[s] = mean[1-s] * float64(e.days[1-s]) / float64(e.days[s]) / (2*bursts[1-s] + 1)
			mean[s] = min(mean[s], mean[1-s])
		}
	}
	if c.counted() || min(events[former], events[latter]) == 0 {
		variance = max(variance, 1/(events[former]+0.5)+1/(events[latter]+0.5))
	}
	e.change, e.se = math.Log(mean[latter]/mean[former]), math.Sqrt(variance)
	return e, true
}

// within returns the contrast in a finer grouping than raw's, or false if the
// sides share too little. Its error is at least what the lost overlap implies,
// as a few shared days say little about their own spread.
func (c *channel) within(g grouping, sides []side, raw contrast) (contrast, bool) {
	e, ok := c.contrast(g, sides)
	if !ok || min(e.days[former], e.days[latter]) < 2 || e.overlap < 0.05*raw.overlap {
		return contrast{}, false
	}
	e.se = max(e.se, raw.se*math.Sqrt(raw.overlap/e.overlap))
	return e, true
}

// df returns the degrees of freedom of the error, which the shorter side limits.
func (e contrast) df() float64 {
	a, b := float64(e.days[former]), float64(e.days[latter])
	return max(2, min(a+b-2, 2*min(a, b)))
}

// widened returns the contrast with its error multiplied by a factor.
func (e contrast) widened(factor float64) contrast {
	e.se *= factor
	return e
}

func (e contrast) estimate() *Estimate {
	margin := studentScore(0.025, e.df()) * e.se
	return &Estimate{Factor: factor(e.change), Low: factor(e.change - margin), High: factor(e.change + margin)}
}

// factor returns the factor of a log change, within a thousandfold either way.
func factor(change float64) float64 { return clamp(math.Exp(change), 1e-3, 1e3) }

// estimates returns the change over a span, as it is and within the same work.
func (c *channel) estimates(at span) (raw, adjusted contrast, okRaw, okAdjusted bool) {
	sides := c.work.sides(at)
	raw, okRaw = c.contrast(c.loosest(), sides)
	if !okRaw || min(raw.days[former], raw.days[latter]) < 2 {
		return raw, adjusted, false, false
	}
	adjusted, okAdjusted = c.within(c.sameWork(), sides, raw)
	inflation := c.inflation(at)
	return raw.widened(inflation), adjusted.widened(inflation), true, okAdjusted
}

// inflation returns how much autocorrelation widens an error over a span.
func (c *channel) inflation(at span) float64 {
	if c.series != nil {
		if f, ok := c.series.fit(at); ok {
			return f.inflation()
		}
	}
	return 1
}
