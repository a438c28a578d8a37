package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Starting git costs more than most of what it is asked. These answers are
// read from the files of gitrepository-layout(5) where those leave no doubt.

// Head returns the commit that the worktree is at, or "" before the first.
func (r *Repo) Head(ctx context.Context) (ID, error) {
	value := readLine(filepath.Join(r.GitDir, "HEAD"))
	if ref, ok := strings.CutPrefix(value, "ref: "); ok {
		value = readLine(filepath.Join(r.CommonDir, ref)) // a file overrides a packed ref
	}
	if len(value) >= 40 && strings.Trim(value, "0123456789abcdef") == "" {
		return ID(value), nil
	}
	return r.Resolve(ctx, "HEAD")
}

// AloneOn reports whether this worktree, and no other, is known to be on the
// branch named by ref. If not, Worktrees tells how things stand.
func (r *Repo) AloneOn(ref string) bool {
	on := func(gitDir string) bool { return readLine(filepath.Join(gitDir, "HEAD")) == "ref: "+ref }
	count := 0
	if on(r.CommonDir) {
		count++
	}
	for _, gitDir := range r.Registered() {
		if on(gitDir) {
			count++
		}
	}
	return count == 1 && on(r.GitDir)
}

func readLine(file string) string {
	data, _ := os.ReadFile(file) // then git is asked
	return strings.TrimSpace(string(data))
}
