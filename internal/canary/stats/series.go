// Package stats compares a rate on two sets of days, and scans a series of days for
// the date on which it changed. It knows nothing of Claude, files or output, and holds
// no thresholds: a [Test] brings its own. Nothing is resampled, so the same days give
// the same answer.
package stats

import (
	"cmp"
	"math"
	"slices"
)

// A Scale says what a series' numerators are, and so how much chance moves them.
type Scale uint8

// The scales.
const (
	Share Scale = iota // events out of trials, such as replies that think: binomial
	Ratio              // a count or an amount for each of another count, such as cost per turn: Poisson in both
	Logs               // a sum of logarithms over their number, such as of lengths: a geometric mean
)

// A Point is what one stratum did on one day. The day is the unit of every test, as the
// calls of a day are not independent. Any other unit that is, such as a session, will do.
type Point struct {
	Day      int
	Stratum  string // points are compared only within one, such as a model
	Num, Den float64
}

// A Series is a rate over days.
type Series struct {
	Scale  Scale
	Points []Point // by day; see Add

	// Usual holds the logarithm of each stratum's usual level, where that is known from
	// elsewhere, and Spread the standard deviation of one series' own level around it.
	// Strata that are in it can be compared although neither is on both sides.
	Usual  map[string]float64
	Spread float64
}

// Add counts num out of den for a stratum. Days must come in order.
func (s *Series) Add(day int, stratum string, num, den float64) {
	if num == 0 && den == 0 {
		return
	}
	for i := len(s.Points) - 1; i >= 0 && s.Points[i].Day == day; i-- {
		if s.Points[i].Stratum == stratum {
			s.Points[i].Num += num
			s.Points[i].Den += den
			return
		}
	}
	s.Points = append(s.Points, Point{day, stratum, num, den})
}

// A Span is the days from From up to, but not including, To.
type Span struct{ From, To int }

// Len returns the number of days.
func (s Span) Len() int { return s.To - s.From }

// In returns the points of some days.
func (s *Series) In(days Span) []Point {
	byDay := func(p Point, day int) int { return cmp.Compare(p.Day, day) }
	from, _ := slices.BinarySearchFunc(s.Points, days.From, byDay)
	to, _ := slices.BinarySearchFunc(s.Points, days.To, byDay)
	return s.Points[from:max(from, to)]
}

// Where returns the series with only the points that a function keeps.
func (s *Series) Where(keep func(Point) bool) *Series {
	kept := *s
	kept.Points = slices.DeleteFunc(slices.Clone(s.Points), func(p Point) bool { return !keep(p) })
	return &kept
}

// Sum returns the sums of some points.
func Sum(points []Point) (num, den float64) {
	for _, p := range points {
		num += p.Num
		den += p.Den
	}
	return num, den
}

// Median returns the middle of some values, or 0 if there are none.
func Median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// Moments returns the weighted mean and standard deviation of some values, and their weight.
func Moments(values, weights []float64) (mean, sd, weight float64) {
	var m moments
	for i, value := range values {
		m.add(value, weights[i])
	}
	if m.weight == 0 {
		return 0, 0, 0
	}
	return m.sum / m.weight, math.Sqrt(m.squares() / m.weight), m.weight
}
