package harvest

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/ledger"
	"cc-canary/internal/harvest/library"
	"cc-canary/internal/harvest/recall"
	"cc-canary/internal/harvest/stale"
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

// Recall returns the notes that best answer q: merged, waiting and private.
func (p *Project) Recall(ctx context.Context, q Query) ([]library.Note, error) {
	info, err := os.Stat(p.fetchMark())
	_, lib, err := p.lookUp(ctx, p.runs(), q.Fetch || err != nil || time.Since(info.ModTime()).Abs() > fetchEvery)
	if err != nil {
		return nil, err
	}
	notes := lib.Notes
	if q.File != "" {
		stale.Follow(ctx, p.repo, notes)
		notes = library.About(notes, relative(p, q.File))
	}
	byID := slices.IndexFunc(notes, func(n library.Note) bool { return slices.Contains(q.Words, n.ID) })
	if byID >= 0 {
		return notes[byID : byID+1], nil
	}
	if len(q.Words) > 0 {
		notes = recall.Search(notes, strings.Join(q.Words, " "))
	}
	return append([]library.Note{}, notes[:min(len(notes), q.Limit)]...), nil
}

// lookUp returns all that this clone knows of, for a command that only reads.
func (p *Project) lookUp(ctx context.Context, runs []*ledger.Run, fetch bool) (*buffer.Buffer, *library.Library, error) {
	buf, err := p.readBuffer(ctx, "")
	if err != nil {
		return nil, nil, err
	}
	if fetch {
		p.fetchBriefly(ctx, buf)
	}
	lib, err := p.library(buf, runs)
	if err != nil {
		return nil, nil, err
	}
	return buf, lib, addPrivate(p, lib)
}

// addPrivate adds the private notes to a library that stays in this clone.
func addPrivate(p *Project, lib *library.Library) error {
	private, err := p.ledger.Private()
	for _, e := range private {
		lib.AddPrivate(e.Note)
	}
	return err
}

// relative returns file's path from the repository's root. It may be given
// from there, from the current folder, or whole.
func relative(p *Project, file string) string {
	full := p.env.abs(file)
	dir, err := filepath.EvalSymlinks(filepath.Dir(full))
	if err == nil {
		full = filepath.Join(dir, filepath.Base(full))
	}
	_, missing := os.Lstat(full)
	rel, err := filepath.Rel(p.repo.Root, full)
	if err == nil && filepath.IsLocal(rel) && (missing == nil || filepath.IsAbs(file)) {
		file = rel
	}
	return recall.CleanPath(file)
}
