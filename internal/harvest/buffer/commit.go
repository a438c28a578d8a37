package buffer

import (
	"context"
	"maps"
	"os"
	"path"
	"slices"

	"cc-canary/internal/atomicfile"
	"cc-canary/internal/harvest/git"
)

// Commit writes the texts, by path, and commits them and nothing else. The
// repository's hooks and signing apply; if they fail, the files are put back.
// before is what Head has at those paths.
func (w *Worktree) Commit(ctx context.Context, before, texts map[string]string, message string) error {
	j := journal{Paths: slices.Sorted(maps.Keys(texts)), Texts: map[string][]byte{}}
	var doubt []string
	for p, text := range texts {
		j.Texts[p] = []byte(text)
		old, tracked := before[p]
		if data, err := os.ReadFile(w.file(p)); err != nil || !tracked || string(data) != old {
			doubt = append(doubt, p)
		}
	}
	return w.guarded(ctx, &j, doubt, func() error {
		var untracked []string // as far as we know
		for p, data := range j.Texts {
			if _, dirty := j.Saved[p]; dirty || !exists(w.file(p)) {
				untracked = append(untracked, p)
			}
			if err := atomicfile.WriteUnsynced(w.file(p), data, 0o644); err != nil {
				return err
			}
		}
		if err := w.tree.Add(ctx, untracked); err != nil {
			return err
		}
		return w.tree.Commit(ctx, j.Paths, message, w.signature())
	})
}

// Writable reports whether file, in the worktree, is an ordinary file or could
// become one, with no symlink on the way to it.
func (w *Worktree) Writable(file string) bool {
	for p := file; p != "."; p = path.Dir(p) {
		info, err := os.Lstat(w.file(p))
		if err == nil && (p == file && !info.Mode().IsRegular() || p != file && !info.IsDir()) {
			return false
		}
	}
	return true
}

// Preview returns the diff that committing texts on top of tip would make.
func (b *Buffer) Preview(ctx context.Context, tip git.ID, texts map[string]string) (string, error) {
	var entries []git.Entry
	for p, text := range texts {
		id, err := b.repo.WriteBlob(ctx, text)
		if err != nil {
			return "", err
		}
		entries = append(entries, git.Entry{Path: p, Mode: git.ModeFile, ID: id})
	}
	tree, err := b.repo.WriteTree(ctx, tip, entries)
	if err != nil {
		return "", err
	}
	return b.repo.Diff(ctx, tip, tree)
}
