package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// A Scratch is a temporary checkout that shares the repository's objects, refs
// and settings. It is not listed in .git/worktrees, which may be read-only.
type Scratch struct {
	*Repo
	branch string // the full name of its ref
	head   ID
}

// NewScratch checks commit out in the temporary folder, and removes what a
// killed process left of an earlier Scratch with the same home. Its git folder
// is in home, which should be in the repository's own, so that settings under
// includeIf "gitdir:" apply. It is on a branch, for the hooks that ask which,
// and that ref is overwritten.
func (r *Repo) NewScratch(ctx context.Context, home, branch string, commit ID) (*Scratch, error) {
	leftovers, _ := os.ReadDir(home) // as a rule there are none
	for _, e := range leftovers {
		removeScratch(filepath.Join(home, e.Name()))
	}
	root, err := os.MkdirTemp("", scratchPrefix)
	if err != nil {
		return nil, err
	}
	// Tools compare paths with git's, which are physical, and macOS has its
	// temporary folder behind a symlink.
	root, err = filepath.EvalSymlinks(root)
	if err != nil {
		return nil, err
	}
	s := &Scratch{Repo: r.Linked(root, filepath.Join(home, filepath.Base(root))), branch: branch}
	if err := s.create(ctx, r, commit); err != nil {
		s.Remove(ctx)
		return nil, err
	}
	return s, nil
}

const scratchPrefix = "harvest-hooks-"

// create writes the files that gitrepository-layout(5) asks of a linked worktree.
func (s *Scratch) create(ctx context.Context, from *Repo, commit ID) error {
	err := errors.Join(
		Link(s.Root, s.GitDir),
		os.Mkdir(filepath.Join(s.GitDir, "info"), 0o700),
		os.Mkdir(filepath.Join(s.GitDir, "reftable"), 0o700), // where HEAD is, if refs are stored so
		os.WriteFile(filepath.Join(s.GitDir, "commondir"), []byte(filepath.ToSlash(s.CommonDir)+"\n"), 0o600),
		os.WriteFile(filepath.Join(s.GitDir, "HEAD"), []byte(commit+"\n"), 0o600))
	if err != nil {
		return err
	}
	if from.Config.Bool("core.sparsecheckout") {
		patterns, _ := os.ReadFile(filepath.Join(from.GitDir, "info", "sparse-checkout")) // without any, nothing is checked out
		settings := "[core]\n\tsparseCheckout = true\n"
		err := errors.Join(
			os.WriteFile(filepath.Join(s.GitDir, "info", "sparse-checkout"), patterns, 0o600),
			os.WriteFile(filepath.Join(s.GitDir, "config.worktree"), []byte(settings), 0o600))
		if err != nil {
			return err
		}
	}
	if err := s.moveHead(ctx, commit); err != nil {
		return err
	}
	if err := s.SetHead(ctx, s.branch); err != nil {
		return err
	}
	return s.Populate(ctx)
}

func (s *Scratch) moveHead(ctx context.Context, commit ID) error {
	s.head = commit
	return s.SetRefs(ctx, map[string]ID{s.branch: commit})
}

// Staged returns the tree that the index holds.
func (s *Scratch) Staged(ctx context.Context) (ID, error) {
	out, err := s.line(ctx, "write-tree")
	return ID(out), err
}

// StageEdits stages the files at paths, and reports whether it found any edited.
func (s *Scratch) StageEdits(ctx context.Context, paths []string) bool {
	out, err := s.run(ctx, append([]string{"add", "--update", "--verbose"}, literal(paths)...)...)
	return err == nil && out != ""
}

// Commit commits what is staged. No hook runs.
func (s *Scratch) Commit(ctx context.Context, message string, by Signature) error {
	tree, err := s.Staged(ctx)
	if err != nil {
		return err
	}
	by.Sign = false // the commit is thrown away
	commit, err := s.CommitTree(ctx, tree, message, by, s.head)
	if err != nil {
		return err
	}
	return s.moveHead(ctx, commit)
}

// Remove deletes the checkout and its branch.
func (s *Scratch) Remove(ctx context.Context) {
	// If it stays, the next Scratch takes it over.
	_ = s.SetRefs(context.WithoutCancel(ctx), map[string]ID{s.branch: ""})
	removeScratch(s.GitDir)
}

// removeScratch ignores failures, which only leave temporary files.
func removeScratch(gitDir string) {
	root := filepath.Dir(pointer(filepath.Join(gitDir, "gitdir"), ""))
	if name := filepath.Base(root); strings.HasPrefix(name, scratchPrefix) && name == filepath.Base(gitDir) {
		_ = os.RemoveAll(root)
	}
	_ = os.RemoveAll(gitDir)
}
