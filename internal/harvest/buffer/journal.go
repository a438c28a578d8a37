package buffer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cc-canary/internal/atomicfile"
	"cc-canary/internal/harvest/git"
)

// A journal is written before the worktree's files are overwritten and removed
// once they agree with HEAD again. It lets the next run tidy up after a kill,
// and holds what another tool had left uncommitted in those files.
type journal struct {
	Version int `json:"version"`

	Head  git.ID            `json:"head"`
	Paths []string          `json:"paths"`
	Saved map[string][]byte `json:"saved,omitempty"`
	// To is the commit whose files were being written.
	To git.ID `json:"to,omitempty"`
	// Texts are the files themselves, which the format allows in To's place.
	Texts map[string][]byte `json:"texts,omitempty"`
}

// journalVersion is the format that this release writes, and the latest that it reads.
const journalVersion = 1

func (b *Buffer) journalFile() string { return filepath.Join(b.opts.StateDir, "journal.json") }

// journaled runs change, which overwrites j.Paths and moves HEAD. Whether that
// works or not, the files end as HEAD has them, plus others' uncommitted edits.
func (t *worktree) journaled(ctx context.Context, j journal, change func() error) error {
	var err error
	j.Saved, err = t.uncommitted(ctx, j.Paths)
	if err != nil {
		return err
	}
	if err := t.writeJournal(j); err != nil {
		return err
	}
	failure := change()
	if failure == nil && len(j.Saved) == 0 {
		return atomicfile.Remove(t.buf.journalFile())
	}
	return errors.Join(failure, t.restore(context.WithoutCancel(ctx), j))
}

func (t *worktree) writeJournal(j journal) error {
	j.Version = journalVersion
	data, err := json.Marshal(j)
	if err != nil {
		return err
	}
	if len(j.Saved) == 0 {
		return atomicfile.WriteUnsynced(t.buf.journalFile(), data, 0o600)
	}
	return atomicfile.Write(t.buf.journalFile(), data, 0o600)
}

// uncommitted returns the contents of those of paths that have uncommitted edits.
func (t *worktree) uncommitted(ctx context.Context, paths []string) (map[string][]byte, error) {
	saved := map[string][]byte{}
	if !slices.ContainsFunc(paths, func(p string) bool { return exists(t.file(p)) }) {
		return saved, nil
	}
	dirty, err := t.repo.Dirty(ctx, paths)
	if err != nil {
		return nil, err
	}
	for _, p := range paths {
		if info, err := os.Lstat(t.file(p)); err != nil || !dirty[p] || !info.Mode().IsRegular() {
			continue
		}
		saved[p], err = os.ReadFile(t.file(p))
		if err != nil {
			return nil, err
		}
	}
	return saved, nil
}

// restore makes the journal's files match HEAD, puts the saved edits back, and
// removes the journal.
func (t *worktree) restore(ctx context.Context, j journal) error {
	var err error
	t.head, err = t.repo.Head(ctx)
	if err != nil {
		return err
	}
	entries, err := t.repo.Entries(ctx, t.head, j.Paths)
	if err != nil {
		return err
	}
	if err := t.repo.Checkout(ctx, t.head, entries); err != nil {
		return err
	}
	for p, edited := range j.Saved {
		if isMarkdown(p) {
			old, current := git.In(j.Head, p), git.In(t.head, p)
			texts, err := t.repo.Read(ctx, old, current)
			if err != nil {
				return err
			}
			edited = []byte(t.buf.opts.Merge(texts[old], string(edited), texts[current]))
		}
		if err := atomicfile.Write(t.file(p), edited, 0o644); err != nil {
			return err
		}
	}
	return atomicfile.Remove(t.buf.journalFile())
}

// resume completes the journal of a run that was killed, if there is one.
func (t *worktree) resume(ctx context.Context) error {
	j, err := t.buf.readJournal()
	if err != nil || j == nil {
		return err
	}
	t.buf.clearGitLocks()
	for _, p := range j.Paths {
		atomicfile.Sweep(filepath.Dir(t.file(p))) // or another tool might commit them
	}
	// Another tool may have edited the files since. Whatever is in them beyond
	// what the dead run wrote joins the saved edits.
	now, err := t.uncommitted(ctx, j.Paths)
	if err != nil {
		return err
	}
	for p, current := range now {
		texts, err := t.repo.Read(ctx, git.In(j.Head, p), git.In(j.To, p))
		if err != nil {
			return err
		}
		wrote := string(j.Texts[p])
		if j.To != "" {
			wrote = texts[git.In(j.To, p)]
		}
		before := texts[git.In(j.Head, p)]
		if saved, ok := j.Saved[p]; ok {
			before = string(saved)
		}
		switch {
		case strings.HasPrefix(withoutCR(wrote), withoutCR(string(current))): // whole, or cut off by the kill
		case isMarkdown(p):
			j.Saved[p] = []byte(t.buf.opts.Merge(wrote, string(current), before))
		default:
			j.Saved[p] = current
		}
	}
	if err := t.writeJournal(*j); err != nil {
		return err
	}
	return t.restore(ctx, *j)
}

// withoutCR undoes what core.autocrlf does to a file that is checked out.
func withoutCR(text string) string { return strings.ReplaceAll(text, "\r", "") }

// readJournal returns nil if there is none.
func (b *Buffer) readJournal() (*journal, error) {
	file := b.journalFile()
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	j := &journal{Saved: map[string][]byte{}}
	if err == nil && len(data) > 0 { // an empty one had saved nothing
		err = json.Unmarshal(data, j)
	}
	if j.Version > journalVersion {
		return nil, fmt.Errorf("%s was written by a newer harvest (format %d, this one reads %d): update the skill", file, j.Version, journalVersion)
	}
	if err != nil {
		return nil, fmt.Errorf("can't read %s: %w; check the worktree %s, then delete that file", file, err, b.Dir)
	}
	return j, nil
}
