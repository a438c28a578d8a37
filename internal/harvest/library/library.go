// Package library is one view of all that is recorded: the base's notes, with
// what the buffer has added and superseded, here and on the remote. It only
// reads, and needs neither the buffer's worktree nor its lock.
package library

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/note"
	"cc-canary/internal/harvest/role"
)

// A Library holds the files in and around the notes' areas.
type Library struct {
	Entries map[string]git.Entry
	Texts   map[string]string // of the files that hold notes
	Notes   []Note            // by file, then in the file's order
	Repeats []note.Note       // the records that a note was needed again

	// The sections of what the project says outside the notes' areas, after LoadProject.
	Instructions []Note // CLAUDE.md and the like, which agents load unasked
	Docs         []Note

	merged map[string]string // Texts, as the base has them
}

// A Note is a note and where it stands.
type Note struct {
	note.Note
	Waiting bool `json:"waiting"` // the base does not have it yet
}

// Load reads the library as of buf's tips.
func Load(ctx context.Context, repo *git.Repo, buf *buffer.Buffer, team role.Team) (*Library, error) {
	lib := &Library{}
	var changes []git.Change
	var edits map[git.ID]string
	var g errgroup.Group
	g.Go(func() error { return lib.loadBase(ctx, repo, buf.Tips.Base, team) })
	g.Go(func() (err error) {
		changes, err = buf.Waiting(ctx)
		if err != nil {
			return err
		}
		var ids []git.ID
		for _, c := range changes {
			if team.Holds(c.New.Path) {
				ids = append(ids, c.Old.ID, c.New.ID)
			}
		}
		edits, err = repo.Read(ctx, ids...)
		return err
	})
	if err := g.Wait(); err != nil {
		return nil, err
	}
	lib.merged = maps.Clone(lib.Texts)
	for _, c := range changes {
		path := c.New.Path
		if c.New.ID != "" {
			lib.Entries[path] = c.New
		}
		if team.Holds(path) && (c.New.ID == "" || c.New.Regular()) {
			lib.Texts[path] = note.Merge(edits[c.Old.ID], edits[c.New.ID], lib.Texts[path])
		}
	}
	paths := slices.Sorted(maps.Keys(lib.Texts))
	notes := make([][]Note, len(paths))
	var parsing sync.WaitGroup
	cores := runtime.GOMAXPROCS(0)
	for first := range cores {
		parsing.Go(func() {
			for i := first; i < len(paths); i += cores {
				notes[i] = fileNotes(paths[i], lib.Texts[paths[i]], lib.merged[paths[i]], team.Owner(paths[i]))
			}
		})
	}
	parsing.Wait()
	all := slices.Concat(notes...)
	lib.Notes = all[:0] // filtered in place
	for _, n := range all {
		lib.add(n)
	}
	return lib, nil
}

func (lib *Library) loadBase(ctx context.Context, repo *git.Repo, base git.ID, team role.Team) error {
	// Whole top folders, so that a symlink on the way to an area is seen.
	var tops []string
	for _, area := range team.Areas() {
		top, _, _ := strings.Cut(area, "/")
		tops = append(tops, top)
	}
	entries, err := repo.Tree(ctx, base, slices.Compact(tops)...)
	if err != nil {
		return err
	}
	lib.Entries = make(map[string]git.Entry, len(entries))
	lib.Texts = make(map[string]string, len(entries))
	var held []git.Entry
	var ids []git.ID
	for _, e := range entries {
		lib.Entries[e.Path] = e
		if e.Regular() && team.Holds(e.Path) {
			held = append(held, e)
			ids = append(ids, e.ID)
		}
	}
	texts, err := repo.Read(ctx, ids...)
	for _, e := range held {
		lib.Texts[e.Path] = texts[e.ID]
	}
	return err
}

func fileNotes(path, text, baseText, owner string) (notes []Note) {
	if strings.HasSuffix(path, "/"+note.IndexName) || path == role.Pointer {
		return nil // it only points to notes
	}
	changed := text != baseText
	merged := map[string]string{}
	if changed {
		for _, n := range note.Notes(path, baseText) {
			merged[n.ID] = n.Text
		}
	}
	parsed := note.Notes(path, text)
	notes = make([]Note, 0, len(parsed))
	for _, n := range parsed {
		if n.Role == "" {
			n.Role = owner
		}
		notes = append(notes, Note{n, changed && merged[n.ID] != n.Text})
	}
	return notes
}

// Add puts in a note that was accepted but may not be committed yet.
func (lib *Library) Add(n note.Note, scope []string) {
	text, exists := lib.Texts[n.Path]
	if note.Has(text, n.ID) {
		return
	}
	if !exists {
		text = note.New(n.Path, scope)
		lib.Entries[n.Path] = git.Entry{Path: n.Path, Mode: git.ModeFile}
	}
	lib.Texts[n.Path] = note.Add(text, n)
	lib.Notes = slices.DeleteFunc(lib.Notes, func(old Note) bool { return old.ID == n.Supersedes })
	lib.add(Note{n, true})
}

// Remove takes back a note that Add put in.
func (lib *Library) Remove(n note.Note) {
	lib.Texts[n.Path] = note.Remove(n.Path, lib.Texts[n.Path], n.ID)
	lib.Notes = slices.DeleteFunc(lib.Notes, func(old Note) bool { return old.ID == n.ID })
}

// add puts n with the notes, or with the repeats.
func (lib *Library) add(n Note) {
	if n.Again != "" {
		lib.Repeats = append(lib.Repeats, n.Note)
	} else {
		lib.Notes = append(lib.Notes, n)
	}
}

// Scope returns the globs that limit n to certain files, if it is a rule.
func (lib *Library) Scope(n Note) []string {
	if !role.IsRule(n.Path) {
		return nil
	}
	return note.Scope(lib.Texts[n.Path])
}
