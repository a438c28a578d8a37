package git

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cc-canary/internal/atomicfile"
)

// Worktrees lists the top folders of the repository's worktrees that are on the
// branch named by ref, or of all if it is "". A folder may be gone.
func (g *Batch) Worktrees(ref string) []string {
	var roots []string
	for _, record := range records(g.run("worktree", "list", "--porcelain"), "\n\n") {
		attributes := lines(record)
		if ref == "" || slices.Contains(attributes, "branch "+ref) {
			roots = append(roots, filepath.Clean(strings.TrimPrefix(attributes[0], "worktree ")))
		}
	}
	return roots
}

// At returns the worktree at root, which may be of another repository, or nil if
// git knows none there.
func (g *Batch) At(root string) *Repo {
	tree, _ := Open(g.ctx, root, g.env)
	return tree
}

// Link makes Root the worktree of GitDir. It writes the two files that
// gitrepository-layout(5) describes, because "git worktree repair" would also
// rewrite the links of worktrees that are not ours.
func (r *Repo) Link() error {
	dotGit := filepath.Join(r.Root, ".git")
	err := writeLine(filepath.Join(r.GitDir, "gitdir"), dotGit)
	if err != nil {
		return err
	}
	return writeLine(dotGit, "gitdir: "+r.GitDir)
}

func writeLine(file, line string) error {
	return atomicfile.WriteUnsynced(file, []byte(filepath.ToSlash(line)+"\n"), 0o644)
}

// NewWorktree checks out the branch named by ref in the folder root, with gitDir
// as its git folder, and overwrites no file there. The files of gitDir are written
// here, as "git worktree add" needs an empty folder and a writable .git/worktrees.
// Root becomes a worktree last, so after a kill it is whole or is none.
func (g *Batch) NewWorktree(root, gitDir, ref string) error {
	tree := g.Linked(root, gitDir).Batch(g.ctx)
	commonDir, err := filepath.Rel(gitDir, g.CommonDir) // so that the repository can move
	tree.Check(errors.Join(err,
		os.RemoveAll(gitDir),
		os.MkdirAll(filepath.Join(gitDir, "reftable"), 0o777), // where HEAD is, if refs are stored so
		writeLine(filepath.Join(gitDir, "commondir"), commonDir),
		writeLine(filepath.Join(gitDir, "HEAD"), "ref: "+ref)))
	if g.Config.Bool("core.sparsecheckout") {
		patterns, _ := os.ReadFile(filepath.Join(g.GitDir, "info", "sparse-checkout")) // without any, nothing is checked out
		tree.Check(atomicfile.WriteUnsynced(filepath.Join(gitDir, "info", "sparse-checkout"), patterns, 0o644))
		tree.Check(writeLine(filepath.Join(gitDir, "config.worktree"), "[core]\n\tsparseCheckout = true"))
	}
	tree.env = slices.Concat(tree.env, []string{"GIT_DIR=" + gitDir, "GIT_WORK_TREE=" + root, noLargeFiles})
	tree.run("symbolic-ref", "HEAD", ref)
	// This honours a sparse checkout and fetches a partial clone's files in one
	// go, but gives up if a file is in the way.
	_, err = tree.try(tree.ctx, call{args: []string{"read-tree", "-m", "-u", "--no-recurse-submodules", "HEAD"}})
	if err != nil {
		tree.run("read-tree", "HEAD")
		_, _ = tree.try(tree.ctx, call{args: []string{"checkout-index", "--all", "--index", "--quiet"}}) // it fails for those in the way, and writes the rest
	}
	if tree.Err() != nil {
		return tree.Err()
	}
	return tree.Link()
}

// Switch moves a branch to commit, and the worktree at root with it. Uncommitted work
// stays as it is: where a file with any would change, git refuses and does nothing.
func (g *Batch) Switch(root, branch string, commit ID) error {
	_, err := g.Linked(root, "").try(g.ctx, call{
		config: []string{noHooks},
		args:   []string{"switch", "--quiet", "--no-overwrite-ignore", "--no-recurse-submodules", "--no-track", "--force-create", branch, string(commit)},
		env:    []string{noLargeFiles},
	})
	return err
}

const (
	noHooks      = "core.hooksPath=/dev/null" // a post-checkout hook may install or build
	noLargeFiles = "GIT_LFS_SKIP_SMUDGE=1"    // notes need none of Git LFS's downloads
)
