package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// A Scratch is a temporary checkout that shares the repository's objects, refs
// and settings. It is not listed in .git/worktrees, which may be read-only. Its
// commands are a batch of their own.
type Scratch struct {
	*Batch
	maker  *Repo
	branch string // the full name of its ref
}

const scratchPrefix = "harvest-hooks-"

// NewScratch checks commit out in the temporary folder, and removes what a
// killed process left of an earlier Scratch with the same home. Its git folder
// is in home, which should be in the repository's own, so that settings under
// includeIf "gitdir:" apply. It is on a branch, for the hooks that ask which,
// and that ref is overwritten.
func (g *Batch) NewScratch(home, branch string, commit ID) (*Scratch, error) {
	// Tools compare paths with git's, which are physical, and macOS has its
	// temporary folder behind a symlink.
	temp, err := filepath.EvalSymlinks(os.TempDir())
	if err != nil {
		return nil, err
	}
	leftovers, _ := os.ReadDir(home) // as a rule there are none
	for _, e := range leftovers {
		if strings.HasPrefix(e.Name(), scratchPrefix) {
			_ = os.RemoveAll(filepath.Join(temp, e.Name()))
			_ = os.RemoveAll(filepath.Join(home, e.Name()))
		}
	}
	root, err := os.MkdirTemp(temp, scratchPrefix)
	if err != nil {
		return nil, err
	}
	s := &Scratch{g.Linked(root, filepath.Join(home, filepath.Base(root))).Batch(g.ctx), g.Repo, branch}
	s.Check(g.SetRefs(map[string]ID{branch: commit}))
	s.Check(g.NewWorktree(s.Root, s.GitDir, branch))
	return s, nil
}

// Stage makes the files at paths what they are in source, in the index and on
// disk, even outside a sparse checkout.
func (s *Scratch) Stage(source ID, paths []string) {
	if len(paths) > 0 {
		args := []string{"restore", "--staged", "--worktree", "--ignore-skip-worktree-bits", "--no-recurse-submodules", "--source=" + string(source)}
		s.do(call{config: []string{noHooks}, args: append(args, literal(paths)...)})
	}
}

// Staged returns the tree that the index holds.
func (s *Scratch) Staged() ID { return oneID(s.run("write-tree")) }

// StageEdits stages the files at paths, and reports whether it found any edited.
func (s *Scratch) StageEdits(paths []string) bool {
	out, err := s.try(s.ctx, call{args: append([]string{"add", "--update", "--verbose"}, literal(paths)...)})
	return err == nil && out != ""
}

// CommitStaged commits what is staged. No hook runs.
func (s *Scratch) CommitStaged(message string, by Signature) {
	s.Check(s.SetRefs(map[string]ID{s.branch: s.Commit(s.Staged(), message, by, ID(s.branch))}))
}

// Remove deletes the checkout and its branch, even after a failure. What stays,
// the next Scratch clears.
func (s *Scratch) Remove() {
	_ = s.maker.Batch(context.WithoutCancel(s.ctx)).SetRefs(map[string]ID{s.branch: ""})
	_ = os.RemoveAll(s.Root)
	_ = os.RemoveAll(s.GitDir)
}
