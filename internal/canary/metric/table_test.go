package metric

import "testing"

// A metric's words are found by its id, so a copied row must not keep the old one.
func TestEachRowHasAnIDOfItsOwn(t *testing.T) {
	seen := map[ID]bool{}
	for row, m := range All() {
		if m.ID == "" || seen[m.ID] {
			t.Errorf("row %d has the id %q, which is empty or taken", row, m.ID)
		}
		seen[m.ID] = true
	}
}
