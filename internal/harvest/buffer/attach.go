package buffer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"cc-canary/internal/harvest/git"
)

// A Worktree is the buffer, checked out. Use it only while holding the lock.
type Worktree struct {
	*Buffer
	Head git.ID
	// Elsewhere is another worktree that has the branch checked out. The branch
	// is then not ours to move, and the buffer works on a detached HEAD.
	Elsewhere string
	// SetAside is where the files of a worktree of some other repository went.
	SetAside string

	onBranch bool
}

// Attach makes sure that the worktree exists and is whole, whatever became of
// the last run, the cache or the repository's address. Hold the lock.
func (b *Buffer) Attach(ctx context.Context) (*Worktree, error) {
	if err := b.NeedBase(); err != nil {
		return nil, err
	}
	dir, err := filepath.EvalSymlinks(b.Dir) // git records physical paths
	if err != nil {
		return nil, err
	}
	w := &Worktree{Buffer: b}
	if err := w.register(ctx, dir); err != nil {
		return nil, fmt.Errorf("can't create the buffer's worktree in %s: %w", b.Dir, err)
	}
	b.tree = b.repo.Linked(dir, git.DirOf(dir))
	if !exists(filepath.Join(b.tree.GitDir, "index")) || exists(b.fillingMark()) {
		if err := errors.Join(os.WriteFile(b.fillingMark(), nil, 0o600), os.RemoveAll(b.journalFile())); err != nil {
			return nil, err
		}
		if err := b.tree.Populate(ctx); err != nil {
			return nil, err
		}
		if err := os.Remove(b.fillingMark()); err != nil {
			return nil, err
		}
	}
	if err := w.locateBranch(ctx); err != nil {
		return nil, err
	}
	if err := w.resume(ctx); err != nil {
		return nil, err
	}
	if !w.onBranch && w.Elsewhere == "" {
		return w, w.Sync(ctx, false)
	}
	return w, nil
}

// fillingMark exists while the worktree's files are first being written.
func (b *Buffer) fillingMark() string { return filepath.Join(b.opts.StateDir, "filling") }

// owns reports whether gitDir belongs to a linked worktree of our repository.
func (b *Buffer) owns(gitDir string) bool {
	return gitDir != "" && exists(gitDir) && same(filepath.Dir(gitDir), filepath.Join(b.repo.CommonDir, "worktrees"))
}

// locateBranch learns where HEAD is, and who has the branch checked out.
func (w *Worktree) locateBranch(ctx context.Context) (err error) {
	if w.Tips.Local != "" && w.tree.AloneOn(branchRef) {
		w.onBranch = true
		w.Head, err = w.tree.Head(ctx)
		return err
	}
	list, err := w.repo.Worktrees(ctx)
	if err != nil {
		return err
	}
	for _, t := range list {
		switch {
		case same(t.Root, w.Dir):
			w.Head, w.onBranch = t.Head, t.Branch == branchRef
			if !w.onBranch && t.Branch != "" {
				return fmt.Errorf("the buffer's worktree %s is on %s: switch it back to %s", w.Dir, t.Branch, Branch)
			}
		case t.Branch == branchRef:
			w.Elsewhere = t.Root
		}
	}
	if w.onBranch && w.Tips.Local == "" {
		return fmt.Errorf("%s was deleted under its worktree: move %s away, and run again", Branch, w.Dir)
	}
	if w.onBranch && w.Elsewhere != "" {
		w.onBranch = false
		return w.tree.UpdateRef(ctx, "HEAD", w.Head, w.Head)
	}
	return nil
}

// register makes dir a worktree of the repository, unless it is one.
func (w *Worktree) register(ctx context.Context, dir string) error {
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

func (w *Worktree) create(ctx context.Context, dir string) error {
	if err := w.setAside(dir); err != nil {
		return err
	}
	// Git wants an empty folder, and ours holds the lock.
	staging := filepath.Join(dir, lockName, filepath.Base(dir))
	for root, gitDir := range w.repo.Registered() {
		buffer := filepath.Base(filepath.Dir(root)) == "buffer-worktree"
		switch target := git.DirOf(root); {
		case root != dir && buffer && target != "" && !exists(target):
			// The repository has moved, and this was its buffer.
			return errors.Join(moveFiles(root, dir), git.Link(dir, gitDir), os.RemoveAll(filepath.Join(root, ".git")))
		case root == dir || root == staging || buffer && !same(target, gitDir):
			// Pruning would also forget the user's worktrees on a drive that is away.
			if err := os.RemoveAll(gitDir); err != nil {
				return err
			}
		}
	}
	start := w.Tips.Base
	for _, id := range []git.ID{w.Tips.Local, w.Tips.Remote} {
		if id != "" {
			start = id
		}
	}
	if err := w.repo.AddWorktree(ctx, staging, start); err != nil {
		return err
	}
	return errors.Join(git.Link(dir, git.DirOf(staging)), os.RemoveAll(staging))
}

// setAside empties dir if it is a worktree that its repository has forgotten,
// as after a fresh clone to the same place. Its files may hold unsaved work,
// and would pass for edits if they stayed.
func (w *Worktree) setAside(dir string) error {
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
		if err := os.Rename(state, filepath.Join(dir, siblingState)); err != nil {
			return err
		}
	}
	return os.Rename(filepath.Join(dir, ".git"), filepath.Join(aside, ".git"))
}

// moveFiles moves a worktree's files, but not its lock or its link to git.
func moveFiles(from, to string) error {
	entries, err := os.ReadDir(from)
	for _, e := range entries {
		if target := filepath.Join(to, e.Name()); e.Name() != lockName && e.Name() != ".git" && !exists(target) {
			err = errors.Join(err, os.Rename(filepath.Join(from, e.Name()), target))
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
