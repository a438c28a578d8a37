package git

import (
	"context"
	"errors"
	"strconv"
	"strings"
)

// ErrNoSuchBranch is Fetch's error when the remote lacks a branch.
var ErrNoSuchBranch = errors.New("the remote has no such branch")

// refspec returns the rule by which a remote's branch is fetched.
func refspec(remote, branch string) string {
	return "+refs/heads/" + branch + ":" + Tracking(remote, branch)
}

// Tracking returns the ref that follows a remote's branch.
func Tracking(remote, branch string) string { return "refs/remotes/" + remote + "/" + branch }

// fetchArgs starts a fetch that does nothing on the side.
func fetchArgs(mode string) []string {
	return []string{"fetch", mode, "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc"}
}

// Fetch updates the remote-tracking refs of the given branches and no others.
// A name that ends in * may match nothing, and drops the refs of branches that
// the remote has deleted. With deepen, a shallow clone gains that many commits.
// If changed is false, no ref has moved.
func (r *Repo) Fetch(ctx context.Context, remote string, deepen int, branches ...string) (changed bool, err error) {
	args := fetchArgs("--prune")
	if deepen > 0 {
		args = append(args, "--deepen="+strconv.Itoa(deepen))
	}
	args = append(args, "--", remote)
	for _, branch := range branches {
		args = append(args, refspec(remote, branch))
	}
	_, report, err := r.exec(ctx, call{config: []string{"fetch.pruneTags=false", "remote." + remote + ".pruneTags=false"}, args: args})
	switch {
	case err == nil:
		return report != "", nil // git says nothing when there is nothing new
	case strings.Contains(report, "couldn't find remote ref"):
		return true, ErrNoSuchBranch
	}
	return true, &failure{"fetch", report, err}
}

// Stored returns those of the commits that the remote stores, whether or not a
// branch still holds them, and perhaps some of their ancestors. It needs git 2.32
// at both ends, and returns none without.
func (r *Repo) Stored(ctx context.Context, remote string, commits []ID) []ID {
	if len(commits) == 0 {
		return nil
	}
	args := fetchArgs("--negotiate-only")
	for _, commit := range commits {
		args = append(args, "--negotiation-tip="+string(commit))
	}
	out, _ := r.try(ctx, call{args: append(args, "--", remote)})
	return ids(out)
}

// Push moves the remote's branch from old to next, and runs no hook. An empty old
// stands for a branch that is not there. The caller sees to it that next descends from old.
//
// It fails unless the branch is still at old. A plain push would also succeed
// if someone had just cut commits off the branch, and would put them back.
func (r *Repo) Push(ctx context.Context, remote, branch string, old, next ID) error {
	_, err := r.try(ctx, call{
		config: []string{
			"advice.pushUpdateRejected=false", "push.useForceIfIncludes=false",
			// A clone of a single branch would otherwise keep no trace of the push.
			"remote." + remote + ".fetch=" + refspec(remote, branch),
		},
		args: []string{
			"push", "--quiet", "--no-verify", "--no-follow-tags", "--recurse-submodules=no",
			"--force-with-lease=refs/heads/" + branch + ":" + string(old), "--", remote, string(next) + ":refs/heads/" + branch,
		},
	})
	return err
}

// PushURL returns the address that a push to remote goes to.
func (g *Batch) PushURL(remote string) string {
	return strings.TrimSuffix(g.run("remote", "get-url", "--push", "--", remote), "\n")
}

// DefaultBranch asks the remote which branch it checks out; "" if it has none.
func (r *Repo) DefaultBranch(ctx context.Context, remote string) (string, error) {
	out, err := r.try(ctx, call{args: []string{"ls-remote", "--symref", "--", remote, "HEAD"}})
	_, rest, _ := strings.Cut(out, "ref: refs/heads/")
	branch, _, _ := strings.Cut(rest, "\t")
	return branch, err
}
