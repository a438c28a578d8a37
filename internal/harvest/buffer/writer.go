package buffer

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"cc-canary/internal/harvest/git"
)

// A Writer changes the buffer. Use it only while holding the lock.
type Writer struct {
	*Buffer
	// Head is the commit that Advance was last given.
	Head git.ID
	// Elsewhere is a worktree of the user's that has the branch checked out. The
	// branch is then not ours to move, nor are its commits ours to push.
	Elsewhere string
	// SetAside is where the files of a worktree of some other repository went.
	SetAside string
	// Unwritable says why the buffer's worktree is left as it is, if it is.
	Unwritable error

	tree       *worktree // nil if unwritable
	checkedOut bool      // some worktree is on the branch
}

// Attach returns a Writer. Where it can, it makes sure that the worktree exists
// and is whole, whatever became of the last run, the cache or the repository's
// address. Hold the lock.
func (b *Buffer) Attach(ctx context.Context) (*Writer, error) {
	if err := b.NeedBase(); err != nil {
		return nil, err
	}
	w := &Writer{Buffer: b, Unwritable: b.unwritable}
	if w.Unwritable == nil {
		w.tree, w.Unwritable = w.openWorktree(ctx)
	}
	if err := w.locateBranch(ctx); err != nil {
		return nil, err
	}
	if w.tree == nil {
		return w, nil
	}
	if err := w.tree.resume(ctx); err != nil {
		return nil, err
	}
	// A new worktree is detached, at a commit of the remote's.
	if !w.checkedOut && slices.Contains([]git.ID{w.Tips.Remote, w.Tips.Base, w.Tips.Local}, w.tree.head) {
		w.updateWorktree(ctx, cmp.Or(w.Tips.Local, w.tree.head))
	}
	return w, nil
}

// locateBranch learns who has the branch checked out.
func (w *Writer) locateBranch(ctx context.Context) (err error) {
	if w.tree != nil && w.Tips.Local != "" && w.tree.repo.AloneOn(branchRef) {
		w.checkedOut = true
		w.tree.onBranch = true
		w.tree.head, err = w.tree.repo.Head(ctx)
		return err
	}
	list, err := w.repo.Worktrees(ctx)
	if err != nil {
		return err
	}
	var ours git.Worktree
	for _, t := range list {
		w.checkedOut = w.checkedOut || t.Branch == branchRef
		switch {
		case same(t.Root, w.Dir):
			ours = t
		case isBuffer(t.Root) && !exists(t.Root): // ours, in a cache that was deleted
		case t.Branch == branchRef:
			w.Elsewhere = t.Root
		}
	}
	switch {
	case w.tree == nil:
	case ours.Branch != "" && ours.Branch != branchRef:
		w.giveUpWorktree(errors.New("it is on " + ours.Branch + ": switch it back to " + Branch))
	case ours.Branch != "" && w.Tips.Local == "":
		w.giveUpWorktree(errors.New(Branch + " was deleted under it: move the folder away"))
	case ours.Branch != "" && w.Elsewhere != "":
		w.tree.head = ours.Head
		return w.tree.repo.UpdateRef(ctx, "HEAD", ours.Head, ours.Head) // detaches it
	default:
		w.tree.head = ours.Head
		w.tree.onBranch = ours.Branch != ""
	}
	return nil
}

func (w *Writer) giveUpWorktree(reason error) {
	w.tree = nil
	w.Unwritable = reason
}

// localTips returns the commits that may hold what the remote lacks.
func (w *Writer) localTips() []git.ID {
	tips := []git.ID{w.Tips.Pending}
	if w.tree != nil && !w.tree.onBranch {
		tips = append(tips, w.tree.head)
	}
	if w.Elsewhere == "" {
		tips = append(tips, w.Tips.Local)
	}
	return tips
}

// HasHeld reports whether commit is in the history of the buffer, here or on
// the remote, or in what the remote has dropped.
func (w *Writer) HasHeld(ctx context.Context, commit git.ID) (bool, error) {
	// If it has been collected, it is in no history.
	if found, err := w.repo.Resolve(ctx, string(commit)); err != nil || found == "" {
		return false, err
	}
	held := slices.Concat(w.localTips(), w.Dropped, []git.ID{w.Tips.Remote})
	outside, err := w.repo.List(ctx, git.Span{Tips: []git.ID{commit}, Not: held, Merges: true, Limit: 1})
	return len(outside) == 0, err
}

// Advance makes tip, which must come from a Plan, the local buffer.
//
// The branch and its worktree move to it. A branch must not move under a
// worktree whose files stay behind, as the next commit there would undo the
// difference. In that case pendingRef holds tip until a later run can move both.
func (w *Writer) Advance(ctx context.Context, tip git.ID) error {
	w.Head = tip
	w.updateWorktree(ctx, tip)
	if !w.checkedOut && w.Tips.Local != tip {
		if err := w.repo.UpdateRef(ctx, branchRef, tip, w.Tips.Local); err != nil {
			return err
		}
		w.Tips.Local = tip
	}
	next := w.Tips
	next.published = cmp.Or(next.Remote, next.published)
	switch {
	case next.Local == tip:
		next.Pending = ""
		next.taken = ""
	case w.Elsewhere != "":
		next.Pending = tip
	default:
		next.Pending = tip
		next.taken = next.Local
	}
	if next == w.Tips {
		return nil
	}
	w.Tips = next
	return w.repo.SetRefs(ctx, map[string]git.ID{pendingRef: next.Pending, takenRef: next.taken, publishedRef: next.published})
}

// Ref returns the name under which Advance has left its commit.
func (w *Writer) Ref() string {
	if w.Tips.Pending != "" {
		return pendingRef
	}
	return Branch
}

// updateWorktree moves the worktree to tip, and the branch with it unless the
// user has that. A failure keeps no note from being shared.
func (w *Writer) updateWorktree(ctx context.Context, tip git.ID) {
	if w.tree == nil {
		return
	}
	takeBranch := !w.checkedOut
	w.checkedOut = true // also after a failure halfway
	if err := w.tree.moveTo(ctx, tip, takeBranch); err != nil {
		w.giveUpWorktree(err)
	} else if w.tree.onBranch {
		w.Tips.Local = tip
	}
}

// Keep saves a commit that the remote has dropped, in a ref that is never pushed.
func (b *Buffer) Keep(ctx context.Context, commit git.ID) error {
	if slices.Contains(b.Dropped, commit) {
		return nil
	}
	b.Dropped = append(b.Dropped, commit)
	return b.repo.SetRefs(ctx, map[string]git.ID{DroppedRef(commit): commit})
}

// Forget deletes the refs that Keep made.
func (w *Writer) Forget(ctx context.Context) error {
	refs := map[string]git.ID{}
	for _, commit := range w.Dropped {
		refs[DroppedRef(commit)] = ""
	}
	w.Dropped = nil
	return w.repo.SetRefs(ctx, refs)
}

// DroppedRef returns the ref in which Keep saves commit.
func DroppedRef(commit git.ID) string { return droppedRefs + string(commit[:12]) }
