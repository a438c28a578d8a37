package metric

import (
	"slices"
	"testing"
)

func TestCompareClients(t *testing.T) {
	if want := []string{"1.0.128", "2.1.9", "2.1.63", "2.1.117", "2.1.117.1"}; !slices.IsSortedFunc(want, CompareClients) {
		t.Errorf("%v is not in order", want)
	}
}
