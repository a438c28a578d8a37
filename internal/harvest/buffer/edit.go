package buffer

import (
	"maps"
	"path"
	"slices"
	"strings"

	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/note"
)

// An Edit is a file's text before and after. "" stands for no file.
type Edit struct {
	Path          string
	Before, After string
	Mode          string // of the file afterwards; "" for an ordinary one

	blob     git.ID // that holds After, if one does
	conflict bool   // After leaves out a change that could not be merged
}

// with returns the edit with another text afterwards.
func (e Edit) with(text string) Edit {
	if text == e.After {
		return e
	}
	return Edit{Path: e.Path, Before: e.Before, After: text}
}

// Added returns the notes that the edits add.
func Added(edits ...Edit) []note.Note {
	var added []note.Note
	for _, e := range edits {
		if !isMarkdown(e.Path) || path.Base(e.Path) == note.IndexName {
			continue
		}
		old := map[string]bool{}
		for _, n := range note.Notes(e.Path, e.Before) {
			old[n.ID] = true
		}
		added = append(added, slices.DeleteFunc(note.Notes(e.Path, e.After), func(n note.Note) bool { return old[n.ID] })...)
	}
	return added
}

// WithID returns a test for the notes that have one of the IDs.
func WithID(ids ...string) func(note.Note) bool {
	return func(n note.Note) bool { return slices.Contains(ids, n.ID) }
}

func isMarkdown(file string) bool { return strings.EqualFold(path.Ext(file), ".md") }

// Without returns the edits as they would be had some notes never been written:
// those that they add and that unwanted picks. What those superseded is back.
func Without(edits []Edit, unwanted func(note.Note) bool) []Edit {
	gone := slices.DeleteFunc(Added(edits...), func(n note.Note) bool { return !unwanted(n) })
	edits = slices.Clone(edits)
	for i, e := range edits {
		text := e.After
		for _, n := range gone {
			text = e.undo(text, n)
		}
		switch {
		case text == e.After:
		case e.Before == "" && len(note.Notes(e.Path, text)) == 0, // only a title is left
			slices.Equal(strings.Fields(text), strings.Fields(e.Before)):
			edits[i] = e.with(e.Before)
		default:
			edits[i] = e.with(text)
		}
	}
	return edits
}

// Idle reports whether the edit changes nothing.
func (e Edit) Idle() bool { return e.After == e.Before && !e.conflict }

// Only returns what the edits do for the notes that they add and that wanted picks.
func Only(edits []Edit, wanted func(note.Note) bool) []Edit {
	var only []Edit
	for i, rest := range Without(edits, wanted) {
		e := edits[i]
		if rest.After != e.After {
			only = append(only, e.with(note.Merge(rest.After, e.After, e.Before)))
		}
	}
	return only
}

// undo returns text, a version of the edit's file, without what adding n did to it.
func (e Edit) undo(text string, n note.Note) string {
	if e.Path == n.Path {
		text = note.Remove(e.Path, text, n.ID)
	}
	if n.Supersedes != "" && isMarkdown(e.Path) {
		text = note.Merge(note.Remove(e.Path, e.Before, n.Supersedes), e.Before, text)
	}
	if path.Base(e.Path) != note.IndexName {
		return text
	}
	listsNote := func(line string) bool {
		return strings.Contains(line, " "+n.Title()+" (") && !strings.Contains(e.Before, line)
	}
	return strings.Join(slices.DeleteFunc(strings.SplitAfter(text, "\n"), listsNote), "")
}

// read returns the edits that make the changes.
func (b *Buffer) read(changes []git.Change) []Edit {
	var ids []git.ID
	for _, c := range changes {
		ids = append(ids, c.Old.ID, c.New.ID)
	}
	blobs := b.Git.Read(ids...)
	var edits []Edit
	for _, c := range changes {
		if !strings.HasPrefix(c.New.Path, lockName+"/") { // another tool may have committed the lock
			edits = append(edits, Edit{Path: c.New.Path, Before: blobs[c.Old.ID], After: blobs[c.New.ID], Mode: c.New.Mode, blob: c.New.ID})
		}
	}
	return edits
}

// apply makes the edits, in order, to the files of target, note by note. It
// returns one edit for each file that ends up different, sorted by path.
func (b *Buffer) apply(edits []Edit, target git.ID) []Edit {
	var paths []string
	for _, e := range edits {
		paths = append(paths, e.Path)
	}
	files := map[string]Edit{}
	for file, text := range b.Git.Files(target, paths...) {
		files[file] = Edit{Path: file, Before: text, After: text}
	}
	for _, e := range edits {
		file := files[e.Path]
		switch {
		case e.conflict:
			file.conflict = true
		case e.After == e.Before, e.After == file.After:
		case e.Before == file.After, strings.HasPrefix(e.Path, siblingState+"/"): // a bookmark: the last one set stands
			e.Before = file.Before
			file = e
		case isMarkdown(e.Path) || e.Path == ".gitignore":
			file = file.with(note.Merge(e.Before, e.After, file.After))
		default:
			file.conflict = true
		}
		files[e.Path] = file
	}
	maps.DeleteFunc(files, func(_ string, e Edit) bool { return e.Idle() })
	return byPath(files)
}

func byPath(files map[string]Edit) []Edit {
	return slices.SortedFunc(maps.Values(files), func(a, b Edit) int { return strings.Compare(a.Path, b.Path) })
}

// between returns the edits that lead from where some edits of a commit end to
// where others do.
func between(from, to []Edit) []Edit {
	files := map[string]Edit{}
	for _, e := range to {
		files[e.Path] = e
	}
	for _, old := range from {
		e, ok := files[old.Path]
		if !ok {
			e = Edit{Path: old.Path, After: old.Before}
		}
		e.Before = old.After
		e.conflict = e.conflict && !old.conflict
		files[old.Path] = e
	}
	return byPath(files)
}
