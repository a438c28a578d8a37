package stats

import "math"

// A stratum is one stratum's part in a comparison.
type stratum struct {
	name     string
	num, den float64 // over both sides
	sides    [2]moments
}

// moments are the weighted sums of one side's days.
type moments struct{ days, weight, sum, sumSquares float64 }

func (m *moments) add(value, weight float64) {
	if weight > 0 {
		m.days++
		m.weight += weight
		m.sum += weight * value
		m.sumSquares += weight * value * value
	}
}

// level returns the logarithm of the days' rate over the one that they deviate from. One unit
// of weight at that rate keeps days without events finite.
func (m *moments) level(scale Scale) float64 {
	switch {
	case m.weight == 0:
		return 0
	case scale == Logs:
		return m.sum / m.weight
	default:
		return math.Log1p(m.sum / (m.weight + 1))
	}
}

// squares returns the weighted sum of squares about the mean.
func (m *moments) squares() float64 {
	if m.weight == 0 {
		return 0
	}
	return max(0, m.sumSquares-m.sum*m.sum/m.weight)
}

type strata []stratum

// stratify sums some sets of points by stratum.
func stratify(sets ...[]Point) strata {
	all := make(strata, 0, 4)
	for _, points := range sets {
		for _, p := range points {
			st := all.of(p.Stratum)
			if st == nil {
				all = append(all, stratum{name: p.Stratum})
				st = &all[len(all)-1]
			}
			st.num += p.Num
			st.den += p.Den
		}
	}
	return all
}

// of returns the stratum with a name, or nil. There are too few for a map to pay.
func (all strata) of(name string) *stratum {
	for i := range all {
		if all[i].name == name {
			return &all[i]
		}
	}
	return nil
}

func (st *stratum) shared() bool    { return st.sides[0].weight > 0 && st.sides[1].weight > 0 }
func (st *stratum) weight() float64 { return st.sides[0].weight + st.sides[1].weight }

// residuals returns the days' weighted squares about the mean of their stratum and side, and
// their degrees of freedom.
func (all strata) residuals() (squares, freedom float64) {
	for _, st := range all {
		for _, m := range st.sides {
			squares += m.squares()
			freedom += max(m.days-1, 0)
		}
	}
	return squares, freedom
}

// within returns the changes of the strata that are on both sides: their sum, each
// weighted by its information, and the sum of that information.
func (all strata) within(scale Scale) (sum, information float64) {
	for _, st := range all {
		if st.shared() {
			u := st.sides[0].weight * st.sides[1].weight / st.weight()
			sum += u * (st.sides[1].level(scale) - st.sides[0].level(scale))
			information += u
		}
	}
	return sum, information
}

// between returns the same for what the strata say against each other, as far as their
// usual levels are known. It is Yates's recovery of inter-block information: a regression
// of each stratum's distance from its usual level on the share of it that came after.
func (all strata) between(s *Series, scatter float64) (sum, information float64) {
	var w, x, y, xx, xy float64
	known := 0
	for _, st := range all {
		usual, ok := s.Usual[st.name]
		if !ok || st.weight() == 0 {
			continue
		}
		pooled := st.num / st.den
		if s.Scale != Logs {
			pooled = math.Log(pooled)
		}
		after := st.sides[1].weight / st.weight()
		distance := pooled + (1-after)*st.sides[0].level(s.Scale) + after*st.sides[1].level(s.Scale) - usual
		weight := 1 / (1/st.weight() + s.Spread*s.Spread/scatter)
		known++
		w += weight
		x += weight * after
		y += weight * distance
		xx += weight * after * after
		xy += weight * after * distance
	}
	if known < 2 {
		return 0, 0
	}
	return xy - x*y/w, max(0, xx-x*x/w)
}
