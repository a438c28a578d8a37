package library_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/library"
	"cc-canary/internal/harvest/note"
)

func TestReview(t *testing.T) {
	const file = ".claude/knowledge/cto/a.md"
	lesson := func(id, path, date string) note.Note {
		return note.Note{ID: id, Path: path, Date: date, Commands: []string{"make"}, Text: "## " + id}
	}
	lib := &library.Library{Entries: map[string]git.Entry{}, Texts: map[string]string{}, Repeats: map[string][]note.Note{"repeated": {{}}}}
	for _, n := range []note.Note{lesson("old", file, "2020-01-01"), lesson("repeated", file, "2019-01-01"), lesson("rule", ".claude/rules/a.md", "2018-01-01")} {
		lib.Notes = append(lib.Notes, library.Note{Note: n})
	}
	accepted := lesson("accepted", file, "2022-01-01")
	for _, n := range []note.Note{lesson("theirs", file, "2024-01-01"), lesson("by-hand", file, "2021-01-01"), accepted} {
		lib.Add(n, nil)
	}
	commits := []git.Commit{{Patches: []git.Patch{{Path: file, Hunks: "+" + note.Mark(lib.Texts[file], "by-hand") + "\n+## by-hand\n+## theirs\n"}}}}

	var got []string
	for _, n := range lib.Review(map[string]bool{accepted.Fingerprint(): true}, commits) {
		got = append(got, n.ID)
		if n.Unreviewed != (n.ID == "theirs") || n.Triggered() == n.Unreviewed {
			t.Errorf("%+v", n)
		}
	}
	diff := cmp.Diff([]string{"rule", "repeated", "accepted", "by-hand", "old", "theirs"}, got)
	if diff != "" {
		t.Error(diff)
	}
}
