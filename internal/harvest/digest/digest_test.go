package digest_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/harvest/digest"
)

func TestManyNotesFitAndTheUrgentComeFirst(t *testing.T) {
	var entries []digest.Entry
	for i := range 500 {
		entries = append(entries, digest.Entry{
			ID: fmt.Sprint(i), Path: fmt.Sprintf(".claude/knowledge/cto/%d.md", i%40), Date: fmt.Sprintf("%d-01-01", 2000+i), Files: []string{"a.go"},
			Text: fmt.Sprintf("## Lesson %d.\n%s", i, strings.Repeat("理由\n", 5*i)),
		})
	}
	entries[3].Repeats = 1
	entries[498].Unreviewed = true
	forFile, shown := digest.ForFile(entries, "a.go", "recall")
	for name, text := range map[string]string{"index": digest.Index(entries, "recall"), "file": forFile} {
		if size := utf8.RuneCountInString(text); size > digest.MaxChars || size < digest.MaxChars/2 {
			t.Errorf("%s: %d characters", name, size)
		}
		repeated := strings.Index(text, "Lesson 3.")
		if repeated < 0 || strings.Index(text, "Lesson 499.") < repeated || strings.Contains(text, "Lesson 498.") {
			t.Errorf("%s: wrong order:\n%s", name, text)
		}
		if left := fmt.Sprintf(" %d more", len(entries)-strings.Count(text, "Lesson ")); !strings.Contains(text, left) {
			t.Errorf("%s does not say%s:\n%s", name, left, text)
		}
	}
	if len(shown) != strings.Count(forFile, "Lesson ") {
		t.Errorf("it claims to show %v", shown)
	}
}

func TestIndexSaysMoreThanATopic(t *testing.T) {
	index := digest.Index([]digest.Entry{
		{Path: "a.md", Text: "## Mocks\nNever mock\nthe database."},
		{Path: "a.md", Text: "## Uploads are retried three times\nThe gateway drops them."},
		{Path: "a.md", Text: "- Pin Node."},
	}, "recall")
	if want := "a.md\n- Mocks: Never mock the database.\n- Uploads are retried three times\n- Pin Node.\n"; !strings.HasSuffix(index, want) {
		t.Error(index)
	}
}

func TestEncodingIsWholeOrNothing(t *testing.T) {
	want := []digest.Entry{
		{ID: "1", Path: "a.md", Date: "2026-03-08", Text: "## 理由\nText", Files: []string{"a b.go", "c/**"}, Repeats: 2, Always: true},
		{ID: "2", Unreviewed: true},
	}
	text := digest.Encode(want, "abc")
	got, revision := digest.Decode(text)
	if diff := cmp.Diff(want, got); diff != "" || revision != "abc" {
		t.Errorf("revision %q (-want +got)\n%s", revision, diff)
	}
	for size := range len(text) {
		if _, revision := digest.Decode(text[:size]); revision == "abc" {
			t.Errorf("%d bytes pass for the whole", size)
		}
	}
}
