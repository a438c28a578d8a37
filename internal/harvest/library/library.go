// Package library is one view of all that is recorded: the base's notes, with
// what the buffer has added and superseded, here and on the remote. It only reads,
// and needs neither the buffer's worktree nor its lock.
package library

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/note"
	"cc-canary/internal/harvest/role"
)

// A Library holds the files in and around the notes' areas.
type Library struct {
	Entries map[string]git.Entry
	Texts   map[string]string      // of the files that hold notes
	Notes   []Note                 // by file, then in the file's order
	Repeats map[string][]note.Note // the records that a note was needed again, by its ID

	// The sections of what the project says outside the notes' areas, after LoadProject.
	Instructions []Note // CLAUDE.md and the like, which agents load unasked
	Docs         []Note

	merged map[string]string // Texts, as the base has them
}

// Load reads the library as of buf's tips.
func Load(buf *buffer.Buffer, team role.Team) (*Library, error) {
	var entries []git.Entry
	var listing sync.WaitGroup
	listing.Go(func() { entries = buf.Git.Tree(buf.Tips.Base, team.Areas()...) })
	edits := buf.Waiting()
	listing.Wait()
	lib := &Library{Entries: map[string]git.Entry{}, Repeats: map[string][]note.Note{}, merged: map[string]string{}}
	ids := map[string]git.ID{}
	for _, e := range entries {
		lib.Entries[e.Path] = e
		if e.Regular() && team.Holds(e.Path) {
			ids[e.Path] = e.ID
		}
	}
	blobs := buf.Git.Read(slices.Collect(maps.Values(ids))...)
	for path, id := range ids {
		lib.merged[path] = blobs[id]
	}
	lib.Texts = maps.Clone(lib.merged)
	for _, e := range edits {
		entry := git.Entry{Path: e.Path, Mode: cmp.Or(e.Mode, git.ModeFile)}
		if e.After != "" {
			lib.Entries[e.Path] = entry
		}
		if entry.Regular() && team.Holds(e.Path) {
			lib.Texts[e.Path] = e.After
		}
	}
	for _, path := range slices.Sorted(maps.Keys(lib.Texts)) {
		lib.addFile(path, team.Owner(path))
	}
	return lib, buf.Git.Err()
}

func (lib *Library) addFile(path, owner string) {
	merged := map[string]note.Note{}
	for _, n := range lib.before(path) {
		merged[n.ID] = n.Note
	}
	changed := lib.Texts[path] != lib.merged[path]
	for _, n := range fileNotes(path, lib.Texts[path]) {
		n.Waiting = changed && !reflect.DeepEqual(merged[n.ID], n.Note) // be it only in its triggers
		n.Role = cmp.Or(n.Role, owner)
		lib.add(n)
	}
}

// before returns the notes that the base has in a file, if the buffer has changed it.
func (lib *Library) before(path string) []Note {
	if lib.Texts[path] == lib.merged[path] {
		return nil
	}
	return fileNotes(path, lib.merged[path])
}

// Merged reports whether the base has the note, in any wording.
func (lib *Library) Merged(n note.Note) bool {
	return slices.ContainsFunc(fileNotes(n.Path, lib.merged[n.Path]), func(old Note) bool { return old.ID == n.ID })
}

// Add puts in a note that was accepted but may not be committed yet. One without
// a text only takes away the note that it supersedes.
func (lib *Library) Add(n note.Note, scope []string) {
	text, exists := lib.Texts[n.Path]
	if note.Has(text, n.ID) {
		return
	}
	lib.Remove(n.Supersedes)
	if n.Text == "" {
		return
	}
	if !exists {
		lib.Texts[n.Path] = note.New(n.Path, scope)
		lib.Entries[n.Path] = git.Entry{Path: n.Path, Mode: git.ModeFile}
	}
	lib.Texts[n.Path] = note.Add(lib.Texts[n.Path], n)
	lib.add(Note{Note: n, Waiting: true, Scope: fileScope(n.Path, lib.Texts[n.Path])})
}

// AddPrivate puts in a note that is in no file.
func (lib *Library) AddPrivate(n note.Note) {
	lib.Notes = slices.DeleteFunc(lib.Notes, func(old Note) bool { return old.ID == n.Supersedes || old.ID == n.ID })
	private := Note{Note: n, Private: true}
	if role.IsRule(n.Path) {
		private.Scope = n.Paths
	}
	if n.Text != "" {
		lib.add(private)
	}
}

// Remove takes out the note with this ID, if there is one.
func (lib *Library) Remove(id string) {
	at := slices.IndexFunc(lib.Notes, func(n Note) bool { return n.ID == id })
	if at < 0 {
		return
	}
	n := lib.Notes[at]
	if !n.Private {
		lib.Texts[n.Path] = note.Remove(n.Path, lib.Texts[n.Path], id)
	}
	lib.Notes = slices.Delete(lib.Notes, at, at+1)
}

// add puts n with the notes, or with the repeats.
func (lib *Library) add(n Note) {
	if n.Again != "" {
		lib.Repeats[n.Again] = append(lib.Repeats[n.Again], n.Note)
	} else {
		lib.Notes = append(lib.Notes, n)
	}
}

// RuleBudget is the most characters that the rules which load in every session
// may come to: about 3,000 tokens on each request that anyone makes.
const RuleBudget = 12_000

// AlwaysLoaded returns the size in characters of the rules without a scope
// among texts, which are by path.
func AlwaysLoaded(texts map[string]string) int {
	size := 0
	for path, text := range texts {
		if role.IsRule(path) && len(note.Scope(text)) == 0 {
			size += utf8.RuneCountInString(text)
		}
	}
	return size
}

// Japanese reports whether most notes are in Japanese.
func (lib *Library) Japanese() bool {
	count := 0
	for _, n := range lib.Notes {
		if strings.ContainsFunc(n.Text, func(r rune) bool { return r >= utf8.RuneSelf && unicode.In(r, unicode.Hiragana, unicode.Katakana) }) {
			count++
		}
	}
	return 2*count > len(lib.Notes)
}
