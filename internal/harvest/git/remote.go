package git

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// ErrNoSuchBranch is Fetch's error when the remote lacks a branch.
var ErrNoSuchBranch = errors.New("the remote has no such branch")

// Fetch updates the remote-tracking refs of the given branches and no others.
// A name that ends in * may match nothing, and drops the refs of branches that
// the remote has deleted. With deepen, a shallow clone gains that many commits.
// If changed is false, no ref has moved.
func (r *Repo) Fetch(ctx context.Context, remote string, deepen int, branches ...string) (changed bool, err error) {
	args := []string{"fetch", "--prune", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc"}
	if deepen > 0 {
		args = append(args, "--deepen="+strconv.Itoa(deepen))
	}
	args = append(args, "--", remote)
	for _, b := range branches {
		args = append(args, "+refs/heads/"+b+":refs/remotes/"+remote+"/"+b)
	}
	var report bytes.Buffer // git says nothing when there is nothing new
	_, err = r.do(ctx, call{config: []string{"fetch.pruneTags=false", "remote." + remote + ".pruneTags=false"}, args: args, stderr: &report})
	if err != nil && strings.Contains(report.String(), "couldn't find remote ref") {
		err = ErrNoSuchBranch
	}
	return err != nil || report.Len() > 0, err
}

// anchors returns the settings by which another worktree finds the remotes
// whose address is a path from this one, such as ../app.git.
func (r *Repo) anchors() []string {
	var settings []string
	for _, remote := range r.Config.Remotes() {
		for _, key := range []string{".url", ".pushurl"} {
			url := r.Config["remote."+remote+key]
			if url == "" || filepath.IsAbs(url) || strings.Contains(url, ":") {
				continue
			}
			// Not joined, which would take ".." before a symlink is followed.
			full := filepath.ToSlash(r.Root) + "/" + url
			// Git ends a setting's name at the first "=".
			if _, err := os.Stat(full); err == nil && !strings.Contains(full, "=") {
				settings = append(settings, "url."+full+".insteadOf="+url)
			}
		}
	}
	return settings
}

// Push moves the remote's branch forward to commit. It never forces.
func (r *Repo) Push(ctx context.Context, remote string, commit ID, branch string) error {
	_, err := r.do(ctx, call{
		config: []string{"advice.pushUpdateRejected=false"},
		args:   []string{"push", "--quiet", "--no-follow-tags", "--recurse-submodules=no", "--", remote, string(commit) + ":refs/heads/" + branch},
	})
	return err
}

// DefaultBranch asks the remote which branch it checks out; "" if it has none.
func (r *Repo) DefaultBranch(ctx context.Context, remote string) (string, error) {
	out, err := r.run(ctx, "ls-remote", "--symref", "--", remote, "HEAD")
	if rest, ok := strings.CutPrefix(out, "ref: refs/heads/"); ok {
		branch, _, _ := strings.Cut(rest, "\t")
		return branch, err
	}
	return "", err
}
