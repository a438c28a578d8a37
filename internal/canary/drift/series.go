package drift

import (
	"math"
	"slices"
)

// A series is one value for each active day that has data. Values are logs,
// signed so that higher is worse, and weights have a mean of about 1.
type series struct {
	day  []int // index of the active day, ascending
	y, w []float64

	// levels are the columns that a test holds fixed: a constant, or each
	// model's share of the day where models have scales of their own.
	levels [][]float64

	// hint is the log likelihood that other series lend to each of memories.
	hint [len(memories)]float64
}

// A span sets the active days from..to against those of lo..hi around them.
// Each range includes its start and not its end.
type span struct{ lo, from, to, hi int }

func step(lo, from, hi int) span { return span{lo, from, hi, hi} }

func (s span) recovered() bool { return s.to < s.hi }

// onset and recovery are the two edges of a dip, as steps.
func (s span) onset() span    { return step(s.lo, s.from, s.to) }
func (s span) recovery() span { return step(s.from, s.to, s.hi) }

// leastNoise is the least standard deviation that a day is taken to have, so
// that a history of identical days has finite statistics.
const leastNoise = 0.02

// newSeries returns a series of the given points, with one constant level.
func newSeries(day []int, y, w []float64) *series {
	mean := sum(w) / float64(len(w))
	for i := range w {
		w[i] /= mean
	}
	return &series{day: day, y: y, w: w, levels: [][]float64{slices.Repeat([]float64{1}, len(day))}}
}

// tamed returns what the levels, and any more, leave unexplained, with values far
// from the median pulled in. A run of extreme days still stands out, but one such
// day can't swamp the variance.
func (s *series) tamed(more [][]float64) *series {
	const knee = 1.0 // in robust standard deviations
	s = &series{day: s.day, y: s.y, w: s.w, levels: slices.Concat(s.levels, more)}
	s.y = s.residuals(s.basis())
	centre := median(s.y)
	distances := make([]float64, len(s.y))
	for i, y := range s.y {
		distances[i] = math.Abs(y-centre) * math.Sqrt(s.w[i])
	}
	// The second term takes over where most days are alike, as with rare events.
	scale := max(1.4826*median(distances), sum(distances)/float64(len(distances)), leastNoise)
	for i, d := range distances {
		if u := d / scale; u > knee {
			s.y[i] = centre + (s.y[i]-centre)*(knee+math.Log1p(u-knee))/u
		}
	}
	return s
}

// at returns the number of points before an active day.
func (s *series) at(day int) int {
	i, _ := slices.BinarySearch(s.day, day)
	return i
}

// within returns the points of the active days lo..hi.
func (s *series) within(lo, hi int) *series {
	a, b := s.at(lo), s.at(hi)
	part := &series{day: s.day[a:b], y: s.y[a:b], w: s.w[a:b], hint: s.hint}
	for _, level := range s.levels {
		part.levels = append(part.levels, level[a:b])
	}
	return part
}

// basis returns orthonormal columns, under the weights, that span the levels.
func (s *series) basis() [][]float64 {
	var basis [][]float64
	for _, level := range s.levels {
		q := slices.Clone(level)
		s.remove(q, basis)
		if norm := math.Sqrt(s.dot(q, q)); norm > 1e-4 {
			for i := range q {
				q[i] /= norm
			}
			basis = append(basis, q)
		}
	}
	return basis
}

func (s *series) residuals(basis [][]float64) []float64 {
	r := slices.Clone(s.y)
	s.remove(r, basis)
	return r
}

// remove takes from x, in place, what the basis explains.
func (s *series) remove(x []float64, basis [][]float64) {
	for _, q := range basis {
		c := s.dot(x, q)
		for i := range x {
			x[i] -= c * q[i]
		}
	}
}

func (s *series) dot(a, b []float64) float64 {
	var total float64
	for i, w := range s.w {
		total += w * a[i] * b[i]
	}
	return total
}

// standardised returns the values in standard deviations from their mean, and
// that standard deviation.
func (s *series) standardised() (scores []float64, sd float64) {
	scores = s.residuals(s.basis())
	sd = max(math.Sqrt(s.dot(scores, scores)/sum(s.w)), leastNoise)
	for i := range scores {
		scores[i] /= sd
	}
	return scores, sd
}

func sum(xs []float64) float64 {
	var total float64
	for _, x := range xs {
		total += x
	}
	return total
}

func median(xs []float64) float64 {
	sorted := slices.Clone(xs)
	slices.Sort(sorted)
	return (sorted[(len(xs)-1)/2] + sorted[len(xs)/2]) / 2
}
