package stats

import (
	"math"
	"slices"
)

// A Series is weighted values at some times. Neighbouring points count as
// neighbours however many times lie between them.
type Series struct {
	Times   []int // ascending
	Values  []float64
	Weights []float64 // inversely as each value's variance, with a mean of about 1

	// Covariates are the columns that a test holds fixed. Together they must span
	// a constant.
	Covariates [][]float64

	// Borrowed is what other series say of this one's autocorrelation.
	Borrowed Likelihood
}

// NewSeries returns a series whose one covariate is a constant. It keeps the
// slices, and scales the weights.
func NewSeries(times []int, values, weights []float64) *Series {
	mean := Sum(weights) / float64(len(weights))
	for i := range weights {
		weights[i] /= mean
	}
	constant := slices.Repeat([]float64{1}, len(times))
	return &Series{Times: times, Values: values, Weights: weights, Covariates: [][]float64{constant}}
}

// Len returns the number of points.
func (s *Series) Len() int { return len(s.Times) }

// Index returns the number of points before a time.
func (s *Series) Index(time int) int {
	i, _ := slices.BinarySearch(s.Times, time)
	return i
}

// Within returns the points of the times lo..hi. They share the series' memory.
func (s *Series) Within(lo, hi int) *Series {
	a, b := s.Index(lo), s.Index(hi)
	part := &Series{Times: s.Times[a:b], Values: s.Values[a:b], Weights: s.Weights[a:b], Borrowed: s.Borrowed}
	for _, column := range s.Covariates {
		part.Covariates = append(part.Covariates, column[a:b])
	}
	return part
}

// Winsorize returns the series' residuals from its covariates and any more, with
// those far from the median drawn in, so that heavy tails don't cost a t-test its
// power. The tails are shrunk logarithmically rather than cut off: a run of extreme
// points still stands out, but one such point can't swamp the variance.
func (s *Series) Winsorize(more ...[]float64) *Series {
	const (
		knee    = 1.0    // in robust standard deviations
		madToSD = 1.4826 // for normal values
	)
	s = &Series{Times: s.Times, Values: s.Values, Weights: s.Weights, Covariates: slices.Concat(s.Covariates, more)}
	s.Values = s.residuals(s.basis())
	centre := Median(s.Values)
	distances := make([]float64, s.Len())
	for i, y := range s.Values {
		distances[i] = math.Abs(y-centre) * math.Sqrt(s.Weights[i])
	}
	// The mean takes over where most points are alike, as with rare events.
	scale := max(madToSD*Median(distances), Sum(distances)/float64(len(distances)), NoiseFloor)
	for i, d := range distances {
		if u := d / scale; u > knee {
			s.Values[i] = centre + (s.Values[i]-centre)*(knee+math.Log1p(u-knee))/u
		}
	}
	return s
}

// Standardize returns the residuals in standard deviations, and that standard
// deviation.
func (s *Series) Standardize() (scores []float64, sd float64) {
	scores = s.residuals(s.basis())
	sd = max(math.Sqrt(s.dot(scores, scores)/Sum(s.Weights)), NoiseFloor)
	for i := range scores {
		scores[i] /= sd
	}
	return scores, sd
}

// EffectSize returns the mean of a span's shifted points less that of all earlier
// ones, in standard deviations of the whole series. It is 0 if a side is empty. It
// describes, and is no test.
func (s *Series) EffectSize(at Span) float64 {
	before, _ := s.meanAndSquare(0, at.From)
	after, _ := s.meanAndSquare(at.From, at.To)
	if math.IsNaN(before + after) {
		return 0
	}
	mean, square := s.meanAndSquare(0, math.MaxInt)
	return (after - before) / math.Sqrt(max(square-mean*mean, NoiseFloor*NoiseFloor))
}

// meanAndSquare returns the weighted means of the values of the times lo..hi, and
// of their squares.
func (s *Series) meanAndSquare(lo, hi int) (mean, square float64) {
	var weight float64
	for i, end := s.Index(lo), s.Index(hi); i < end; i++ {
		w := s.Weights[i]
		y := s.Values[i]
		weight += w
		mean += w * y
		square += w * y * y
	}
	return mean / weight, square / weight
}

// basis returns orthonormal columns, under the weights, that span the covariates:
// Gram-Schmidt, leaving out a column that the others already span.
func (s *Series) basis() [][]float64 {
	var basis [][]float64
	for _, column := range s.Covariates {
		q := slices.Clone(column)
		s.partialOut(q, basis)
		norm := math.Sqrt(s.dot(q, q))
		if norm <= 1e-4 {
			continue
		}
		for i := range q {
			q[i] /= norm
		}
		basis = append(basis, q)
	}
	return basis
}

func (s *Series) residuals(basis [][]float64) []float64 {
	r := slices.Clone(s.Values)
	s.partialOut(r, basis)
	return r
}

// partialOut takes from x, in place, what the basis explains.
func (s *Series) partialOut(x []float64, basis [][]float64) {
	for _, q := range basis {
		c := s.dot(x, q)
		for i := range x {
			x[i] -= c * q[i]
		}
	}
}

func (s *Series) dot(a, b []float64) float64 {
	var total float64
	for i, w := range s.Weights {
		total += w * a[i] * b[i]
	}
	return total
}
