package library

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/note"
)

// Review returns the notes as a session may be told them, the most urgent first.
//
// The trusted are those in the base and the user's own: accepted has the fingerprints
// of what this clone recorded, and commits are what the user wrote by hand or in
// another clone. The rest is text that anyone with push access may have written. It
// comes last, without its triggers, and neither edits nor removes a trusted note:
// the base's version stands until the merge.
func (lib *Library) Review(accepted map[string]bool, commits []git.Commit) []Note {
	own := diffLines(commits)
	decided := map[string]bool{} // the IDs that have a trusted version, or were superseded by one
	var notes []Note
	for _, n := range lib.Notes {
		if n.Waiting && !accepted[n.Fingerprint()] && !lib.writtenIn(own, n) {
			n.Note = note.Note{ID: n.ID, Path: n.Path, Date: n.Date, Evidence: n.Evidence, Text: n.Text}
			n.Unreviewed = true
		} else {
			decided[n.ID] = true
			decided[n.Supersedes] = true
			n.Scope = lib.trustedScope(own, n)
		}
		notes = append(notes, n)
	}
	for _, path := range slices.Sorted(maps.Keys(lib.merged)) {
		for _, n := range lib.before(path) {
			first, _, _ := strings.Cut(n.Text, "\n")
			if !decided[n.ID] && n.Again == "" && !own[diffLine{path, "-" + first}] {
				notes = append(notes, n)
				decided[n.ID] = true
			}
		}
	}
	// A session is told each ID once, so an unreviewed wording would silence the base's.
	for i, n := range notes {
		if n.Unreviewed && decided[n.ID] {
			notes[i].ID += "-unreviewed"
		}
	}
	slices.SortStableFunc(notes, func(a, b Note) int {
		return cmp.Or(a.rank()-b.rank(), len(lib.Repeats[b.ID])-len(lib.Repeats[a.ID]), strings.Compare(b.Date, a.Date))
	})
	return notes
}

// trustedScope returns the scope of a trusted note. That is in its file's front matter, so
// a teammate could silence a rule there: the base's stands, unless the user changed it.
func (lib *Library) trustedScope(own map[diffLine]bool, n Note) []string {
	merged, inBase := lib.merged[n.Path]
	text := lib.Texts[n.Path]
	if !inBase || n.Private || text == merged {
		return n.Scope
	}
	before := strings.Split(note.FrontMatter(merged), "\n")
	after := strings.Split(note.FrontMatter(text), "\n")
	theirs := func(sign string, lines, others []string) bool {
		return slices.ContainsFunc(lines, func(line string) bool {
			return !slices.Contains(others, line) && !own[diffLine{n.Path, sign + strings.TrimRight(line, "\r")}]
		})
	}
	if theirs("+", after, before) || theirs("-", before, after) {
		return fileScope(n.Path, merged)
	}
	return n.Scope
}

func (n Note) rank() int {
	switch {
	case n.Unreviewed:
		return 2
	case n.Always():
		return 0
	}
	return 1
}

// A diffLine is a line of a file's diff, with its sign.
type diffLine struct{ path, text string }

func diffLines(commits []git.Commit) map[diffLine]bool {
	lines := map[diffLine]bool{}
	for _, c := range commits {
		for _, p := range c.Patches {
			for line := range strings.Lines(p.Hunks) {
				lines[diffLine{p.Path, strings.TrimRight(line, "\r\n")}] = true
			}
		}
	}
	return lines
}

// writtenIn reports whether n, with the mark that holds its triggers, is made of
// lines that diff adds and any that the base has.
func (lib *Library) writtenIn(diff map[diffLine]bool, n Note) bool {
	added := false
	for line := range strings.SplitSeq(note.Mark(lib.Texts[n.Path], n.ID)+"\n"+n.Text, "\n") {
		switch {
		case strings.TrimSpace(line) == "":
		case diff[diffLine{n.Path, "+" + line}]:
			added = true
		case !strings.Contains(lib.merged[n.Path], line):
			return false
		}
	}
	return added
}
