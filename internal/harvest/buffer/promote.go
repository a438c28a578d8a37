package buffer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"cc-canary/internal/harvest/git"
)

// Promote makes a branch with one commit on the base, holding what the buffer
// has changed in the notes' areas. It returns the branch, whose name starts
// with name, or "" if nothing is waiting. No worktree is touched, and asking
// twice gives the same branch.
func (w *Worktree) Promote(ctx context.Context, name, message string) (string, error) {
	tip, err := w.Plan(ctx, true)
	if err != nil {
		return "", err
	}
	fork, err := w.fork(ctx, tip, w.Tips.Base)
	if err != nil {
		return "", err
	}
	entries, err := w.carry(ctx, fork, tip, w.Tips.Base, func(path string) bool {
		return slices.ContainsFunc(w.opts.Areas, func(area string) bool { return strings.HasPrefix(path+"/", area+"/") })
	})
	if err != nil || len(entries) == 0 {
		return "", err
	}
	commit, err := w.commitOn(ctx, w.Tips.Base, entries, message, w.Tips.Base)
	if err != nil {
		return "", err
	}
	refs, err := w.repo.Refs(ctx, "refs/heads/"+name+"*", w.tracking(name+"*"))
	if err != nil {
		return "", err
	}
	for n, branch := 2, name; ; n, branch = n+1, fmt.Sprintf("%s-%d", name, n) {
		if old := refs["refs/heads/"+branch].ID; old != "" {
			if changes, err := w.repo.Changes(ctx, old, commit); err != nil || len(changes) == 0 {
				return branch, err
			}
		} else if refs[w.tracking(branch)].ID == "" {
			return branch, w.repo.UpdateRef(ctx, "refs/heads/"+branch, commit, git.ID(""))
		}
	}
}
