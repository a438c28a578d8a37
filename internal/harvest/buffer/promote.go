package buffer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"cc-canary/internal/harvest/git"
)

// Promote makes a branch with one commit on the base, holding what tip has
// changed in the notes' areas, and the edits in extra. It returns the branch,
// whose name starts with name, or "" if nothing is waiting. No worktree is
// touched, and asking twice gives the same branch.
func (w *Writer) Promote(ctx context.Context, tip git.ID, extra map[string]Edit, name, message string) (string, error) {
	changes, err := w.Unmerged(ctx, tip)
	if err != nil {
		return "", err
	}
	changes = slices.DeleteFunc(changes, func(c git.Change) bool {
		return !slices.ContainsFunc(w.opts.Areas, func(area string) bool { return strings.HasPrefix(c.New.Path+"/", area+"/") })
	})
	entries, err := w.apply(ctx, changes, w.Tips.Base)
	if err != nil || len(entries) == 0 {
		return "", err
	}
	more, err := w.store(ctx, extra)
	if err != nil {
		return "", err
	}
	commit, err := w.commitOn(ctx, w.Tips.Base, append(entries, more...), message, w.Tips.Base)
	if err != nil {
		return "", err
	}
	return w.branchFor(ctx, commit, name)
}

// branchFor returns the first of name, name-2, name-3... that has commit's
// files, or else that is free, and is then made.
func (w *Writer) branchFor(ctx context.Context, commit git.ID, name string) (string, error) {
	refs, err := w.repo.Refs(ctx, "refs/heads/"+name+"*", tracking(w.Remote, name+"*"))
	if err != nil {
		return "", err
	}
	branch := name
	for n := 2; ; n++ {
		if old := refs["refs/heads/"+branch].ID; old != "" {
			if changes, err := w.repo.Changes(ctx, old, commit); err != nil || len(changes) == 0 {
				return branch, err
			}
		} else if refs[tracking(w.Remote, branch)].ID == "" {
			return branch, w.repo.UpdateRef(ctx, "refs/heads/"+branch, commit, "")
		}
		branch = fmt.Sprintf("%s-%d", name, n)
	}
}
