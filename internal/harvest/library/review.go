package library

import (
	"context"
	"maps"
	"slices"
	"strings"

	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/note"
)

// Trusted parts the notes by who has vouched for them. The trusted are those
// in the base and those that the user has added. The rest is text that anyone
// with push access may have written, and it neither edits nor removes a trusted
// note: the base's version stands until the merge.
func (lib *Library) Trusted(ctx context.Context, repo *git.Repo, buf *buffer.Buffer) (trusted, unreviewed []Note, err error) {
	own, err := ownLines(ctx, repo, buf)
	if err != nil {
		return nil, nil, err
	}
	trusted = make([]Note, 0, len(lib.Notes))
	decided := make(map[string]bool, len(lib.Notes)) // the IDs whose version in the base is not needed
	for _, n := range lib.Notes {
		switch {
		case !n.Waiting:
			trusted = append(trusted, n)
		case writtenIn(n.Text, own[n.Path], lib.merged[n.Path]):
			trusted = append(trusted, n)
			decided[n.Supersedes] = true
		default:
			unreviewed = append(unreviewed, n)
			continue
		}
		decided[n.ID] = true
	}
	for _, path := range slices.Sorted(maps.Keys(lib.merged)) {
		if lib.merged[path] == lib.Texts[path] {
			continue
		}
		for _, n := range fileNotes(path, lib.merged[path], lib.merged[path], "") {
			if !decided[n.ID] && n.Again == "" && !removedIn(n.Note, own[path]) {
				trusted = append(trusted, n)
			}
		}
	}
	return trusted, unreviewed, nil
}

// diffLines is a set of the lines of a diff, each with its sign.
type diffLines map[string]bool

// ownLines returns what the user's commits on the buffer changed, by file. The
// committer tells, as a team may give all of its harvests one author.
func ownLines(ctx context.Context, repo *git.Repo, buf *buffer.Buffer) (map[string]diffLines, error) {
	span := git.Span{Tips: []git.ID{buf.Tips.Remote, buf.Tips.Local, buf.Tips.Pending}, Not: []git.ID{buf.Tips.Base}}
	anonymous := buf.User.Email == ""
	if anonymous {
		span.Not = append(span.Not, buf.Tips.Remote) // only what has never left this clone
	}
	commits, err := repo.LogPatches(ctx, span)
	own := map[string]diffLines{}
	for _, c := range commits {
		if !anonymous && !strings.EqualFold(c.Committer, buf.User.Email) {
			continue
		}
		for _, p := range c.Patches {
			if own[p.Path] == nil {
				own[p.Path] = diffLines{}
			}
			for line := range strings.Lines(p.Hunks) {
				own[p.Path][strings.TrimRight(line, "\r\n")] = true
			}
		}
	}
	return own, err
}

// writtenIn reports whether text is made of lines that the diff adds, with any
// that the base has.
func writtenIn(text string, diff diffLines, base string) bool {
	added := false
	for line := range strings.SplitSeq(text, "\n") {
		switch {
		case strings.TrimSpace(line) == "":
		case diff["+"+line]:
			added = true
		case !strings.Contains(base, line):
			return false
		}
	}
	return added
}

// removedIn reports whether the diff takes the note's first line away.
func removedIn(n note.Note, diff diffLines) bool {
	first, _, _ := strings.Cut(n.Text, "\n")
	return diff["-"+first]
}
