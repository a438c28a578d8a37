package git

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// KeepStash returns a function that puts back the entries which have left the
// stash since. All worktrees share one, so where a hook's "git stash" finds
// nothing to save, its "git stash pop" takes the user's last entry.
func (r *Repo) KeepStash(ctx context.Context) (restore func() error, err error) {
	ctx = context.WithoutCancel(ctx)
	before, err := r.stash(ctx)
	return func() error {
		if len(before) == 0 {
			return nil
		}
		after, err := r.stash(ctx)
		for _, entry := range slices.Backward(before) {
			if !slices.Contains(after, entry) {
				commit, message, _ := strings.Cut(strings.TrimSuffix(entry, "\n"), " ")
				_, failure := r.run(ctx, "stash", "store", "-m", message, commit)
				err = errors.Join(err, failure)
			}
		}
		return err
	}, err
}

// stash returns a line for each entry, newest first: its commit and its message.
func (r *Repo) stash(ctx context.Context) ([]string, error) {
	out, err := r.run(ctx, "stash", "list", "--no-show-signature", "--format=%H %gs")
	return slices.Collect(strings.Lines(out)), err
}
