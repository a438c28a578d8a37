package buffer

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"cc-canary/internal/atomicfile"
	"cc-canary/internal/harvest/git"
)

// openWorktree registers the worktree and writes its files, as far as that is
// still to be done.
func (w *Writer) openWorktree(ctx context.Context) (*worktree, error) {
	dir, err := filepath.EvalSymlinks(w.Dir) // git records physical paths
	if err != nil {
		return nil, err
	}
	if err := w.register(ctx, dir); err != nil {
		return nil, err
	}
	t := &worktree{buf: w.Buffer, repo: w.repo.Linked(dir, git.DirOf(dir))}
	if exists(filepath.Join(t.repo.GitDir, "index")) && !exists(w.fillingMark()) {
		return t, nil
	}
	if err := errors.Join(os.WriteFile(w.fillingMark(), nil, 0o600), os.RemoveAll(w.journalFile())); err != nil {
		return nil, err
	}
	if err := t.repo.Populate(ctx); err != nil {
		return nil, err
	}
	if err := os.Remove(w.fillingMark()); err != nil {
		return nil, err
	}
	return t, nil
}

// fillingMark exists while the worktree's files are first being written.
func (b *Buffer) fillingMark() string { return filepath.Join(b.opts.StateDir, "filling") }

// owns reports whether gitDir belongs to a linked worktree of our repository.
func (b *Buffer) owns(gitDir string) bool {
	return gitDir != "" && exists(gitDir) && same(filepath.Dir(gitDir), filepath.Join(b.repo.CommonDir, "worktrees"))
}

// isBuffer reports whether root is where the buffer of some repository is, or was.
func isBuffer(root string) bool { return filepath.Base(filepath.Dir(root)) == worktreesFolder }

// register makes dir a worktree of the repository, unless it is one.
func (w *Writer) register(ctx context.Context, dir string) error {
	gitDir := git.DirOf(dir)
	for root, known := range w.repo.Registered() {
		switch {
		case !same(known, gitDir):
		case same(root, dir):
			return nil
		case !exists(root): // the cache has moved
			return git.Link(dir, gitDir)
		}
	}
	return w.create(ctx, dir)
}

func (w *Writer) create(ctx context.Context, dir string) error {
	if err := w.setAside(dir); err != nil {
		return err
	}
	// Git wants an empty folder, and ours holds the lock.
	staging := filepath.Join(dir, lockName, filepath.Base(dir))
	for root, gitDir := range w.repo.Registered() {
		here := same(root, dir) // not by name, which has many spellings on macOS and Windows
		switch target := git.DirOf(root); {
		case !here && isBuffer(root) && target != "" && !exists(target):
			// The repository has moved, and this was its buffer.
			return errors.Join(moveFiles(root, dir), git.Link(dir, gitDir), os.RemoveAll(filepath.Join(root, ".git")))
		case here || root == staging || isBuffer(root) && !same(target, gitDir):
			// Pruning would also forget the user's worktrees on a drive that is away.
			if err := os.RemoveAll(gitDir); err != nil {
				return err
			}
		}
	}
	if err := w.repo.AddWorktree(ctx, staging, cmp.Or(w.Tips.Remote, w.Tips.Base)); err != nil {
		return err
	}
	return errors.Join(git.Link(dir, git.DirOf(staging)), os.RemoveAll(staging))
}

// setAside empties dir if it is a worktree that its repository has forgotten,
// as after a fresh clone to the same place. Its files may hold unsaved work,
// and would pass for edits if they stayed.
func (w *Writer) setAside(dir string) error {
	if !exists(filepath.Join(dir, ".git")) {
		return nil
	}
	aside, err := os.MkdirTemp(filepath.Dir(dir), filepath.Base(dir)+".old-")
	if err != nil {
		return err
	}
	w.SetAside = aside
	if err := moveFiles(dir, aside); err != nil {
		return err
	}
	if state := filepath.Join(aside, siblingState); exists(state) {
		if err := atomicfile.Rename(state, filepath.Join(dir, siblingState)); err != nil {
			return err
		}
	}
	return atomicfile.Rename(filepath.Join(dir, ".git"), filepath.Join(aside, ".git"))
}

// moveFiles moves a worktree's files, but not its lock or its link to git.
func moveFiles(from, to string) error {
	entries, err := os.ReadDir(from)
	for _, e := range entries {
		if target := filepath.Join(to, e.Name()); e.Name() != lockName && e.Name() != ".git" && !exists(target) {
			err = errors.Join(err, atomicfile.Rename(filepath.Join(from, e.Name()), target))
		}
	}
	return err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func same(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(x, y)
}
