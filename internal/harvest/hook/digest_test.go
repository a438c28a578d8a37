package library_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"cc-canary/internal/harvest/library"
	"cc-canary/internal/harvest/note"
)

func TestManyNotesFitAndTheUrgentComeFirst(t *testing.T) {
	lib := &library.Library{Repeats: map[string][]note.Note{"3": {{}}}}
	for i := range 500 {
		lib.Notes = append(lib.Notes, library.Note{Waiting: i == 498, Note: note.Note{
			ID: fmt.Sprint(i), Path: fmt.Sprintf(".claude/knowledge/cto/%d.md", i%40), Date: fmt.Sprintf("%d-01-01", 2000+i),
			Text: fmt.Sprintf("## Lesson %d.\n%s", i, strings.Repeat("理由\n", 5*i)),
		}})
	}
	lessons := slices.Concat(lib.Lessons(library.Own{}, nil))
	for name, digest := range map[string]library.Digest{"index": library.Index("recall"), "quotes": {Entry: library.Lesson.Quoted}} {
		text, shown := digest.Write(slices.Values(lessons), len(lessons))
		size := utf8.RuneCountInString(text)
		if size > library.MaxDigest || size < library.MaxDigest/2 {
			t.Errorf("%s: %d characters", name, size)
		}
		if !slices.Equal(shown[:2], []string{"3", "499"}) || slices.Contains(shown, "498") || len(shown) != strings.Count(text, "Lesson ") {
			t.Errorf("%s claims to show %v:\n%s", name, shown, text)
		}
		left := fmt.Sprintf(" %d more", len(lessons)-len(shown))
		if !strings.Contains(text, left) {
			t.Errorf("%s does not say%s:\n%s", name, left, text)
		}
	}
}

func TestIndexSaysMoreThanATopic(t *testing.T) {
	var lessons []library.Lesson
	for _, text := range []string{"## Mocks\nNever mock\nthe database.", "## Uploads are retried three times\nThe gateway drops them.", "- Pin Node."} {
		lessons = append(lessons, library.Lesson{Note: note.Note{Path: "a.md", Text: text}})
	}
	index, _ := library.Index("recall").Write(slices.Values(lessons), len(lessons))
	want := "a.md\n- Mocks: Never mock the database.\n- Uploads are retried three times\n- Pin Node.\n"
	if !strings.HasSuffix(index, want) {
		t.Error(index)
	}
}

func TestNoPartOfANoteDrivesTheTerminal(t *testing.T) {
	const codes = "\x1b[2J\a\r\u009b\u202e"
	lessons := []library.Lesson{{Always: true, Note: note.Note{Path: "a" + codes, Date: codes, Quote: "b" + codes, Text: "## c" + codes + "\nd" + codes}}}
	for _, digest := range []library.Digest{library.Index("recall"), {Entry: library.Lesson.Quoted}} {
		text, shown := digest.Write(slices.Values(lessons), 1)
		if len(shown) != 1 || strings.ContainsAny(text, "\x1b\a\r\u009b\u202e") {
			t.Errorf("%q", text)
		}
	}
}
