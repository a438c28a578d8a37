package metric

import (
	"cmp"
	"strings"
)

// CompareClients orders client versions by their numbers, oldest first.
func CompareClients(a, b string) int {
	for {
		x, restA, moreA := strings.Cut(a, ".")
		y, restB, moreB := strings.Cut(b, ".")
		switch {
		case x != y:
			return cmp.Or(len(x)-len(y), strings.Compare(x, y))
		case !moreA || !moreB:
			return cmp.Compare(len(a), len(b))
		}
		a, b = restA, restB
	}
}
