package buffer

import (
	"context"
	"path/filepath"

	"cc-canary/internal/harvest/git"
)

// A worktree is the buffer, checked out in the cache for other tools and for the
// user. Harvest makes its commits without it.
type worktree struct {
	buf      *Buffer
	repo     *git.Repo
	head     git.ID
	onBranch bool
}

func (t *worktree) file(path string) string {
	return filepath.Join(t.buf.Dir, filepath.FromSlash(path))
}

// moveTo checks tip out, and keeps what others have left uncommitted. With
// takeBranch, a detached worktree ends on the branch.
func (t *worktree) moveTo(ctx context.Context, tip git.ID, takeBranch bool) error {
	if tip == t.head && !takeBranch {
		return nil
	}
	changes, err := t.repo.Changes(ctx, t.head, tip)
	if err != nil {
		return err
	}
	j := journal{Head: t.head, To: tip}
	var entries []git.Entry
	for _, c := range changes {
		if !inLock(c.New.Path) {
			j.Paths = append(j.Paths, c.New.Path)
			entries = append(entries, c.New)
		}
	}
	if len(entries) == 0 {
		return t.moveHead(ctx, tip, takeBranch)
	}
	// Files first: a tool that commits everything after a kill here adds what
	// the new tip has, where the other order would have it undo that.
	return t.journaled(ctx, j, func() error {
		if err := t.repo.Checkout(ctx, tip, entries); err != nil {
			return err
		}
		return t.moveHead(ctx, tip, takeBranch)
	})
}

func (t *worktree) moveHead(ctx context.Context, tip git.ID, takeBranch bool) error {
	var err error
	switch {
	case t.onBranch:
		err = t.repo.UpdateRef(ctx, branchRef, tip, t.head)
	case takeBranch:
		err = t.repo.UpdateRef(ctx, branchRef, tip, t.buf.Tips.Local)
		if err == nil {
			err = t.repo.SetHead(ctx, branchRef)
		}
		t.onBranch = err == nil
	default:
		err = t.repo.UpdateRef(ctx, "HEAD", tip, t.head)
	}
	if err == nil {
		t.head = tip
	}
	return err
}
