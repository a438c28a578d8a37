package hook_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"cc-canary/internal/harvest/library"
	"cc-canary/internal/harvest/note"
)

// context returns what a new session is told about a file, or the index.
func (c *clone) context(file string) string {
	c.T.Helper()
	text, err := c.Context(c.T.Context(), file)
	if err != nil {
		c.Fatal(err)
	}
	return text
}

func TestManyNotesFitAndTheRestAreCounted(t *testing.T) {
	var notes []note.Note
	for i := range 500 {
		notes = append(notes, note.Note{ID: fmt.Sprint(i), Path: fmt.Sprint(i%40, ".md"), Evidence: []string{"a.go"}, Text: strings.Repeat("理由\n", 50*i)})
	}
	c := newClone(t, notes...)
	for _, text := range []string{c.context(""), c.context("a.go")} {
		size := utf8.RuneCountInString(text)
		if size > 4000 || size < 2000 {
			t.Errorf("%d characters", size)
		}
		left := fmt.Sprintf(" %d more", len(notes)-strings.Count(text, "Lesson <"))
		if !strings.Contains(text, left) || !strings.Contains(text, "<0>") {
			t.Errorf("want the first note, and%s:\n%s", left, text)
		}
	}
}

func TestIndexSaysMoreThanATopic(t *testing.T) {
	c := newClone(t)
	for _, text := range []string{"## Mocks\nNever mock\nthe database.", "## Uploads are retried three times\nThe gateway drops them.", "- Pin Node."} {
		c.notes.List = append(c.notes.List, library.Note{Note: note.Note{Path: "a.md", Text: text}})
	}
	index := c.context("")
	if !strings.HasSuffix(index, "a.md\n- Mocks: Never mock the database.\n- Uploads are retried three times\n- Pin Node.\n") {
		t.Error(index)
	}
}

func TestNoPartOfANoteDrivesTheTerminal(t *testing.T) {
	const codes = "\x1b[2J\a\r\u009b\u202e"
	c := newClone(t, note.Note{ID: "a", Path: ".claude/rules/a" + codes, Date: codes, Evidence: []string{"a.go"}, Quote: "b" + codes, Text: "c" + codes + "\nd" + codes})
	for _, text := range []string{c.context(""), c.context("a.go")} {
		if !strings.Contains(text, "<a>") || strings.ContainsAny(text, "\x1b\a\r\u009b\u202e") {
			t.Errorf("%q", text)
		}
	}
}
