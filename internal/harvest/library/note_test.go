package library_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"cc-canary/internal/harvest/library"
	"cc-canary/internal/harvest/note"
	"cc-canary/internal/harvest/proposal"
	"cc-canary/internal/harvest/recall"
)

// lessons returns twenty notes, which a model wrote as a brief asks.
func lessons(t *testing.T) []library.Note {
	t.Helper()
	file, err := os.Open("testdata/notes.txt")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close() //nolint:errcheck // it was only read
	proposals, err := proposal.Parse(file)
	if err != nil {
		t.Fatal(err)
	}
	var notes []library.Note
	for _, p := range proposals {
		notes = append(notes, library.Note{Note: note.Note{Text: p.Text, Keywords: p.Keywords}})
	}
	return notes
}

// TestRecallInOtherWords asks for each note with a question that another model
// wrote from a line on the situation, without sight of the note. The ranking
// must not be tuned on these: that would leave nothing to measure it with.
func TestRecallInOtherWords(t *testing.T) {
	questions, err := os.ReadFile("testdata/questions.txt")
	if err != nil {
		t.Fatal(err)
	}
	notes := lessons(t)
	measure := func() (first, shown int) {
		for i, question := range strings.Split(strings.TrimSpace(string(questions)), "\n") {
			at := slices.IndexFunc(recall.Search(notes, question), func(n library.Note) bool { return n.Text == notes[i].Text })
			if at == 0 {
				first++
			}
			if at >= 0 && at < 5 {
				shown++
			}
		}
		return first, shown
	}
	first, shown := measure()
	t.Logf("with keywords: %d first, %d in the first five", first, shown)
	if first < 17 {
		t.Errorf("%d of %d notes come first, want 17", first, len(notes))
	}
	for i := range notes {
		notes[i].Keywords = nil
	}
	first, shown = measure()
	t.Logf("without: %d first, %d in the first five", first, shown)
}

func TestAbout(t *testing.T) {
	lib := new(library.Library)
	for _, n := range []note.Note{
		{ID: "key", Evidence: []string{"internal/cache/key.go"}},
		{ID: "upload", Evidence: []string{"internal/upload"}, Text: "See parseHTTPResponse in client.go."},
		{ID: "tests", Paths: []string{"**/*_test.go"}},
		{ID: "line", Evidence: []string{"internal/cache/key.go:12"}, Text: "It is in key.go."},
		{ID: "keys", Text: "手順はdocs/keys.mdにある。The Makefile builds `手順 書.md`."},
		{ID: "moved", Evidence: []string{"old.go"}},
	} {
		lib.Notes = append(lib.Notes, library.Note{Note: n})
	}
	lib.Notes[5].Renamed = []string{"new.go"}
	for file, want := range map[string]string{
		"internal/cache/key.go": "key line", "key.go": "key line", "internal/cache": "key line", "other/key.go": "",
		"internal/upload/put_test.go": "upload tests", "internal/uploader/put.go": "", "web/client.go": "upload", "ent.go": "",
		"docs/keys.md": "keys", "other/keys.md": "", "Makefile": "keys", "手順 書.md": "keys", "new.go": "moved",
	} {
		var ids []string
		for _, n := range library.About(lib.Notes, file) {
			ids = append(ids, n.ID)
		}
		got := strings.Join(ids, " ")
		if got != want {
			t.Errorf("about %s: got %q, want %q", file, got, want)
		}
	}
}
