// Package order sorts slices with one copy of the algorithm. Package slices
// compiles another for each type of element, and the helper, which sorts many,
// has a limit on its size.
package order

import "sort"

// Stable is slices.SortStableFunc.
func Stable[T any](s []T, compare func(a, b T) int) {
	sort.SliceStable(s, func(i, j int) bool { return compare(s[i], s[j]) < 0 })
}
