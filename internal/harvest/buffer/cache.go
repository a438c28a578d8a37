package buffer

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"cc-canary/internal/harvest/git"
)

// RepoID names the buffer of the repository whose main worktree is at root.
func RepoID(root string) string {
	name := regexp.MustCompile(`[^A-Za-z0-9.-]+`).ReplaceAllString(filepath.Base(root), "_")
	sum := sha256.Sum256([]byte(root))
	return fmt.Sprintf("%s-%x", name, sum[:4])
}

// CacheDir returns the cache folder, given XDG_CACHE_HOME and the home folder.
func CacheDir(xdg, home string) (string, error) {
	switch {
	case filepath.IsAbs(xdg):
		return xdg, nil
	case filepath.IsAbs(home):
		return filepath.Join(home, ".cache"), nil
	}
	return "", errors.New("there is no home folder: set HOME, or XDG_CACHE_HOME to an absolute path")
}

// probe returns an error if the worktree's folder can't be made, or git's record
// of it can't be written. A sandbox may allow one and not the other.
func (b *Buffer) probe() error {
	if err := makeFolder(b.Dir); err != nil {
		return err
	}
	records := filepath.Join(b.repo.CommonDir, "worktrees")
	if gitDir := git.DirOf(b.Dir); b.owns(gitDir) {
		records = gitDir
	}
	file := filepath.Join(records, fmt.Sprintf(".session-harvest-%d", os.Getpid()))
	if err := errors.Join(os.MkdirAll(records, 0o777), os.WriteFile(file, nil, 0o600)); err != nil {
		return fmt.Errorf("%s is not writable", records)
	}
	_ = os.Remove(file) // git ignores it, and prunes it
	return nil
}

// makeFolder is os.MkdirAll that also makes the target of a symlink on the way,
// as a cache that is a link may have been deleted like any other.
func makeFolder(dir string) error {
	const maxLinks = 10 // they may form a loop
	for range maxLinks {
		nearest := dir
		for !exists(nearest) && nearest != filepath.Dir(nearest) {
			nearest = filepath.Dir(nearest)
		}
		target, notLink := os.Readlink(nearest)
		if _, err := os.Stat(nearest); notLink != nil || !errors.Is(err, fs.ErrNotExist) {
			break
		}
		if !filepath.IsAbs(target) {
			parent, err := filepath.EvalSymlinks(filepath.Dir(nearest))
			if err != nil {
				return err
			}
			target = filepath.Join(parent, target)
		}
		dir = filepath.Join(target, strings.TrimPrefix(dir, nearest))
	}
	return os.MkdirAll(dir, 0o777)
}
