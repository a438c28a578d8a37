package buffer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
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
	// What was being written: the files of a commit, or these texts.
	To    git.ID            `json:"to,omitempty"`
	Texts map[string][]byte `json:"texts,omitempty"`
}

// journalVersion is the format that this release writes, and the latest that it reads.
const journalVersion = 1

func (b *Buffer) journalFile() string { return filepath.Join(b.opts.StateDir, "journal.json") }

// guarded runs change, which overwrites j.Paths and moves HEAD. Whether that
// works or not, the files end as HEAD has them, plus others' uncommitted edits.
// Only the files in doubt are searched for those.
func (w *Worktree) guarded(ctx context.Context, j *journal, doubt []string, change func() error) error {
	var err error
	j.Head = w.Head
	if j.Saved, err = w.unsaved(ctx, doubt); err != nil {
		return err
	}
	if err := w.record(*j); err != nil {
		return err
	}
	failure := change()
	ctx = context.WithoutCancel(ctx)
	if w.Head, err = w.tree.Head(ctx); err != nil {
		return errors.Join(failure, err)
	}
	if failure == nil && len(j.Saved) == 0 {
		return os.Remove(w.journalFile())
	}
	return errors.Join(failure, w.settle(ctx, *j))
}

func (w *Worktree) record(j journal) error {
	j.Version = journalVersion
	data, err := json.Marshal(j)
	if err != nil {
		return err
	}
	if len(j.Saved) == 0 {
		return atomicfile.WriteUnsynced(w.journalFile(), data, 0o600)
	}
	return atomicfile.Write(w.journalFile(), data, 0o600)
}

// unsaved returns the contents of those of paths that have uncommitted edits.
func (w *Worktree) unsaved(ctx context.Context, paths []string) (map[string][]byte, error) {
	saved := map[string][]byte{}
	if !slices.ContainsFunc(paths, func(p string) bool { return exists(w.file(p)) }) {
		return saved, nil
	}
	dirty, err := w.tree.Dirty(ctx, paths)
	if err != nil {
		return nil, err
	}
	for _, p := range paths {
		if info, err := os.Lstat(w.file(p)); err == nil && dirty[p] && info.Mode().IsRegular() {
			if saved[p], err = os.ReadFile(w.file(p)); err != nil {
				return nil, err
			}
		}
	}
	return saved, nil
}

func (w *Worktree) file(path string) string { return filepath.Join(w.Dir, filepath.FromSlash(path)) }

// settle makes the journal's files match HEAD and puts the saved edits back.
func (w *Worktree) settle(ctx context.Context, j journal) error {
	all, err := w.tree.Tree(ctx, w.Head)
	if err != nil {
		return err
	}
	entries := map[string]git.Entry{}
	for _, p := range j.Paths {
		entries[p] = git.Entry{Path: p}
	}
	for _, e := range all {
		if _, ok := entries[e.Path]; ok {
			entries[e.Path] = e
		}
	}
	if err := w.tree.Checkout(ctx, w.Head, slices.Collect(maps.Values(entries))); err != nil {
		return err
	}
	for p, edited := range j.Saved {
		if isMarkdown(p) {
			texts, err := w.tree.Read(ctx, git.In(j.Head, p), git.In(w.Head, p))
			if err != nil {
				return err
			}
			edited = []byte(w.opts.Merge(texts[git.In(j.Head, p)], string(edited), texts[git.In(w.Head, p)]))
		}
		if err := atomicfile.Write(w.file(p), edited, 0o644); err != nil {
			return err
		}
	}
	return os.Remove(w.journalFile())
}

// resume settles the journal of a run that was killed.
func (w *Worktree) resume(ctx context.Context) error {
	data, err := os.ReadFile(w.journalFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var j journal
	if err == nil && len(data) > 0 { // an empty one had saved nothing
		err = json.Unmarshal(data, &j)
	}
	if j.Version > journalVersion {
		return fmt.Errorf("%s was written by a newer harvest (format %d, this one reads %d): update the skill", w.journalFile(), j.Version, journalVersion)
	}
	if err != nil {
		return fmt.Errorf("can't read %s: %w; check the worktree %s, then delete that file", w.journalFile(), err, w.Dir)
	}
	w.clearGitLocks()
	for _, p := range j.Paths {
		atomicfile.Sweep(filepath.Dir(w.file(p))) // or another tool might commit them
	}
	if w.Head, err = w.tree.Head(ctx); err != nil {
		return err
	}
	// Another tool may have edited the files since. Whatever is in them beyond
	// what the dead run wrote joins the saved edits.
	now, err := w.unsaved(ctx, j.Paths)
	if err != nil {
		return err
	}
	if j.Saved == nil {
		j.Saved = map[string][]byte{}
	}
	for p, current := range now {
		texts, err := w.tree.Read(ctx, git.In(j.Head, p), git.In(j.To, p))
		if err != nil {
			return err
		}
		wrote, before := string(j.Texts[p]), texts[git.In(j.Head, p)]
		if j.To != "" {
			wrote = texts[git.In(j.To, p)]
		}
		if saved, ok := j.Saved[p]; ok {
			before = string(saved)
		}
		switch {
		case strings.HasPrefix(wrote, string(current)): // whole, or cut off by the kill
		case isMarkdown(p):
			j.Saved[p] = []byte(w.opts.Merge(wrote, string(current), before))
		default:
			j.Saved[p] = current
		}
	}
	if err := w.record(j); err != nil {
		return err
	}
	return w.settle(ctx, j)
}

func isMarkdown(path string) bool { return strings.EqualFold(filepath.Ext(path), ".md") }
