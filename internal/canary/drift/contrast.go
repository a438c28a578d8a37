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

// A stratum is the weighted sums of like work on each side.
type stratum struct {
	num, den [2]float64

	// What a cell's ratio is expected to be, and how far its excess moves the result.
	expected, lever [2]float64
}

func (s *stratum) matched() bool { return s.den[former] > 0 && s.den[latter] > 0 }

// contrast compares the sides within a grouping, or returns false if no stratum
// has both.
func (c *channel) contrast(g grouping, sides []side) (contrast, bool) {
	cells, strata := c.work.cells, make([]stratum, c.work.strata[g])
	for i, s := range sides {
		if s != neither {
			st, pull := &strata[cells[i].stratum[g]], c.pull[cells[i].day]
			st.num[s] += pull * c.num[i]
			st.den[s] += pull * c.den[i]
		}
	}
	mean, overlap := c.pool(strata)
	if overlap == 0 || !c.logged && mean[former]+mean[latter] <= 0 {
		return contrast{}, false
	}

	// Each day's influence on the result gives its variance, whatever the
	// cells of one day have in common.
	e := contrast{overlap: overlap}
	var variance float64
	var events, bursts [2]float64
	for d, pull := range c.pull {
		var influence float64
		var seen [2]int
		for i := c.work.first[d]; i < c.work.first[d+1]; i++ {
			s, st := sides[i], &strata[cells[i].stratum[g]]
			if s == neither || !st.matched() {
				continue
			}
			if c.den[i] > 0 {
				seen[s] = 1
			}
			if events[s] += c.num[i]; c.num[i] > 0 {
				bursts[s]++
			}
			influence += st.lever[s] * (c.num[i] - st.expected[s]*c.den[i])
		}
		variance += pull * pull * influence * influence
		e.days[former], e.days[latter] = e.days[former]+seen[former], e.days[latter]+seen[latter]
	}
	fewest := float64(max(2, min(e.days[former], e.days[latter])))
	variance = max(variance*fewest/(fewest-1), leastNoise*leastNoise/fewest)

	if c.logged {
		e.change, e.se = mean[latter]-mean[former], math.Sqrt(variance)
		return e, true
	}
	for s := range mean {
		if mean[s] <= 0 { // no cell on this side has an event: count half of one
			mean[s] = mean[1-s] * min(1, float64(e.days[1-s])/float64(e.days[s])/(2*bursts[1-s]+1))
		}
	}
	if c.counted() || min(events[former], events[latter]) == 0 {
		variance = max(variance, 1/(events[former]+0.5)+1/(events[latter]+0.5))
	}
	e.change, e.se = math.Log(mean[latter]/mean[former]), math.Sqrt(variance)
	return e, true
}

// pool returns each side's mean over the matched strata, weighted alike, and the
// sum of those weights. It sets what each stratum expects of a cell.
func (c *channel) pool(strata []stratum) (mean [2]float64, overlap float64) {
	for i := range strata {
		if st := &strata[i]; st.matched() {
			total := st.den[former] + st.den[latter]
			overlap += st.den[former] * st.den[latter] / total
			mean[former] += st.num[former] * st.den[latter] / total
			mean[latter] += st.num[latter] * st.den[former] / total
		}
	}
	if overlap == 0 {
		return mean, 0
	}
	mean[former], mean[latter] = mean[former]/overlap, mean[latter]/overlap
	for i := range strata {
		st := &strata[i]
		num, total := st.num[former]+st.num[latter], st.den[former]+st.den[latter]
		for s, sign := range [2]float64{-1, 1} {
			lever := sign * st.den[1-s] / total / overlap
			switch {
			case c.logged:
				st.expected[s], st.lever[s] = (num+(mean[s]-mean[1-s])*st.den[1-s])/total, lever
			case mean[s] > 0:
				st.expected[s] = num * mean[s] / (mean[former]*st.den[former] + mean[latter]*st.den[latter])
				st.lever[s] = lever / mean[s]
			}
		}
	}
	return mean, overlap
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
