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
		index := new(library.Library).Index(notes)
		for i, question := range strings.Split(strings.TrimSpace(string(questions)), "\n") {
			at := slices.IndexFunc(index.Search(question, 5), func(hit recall.Hit) bool { return hit.Doc == i })
			if at == 0 {
				first++
			}
			if at >= 0 {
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

func TestDifferentLessonsAreUnrelated(t *testing.T) {
	notes := lessons(t)
	for i, n := range notes {
		others := slices.Delete(slices.Clone(notes), i, i+1)
		if hit, relation := new(library.Library).Index(others).Nearest(n.Text); relation != recall.Unrelated {
			t.Errorf("%q has relation %d to %q", n.Title(), relation, others[hit.Doc].Title())
		}
	}
}
