// Package buffer keeps the knowledge/buffer branch and its worktree: it
// locates, locks, syncs, commits and pushes them. It shares both with other
// tools, whose uncommitted work it leaves intact, and it never writes to any
// other worktree.
//
// It knows files and commits, not notes: how two edits of one file combine is
// the caller's to say.
package buffer

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"cc-canary/internal/harvest/git"
)

const (
	// Branch is where notes wait for the base.
	Branch = "knowledge/buffer"
	// SubjectPrefix starts the subject of every commit made for the buffer.
	SubjectPrefix = "chore(knowledge)"

	branchRef    = "refs/heads/" + Branch
	siblingState = ".harvest-state"
)

// Options say where a buffer is and how it behaves.
type Options struct {
	Cache    string   // the user's cache folder
	StateDir string   // a folder for what must outlive the cache
	MainRoot string   // the repository's main worktree
	Base     string   // the base branch; found out if empty
	Areas    []string // the folders and files that hold notes
	// Merge applies to target what side changed since ancestor. It can't fail,
	// and applying a change twice must be the same as applying it once.
	Merge func(ancestor, side, target string) string
}

// A Buffer is the buffer of one repository.
type Buffer struct {
	Dir    string // the worktree
	Remote string // "" without one
	Base   string
	Tips   Tips
	User   git.Identity

	opts Options
	repo *git.Repo // the user's worktree, which is only read
	tree *git.Repo // the buffer's, once attached
	// guessed is set when nothing but the current branch suggested the base.
	guessed bool
}

// Tips are the commits that the branches were at when last read; "" for a
// branch that does not exist.
type Tips struct {
	Base      git.ID // the remote's base, else the local one
	LocalBase git.ID
	Remote    git.ID // the remote's buffer
	Local     git.ID
}

// Open returns the buffer of repo. It changes nothing, and leaves Tips to
// Refresh, which a writer must call once it holds the lock.
func Open(repo *git.Repo, opts Options) (*Buffer, error) {
	root, err := filepath.EvalSymlinks(opts.MainRoot)
	if err != nil {
		return nil, err
	}
	b := &Buffer{
		Dir:  filepath.Join(opts.Cache, "vibecorp", "buffer-worktree", RepoID(filepath.ToSlash(root))),
		Base: opts.Base, User: repo.User(), opts: opts, repo: repo,
	}
	if remotes := repo.Config.Remotes(); slices.Contains(remotes, "origin") {
		b.Remote = "origin"
	} else if preferred := repo.Config["remote.pushdefault"]; slices.Contains(remotes, preferred) {
		b.Remote = preferred
	} else if len(remotes) > 0 {
		b.Remote = remotes[0]
	}
	if b.Base != "" && (!git.ValidBranch(b.Base) || b.Base == Branch) {
		return nil, fmt.Errorf("%q can't be the base branch", b.Base)
	}
	return b, nil
}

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
