package stats

import (
	"math"
	"slices"
)

// Stouffer combines the normal scores of independent tests into one, for a shift in
// the direction of sign, and also gives the same without the strongest test. No score
// counts for more than limit.
//
// Stouffer's method was chosen over Fisher's because it answers to many small shifts
// the same way, and not to one large one. Where the scores differ more than chance
// would have them, the sums are measured in their spread, as with random effects.
func Stouffer(scores []float64, sign, limit float64) (all, trimmed float64) {
	const priorTests = 8 // a handful of scores say little about their spread
	n := float64(len(scores))
	var total, squares float64
	top := math.Inf(-1)
	for _, z := range scores {
		z = Clamp(sign*z, -limit, limit)
		total += z
		squares += z * z
		top = max(top, z)
	}
	spread := math.Sqrt(max(1, (squares-total*total/n+priorTests)/(n-1+priorTests)))
	return total / math.Sqrt(n) / spread, (total - top) / math.Sqrt(n-1) / spread
}

// WinsorizedStouffer is Stouffer's sum with the strongest score counted as the next
// is. It has no limit, so it still ranks alternatives that are all overwhelming.
func WinsorizedStouffer(scores []float64, sign float64) float64 {
	var total float64
	top := math.Inf(-1)
	next := math.Inf(-1)
	for _, z := range scores {
		z *= sign
		total += z
		next = max(next, min(top, z))
		top = max(top, z)
	}
	return (total - top + next) / math.Sqrt(float64(len(scores)))
}

// MeanShift returns the mean shift of two or more independent fits, and its error:
// that of the fits, or of their spread if that is more. Each weighs inversely as its
// error, as in Stouffer's sum. Among more than three, the two extremes are winsorized.
func MeanShift(fits []Fit) (shift, se float64) {
	shifts := make([]float64, len(fits))
	for i := range fits {
		shifts[i] = fits[i].Shift
	}
	if len(shifts) > 3 {
		sorted := slices.Sorted(slices.Values(shifts))
		for i := range shifts {
			shifts[i] = Clamp(shifts[i], sorted[1], sorted[len(sorted)-2])
		}
	}
	var weight, squares float64
	for i := range fits {
		weight += 1 / fits[i].SE
		shift += shifts[i] / fits[i].SE
	}
	shift /= weight
	for i := range fits {
		z := (shifts[i] - shift) / fits[i].SE
		squares += z * z
	}
	n := float64(len(shifts))
	return shift, math.Sqrt(max(n, squares*n/(n-1))) / weight
}
