package note_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/harvest/note"
)

// The fixture stands for notes that users have stored, and must never change.
// Its second note has a field that this release does not know.
func TestVersion1(t *testing.T) {
	data, err := os.ReadFile("testdata/v1.md")
	if err != nil {
		t.Fatal(err)
	}
	stored := string(data)
	want := []note.Note{
		{ID: "85f8aec557", Path: "a.md", Role: "cto", Date: "2026-03-08", Evidence: []string{"key.go", "conversation"},
			Supersedes: "3f2a9c1b0d", Text: "## The key includes GOFLAGS"},
		{ID: "0123456789", Path: "a.md", Role: "cfo", Date: "2026-03-09", Evidence: []string{"9f31751"}, Text: "- Entries are billed by the day."},
	}
	if diff := cmp.Diff(want, note.Notes("a.md", stored)); diff != "" {
		t.Errorf("notes (-want +got):\n%s", diff)
	}
	ours := note.Add(stored, note.Note{ID: "aaaaaaaaaa", Text: "## Ours"})
	theirs := note.Add(stored, note.Note{ID: "bbbbbbbbbb", Text: "## Theirs"})
	if merged := note.Merge(stored, ours, theirs); !strings.HasPrefix(merged, stored) {
		t.Errorf("adding and merging changed what was stored:\n%s", merged)
	}
}
