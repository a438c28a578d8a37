// Package stats finds and measures shifts in the level of a short, noisy series.
//
// Series go in and estimates come out. A [Scanner] proposes where a [Series]
// shifted, [Series.Fit] judges the proposal, and [Ratios.MantelHaenszel] gives
// the size of a change among like observations. Nothing is resampled, so there
// is no seed and the same input always gives the same answer.
//
// The package does not know what the values measure, and decides nothing: the
// levels of significance and the sizes that matter are its callers'.
package stats

import "slices"

// MinSide is the least number of points on each side of a shift. With fewer, one
// odd point is most of its side.
const MinSide = 3

// NoiseFloor is the least standard deviation that a point is taken to have, so
// that identical points have finite statistics. Values are meant to be logs, in
// which it is 2%.
const NoiseFloor = 0.02

// IntervalTail is the chance that a 95% interval leaves out on each side.
const IntervalTail = 0.025

// Sum returns the sum of xs.
func Sum(xs []float64) float64 {
	var total float64
	for _, x := range xs {
		total += x
	}
	return total
}

// Median returns the median of xs, which must not be empty.
func Median(xs []float64) float64 {
	sorted := slices.Clone(xs)
	slices.Sort(sorted)
	return (sorted[(len(xs)-1)/2] + sorted[len(xs)/2]) / 2
}

// Clamp returns the value from low to high that is nearest to x.
func Clamp[T int | float64](x, low, high T) T { return min(max(x, low), high) }
