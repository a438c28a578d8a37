package digest_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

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
