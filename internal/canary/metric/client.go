package metric

import (
	"cmp"
	"slices"
	"strings"
)

// CompareClients orders client versions by their numbers, oldest first.
func CompareClients(a, b string) int {
	return slices.CompareFunc(strings.Split(a, "."), strings.Split(b, "."), func(x, y string) int {
		return cmp.Or(len(x)-len(y), strings.Compare(x, y))
	})
}
