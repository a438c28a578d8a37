package buffer

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"cc-canary/internal/atomicfile"
	"cc-canary/internal/harvest/git"
)

const (
	worktreesFolder = "buffer-worktree"
	siblingState    = ".harvest-state" // other tools' bookmarks
)

// repoID names the buffer of the repository whose main worktree is at root.
func repoID(root string) string {
	name := regexp.MustCompile(`[^A-Za-z0-9.-]+`).ReplaceAllString(filepath.Base(root), "_")
	sum := sha256.Sum256([]byte(root))
	return fmt.Sprintf("%s-%x", name, sum[:4])
}

// worktreeDir returns where every tool expects the buffer of the repository at mainRoot.
func worktreeDir(cache, home, mainRoot string) (string, error) {
	if !filepath.IsAbs(cache) {
		cache = filepath.Join(home, ".cache")
	}
	if !filepath.IsAbs(cache) {
		return "", errors.New("there is no home folder: set HOME, or XDG_CACHE_HOME to an absolute path")
	}
	root, err := filepath.EvalSymlinks(mainRoot)
	return filepath.Join(cache, "vibecorp", worktreesFolder, repoID(filepath.ToSlash(root))), err
}

// A Worktree is the buffer, checked out in the cache for other tools and for the user.
type Worktree struct {
	Dir string
	// Elsewhere is a worktree of the user's that has the branch checked out. The
	// branch is then not ours to move, nor are its commits ours to push.
	Elsewhere string
	Behind    error // why it is left as it is, if it is
	// Lost says that it had to be made anew, and that nobody had edited the branch in it.
	Lost     bool
	SetAside string // where the files of a worktree of some other repository went

	onBranch bool
	former   string // its folder before the cache or the repository moved, if git knows one
}

// gitDir returns the git folder of the worktree at root, which git names after
// it, as far as the name of a ref allows.
func (b *Buffer) gitDir(root string) string {
	name := regexp.MustCompile(`\.+`).ReplaceAllString(filepath.Base(root), ".")
	return filepath.Join(b.Git.CommonDir, "worktrees", regexp.MustCompile(`^\.`).ReplaceAllString(name, "-"))
}

// open returns the worktree at root, or nil unless it is one of our repository.
func (b *Buffer) open(root string) *git.Repo {
	if !exists(filepath.Join(root, ".git")) {
		return nil
	}
	tree := b.Git.At(root)
	if tree == nil || !same(tree.CommonDir, b.Git.CommonDir) {
		return nil
	}
	return tree
}

// locateBranch learns who has the branch checked out.
func (b *Buffer) locateBranch() {
	w := &b.Worktree
	for _, root := range b.Git.Worktrees(branchRef) {
		switch {
		case same(root, w.Dir): // not by name, which has many spellings on macOS and Windows
			w.onBranch = exists(filepath.Join(root, ".git"))
		case filepath.Base(filepath.Dir(root)) == worktreesFolder && b.open(root) == nil:
			w.former = root
		default:
			w.Elsewhere = root
		}
	}
}

// Attach makes sure that the worktree exists where it can, whatever became of the
// cache or the repository's address. Hold the lock.
func (b *Buffer) Attach() {
	w := &b.Worktree
	b.Git.Check(b.NeedBase())
	if b.Git.Err() != nil || w.Behind != nil || w.Elsewhere != "" {
		return
	}
	if !w.onBranch {
		w.Behind = b.repairWorktree()
	}
	if w.Behind == nil {
		b.Git.Check(b.recoverJournal())
	}
}

func (b *Buffer) repairWorktree() error {
	w := &b.Worktree
	dir, err := filepath.EvalSymlinks(w.Dir) // git records physical paths
	if err != nil {
		return err
	}
	tree := b.open(dir)
	if tree != nil {
		head := tree.Batch(b.Git.Context()).Head()
		if head == "" || !slices.Contains(append(b.seen(), b.Tips.Local, b.Tips.Pending, b.Tips.Remote, b.Tips.Base), head) {
			return errors.New("it is not on " + Branch + ": switch it back")
		}
		return tree.Link() // the cache may have moved
	}
	err = errors.Join(w.setAside(), b.adoptFormer())
	if err == nil && b.Tips.Local == "" {
		start := b.Tips.Shared()
		b.Git.Check(b.addUnder(seenRefs, start))
		b.Git.Check(b.setRefs(map[string]git.ID{branchRef: start}))
		b.Tips.Local = start
	}
	if err == nil {
		w.Lost = !b.Git.Edited(branchRef)
		err = b.Git.NewWorktree(dir, b.gitDir(dir), branchRef)
	}
	w.onBranch = err == nil
	return err
}

// setAside empties the folder if it is a worktree that its repository has
// forgotten, as after a fresh clone to the same place. Its files may hold unsaved
// work, and would pass for edits if they stayed.
func (w *Worktree) setAside() (err error) {
	if !exists(filepath.Join(w.Dir, ".git")) {
		return nil
	}
	w.SetAside, err = os.MkdirTemp(filepath.Dir(w.Dir), filepath.Base(w.Dir)+".old-")
	if err != nil {
		return err
	}
	err = moveFiles(w.Dir, w.SetAside, siblingState)
	if err != nil {
		return err
	}
	return atomicfile.Rename(filepath.Join(w.Dir, ".git"), filepath.Join(w.SetAside, ".git"))
}

// adoptFormer has git forget the former worktree, and takes its files if the
// repository has moved away from it. Pruning would also forget the user's
// worktrees on a drive that is away.
func (b *Buffer) adoptFormer() error {
	former := b.Worktree.former
	if former == "" {
		return nil
	}
	// After a copy of the repository, it is still the original's.
	if exists(filepath.Join(former, ".git")) && b.Git.At(former) == nil {
		err := moveFiles(former, b.Worktree.Dir, "")
		if err != nil {
			return err
		}
	}
	return os.RemoveAll(b.gitDir(former))
}

// moveFiles moves a worktree's files, but for its lock, its link to git, and one more.
func moveFiles(from, to, stays string) error {
	entries, err := os.ReadDir(from)
	for _, e := range entries {
		target := filepath.Join(to, e.Name())
		if !slices.Contains([]string{lockName, ".git", stays}, e.Name()) && !exists(target) {
			err = errors.Join(err, atomicfile.Rename(filepath.Join(from, e.Name()), target))
		}
	}
	return err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func same(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(x, y)
}
