// Package order sorts slices with one copy of the algorithm. Package slices
// compiles another, of about 10 kB, for each type of element, and the helpers have
// limits on their size. Use slices where a sort is long enough for its speed to show.
package order

import (
	"iter"
	"slices"
	"sort"
)

// Stable is slices.SortStableFunc.
func Stable[T any](s []T, compare func(a, b T) int) {
	sort.SliceStable(s, func(i, j int) bool { return compare(s[i], s[j]) < 0 })
}

// Sorted is slices.SortedStableFunc.
func Sorted[T any](values iter.Seq[T], compare func(a, b T) int) []T {
	s := slices.Collect(values)
	Stable(s, compare)
	return s
}
