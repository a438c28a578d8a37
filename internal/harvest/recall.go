package harvest

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cc-canary/internal/harvest/library"
)

// fetchEvery is how stale teammates' notes may be in a look-up.
const fetchEvery = 10 * time.Minute

// A Query asks for notes: by words, or about a file.
type Query struct {
	Words []string
	File  string
	Limit int
	Fetch bool // ask the remote even if it was asked a moment ago
}

// Recall returns the notes that best answer q, from the base and the buffer.
func (p *Project) Recall(ctx context.Context, q Query) ([]library.Note, error) {
	buf, err := p.readBuffer(ctx, "")
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(p.fetchMark()); q.Fetch || err != nil || time.Since(info.ModTime()).Abs() > fetchEvery {
		p.fetchBriefly(ctx, buf)
	}
	lib, err := p.library(ctx, buf, p.runs())
	if err != nil {
		return nil, err
	}
	notes := lib.Notes
	if q.File != "" {
		notes = p.notesAbout(ctx, lib, p.relative(q.File))
	}
	if at := slices.IndexFunc(notes, func(n library.Note) bool { return slices.Contains(q.Words, n.ID) }); at >= 0 {
		return notes[at : at+1], nil
	}
	if len(q.Words) > 0 {
		notes = library.Pick(notes, lib.Index(notes).Search(strings.Join(q.Words, " "), q.Limit))
	}
	return notes[:min(len(notes), q.Limit)], nil
}

// notesAbout returns the notes about file, and then those that cite a former name of it.
func (p *Project) notesAbout(ctx context.Context, lib *library.Library, file string) []library.Note {
	cited := citations{}
	for _, n := range lib.Notes {
		cited.add(n.Files(), n.Date)
	}
	isFormer := p.formerNames(ctx, file, cited)
	notes := library.Pick(lib.Notes, lib.Index(lib.Notes).ForFile(file, 0))
	for _, n := range lib.Notes {
		if slices.ContainsFunc(n.Files(), isFormer) && !slices.ContainsFunc(notes, func(found library.Note) bool { return found.ID == n.ID }) {
			notes = append(notes, n)
		}
	}
	return notes
}

// relative returns file's path from the repository's root. It may be given
// from there, from the current folder, or whole.
func (p *Project) relative(file string) string {
	full := p.env.abs(file)
	if dir, err := filepath.EvalSymlinks(filepath.Dir(full)); err == nil {
		full = filepath.Join(dir, filepath.Base(full))
	}
	_, missing := os.Lstat(full)
	if rel, err := filepath.Rel(p.repo.Root, full); err == nil && filepath.IsLocal(rel) && (missing == nil || filepath.IsAbs(file)) {
		file = rel
	}
	return filepath.ToSlash(filepath.Clean(file))
}
