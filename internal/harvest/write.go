package harvest

import (
	"maps"
	"slices"
	"strings"

	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/ledger"
	"cc-canary/internal/harvest/note"
	"cc-canary/internal/harvest/role"
)

// An unsharedNote is an accepted note that has yet to reach the remote.
type unsharedNote struct {
	ledger.Entry
	run        *ledger.Run
	blocked    bool // its file can't be written; it stays in the ledger
	superseded bool // by another that is published with it
	private    bool // the user keeps the same lesson private
}

// unsharedNotes returns the notes that go with current's, and then its own.
func unsharedNotes(current *ledger.Run, runs []*ledger.Run) (notes []*unsharedNote) {
	others := slices.DeleteFunc(runs, func(r *ledger.Run) bool { return r.Held || r.ID == current.ID })
	for _, run := range append(others, current) {
		for _, e := range run.Unshared() {
			notes = append(notes, &unsharedNote{Entry: e, run: run})
		}
	}
	return notes
}

func (n *unsharedNote) state() ledger.PushState { return n.run.States[n.ID] }

func (n *unsharedNote) withdraw() { n.run.States[n.ID] = ledger.PushState{Withdrawn: true} }

// due reports whether the note is to be written.
func (n *unsharedNote) due() bool { return !n.blocked && !n.state().Withdrawn }

// forgets reports whether the entry undoes all that writing another note did.
func (n *unsharedNote) forgets() bool { return n.Text == "" && n.Replaces == "" }

// filesOf returns the files that writing the notes may change.
func filesOf(notes ...*unsharedNote) []string {
	var files []string
	for _, n := range notes {
		files = append(files, n.Path, n.Index, n.Replaces)
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool { return file == "" })
}

// missingFrom returns those of the notes whose text is due and is not in commit.
func missingFrom(g *git.Batch, commit git.ID, notes []*unsharedNote) []*unsharedNote {
	texts := g.Files(commit, filesOf(notes...)...)
	return slices.DeleteFunc(slices.Clone(notes), func(n *unsharedNote) bool {
		return !n.due() || n.Text == "" || note.Has(texts[n.Path], n.ID)
	})
}

// place checks the notes' files against commit, which teammates may have changed
// since the notes were accepted. A note whose file they began under another
// spelling goes there, as macOS and Windows could not hold both.
func place(g *git.Batch, commit git.ID, notes []*unsharedNote) {
	files := filesOf(notes...)
	if len(files) == 0 {
		return
	}
	spelling := map[string]string{}
	entries := map[string]git.Entry{}
	for _, e := range g.Tree(commit, files...) {
		spelling[note.FileKey(e.Path)] = e.Path
		entries[e.Path] = e
	}
	for _, n := range notes {
		other, taken := spelling[note.FileKey(n.Path)]
		if taken && entries[n.Path].ID == "" {
			n.Path = other
		}
		spelling[note.FileKey(n.Path)] = n.Path
		n.blocked = slices.ContainsFunc(filesOf(n), func(file string) bool { return !writable(file, entries) })
	}
}

// writable reports whether file is an ordinary file among entries, or could become one.
func writable(file string, entries map[string]git.Entry) bool {
	e, exists := entries[file]
	if exists {
		return e.Regular()
	}
	for other := range entries {
		// No file can be a folder too.
		if strings.HasPrefix(other, file+"/") || strings.HasPrefix(file, other+"/") {
			return false
		}
	}
	return true
}

// writeNotes returns the edits that put the notes in commit. A note is written
// only to a file that lacks its ID, so doing this twice does no harm.
func writeNotes(buf *buffer.Buffer, commit git.ID, notes []*unsharedNote) (edits []buffer.Edit) {
	var forgotten []string
	for _, n := range notes {
		if n.due() && n.forgets() {
			forgotten = append(forgotten, n.Supersedes)
		}
	}
	before := buf.Git.Files(commit, filesOf(notes...)...)
	after := maps.Clone(before)
	for _, e := range buf.Revert(commit, forgotten) {
		before[e.Path] = e.Before
		after[e.Path] = e.After
	}
	for _, n := range notes {
		n.writeTo(after)
	}
	for _, file := range slices.Sorted(maps.Keys(after)) {
		edits = append(edits, buffer.Edit{Path: file, Before: before[file], After: after[file]})
	}
	return slices.DeleteFunc(edits, buffer.Edit.Idle)
}

// writeTo writes the note to texts, which are by path.
func (n *unsharedNote) writeTo(texts map[string]string) {
	// A superseded note is never written, but what it corrected is no less wrong.
	if n.blocked || !n.due() && !n.superseded || note.Has(texts[n.Path], n.ID) {
		return
	}
	if n.due() && n.Text != "" {
		if texts[n.Path] == "" {
			texts[n.Path] = note.New(n.Path, n.Scope)
		}
		texts[n.Path] = note.Add(texts[n.Path], n.Note)
		if n.Index != "" {
			texts[n.Index] = note.Index(texts[n.Index], n.Note, strings.TrimPrefix(n.Path, role.KnowledgeDir+"/"+n.Role+"/"))
		}
	}
	if n.Replaces != "" {
		texts[n.Replaces] = note.Remove(n.Replaces, texts[n.Replaces], n.Supersedes)
	}
}
