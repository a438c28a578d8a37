package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"cc-canary/internal/atomicfile"
)

// A Worktree is a checkout that the repository knows of.
type Worktree struct {
	Root   string
	Head   ID
	Branch string // the full name of its ref; "" if detached
}

// Worktrees lists the repository's worktrees, the main one first.
func (r *Repo) Worktrees(ctx context.Context) ([]Worktree, error) {
	out, err := r.run(ctx, "worktree", "list", "--porcelain")
	var list []Worktree
	for line := range strings.SplitSeq(out, "\n") {
		switch key, value, _ := strings.Cut(line, " "); {
		case key == "worktree":
			list = append(list, Worktree{Root: filepath.Clean(value)})
		case key == "HEAD" && len(list) > 0:
			list[len(list)-1].Head = ID(value)
		case key == "branch" && len(list) > 0:
			list[len(list)-1].Branch = value
		}
	}
	return list, err
}

// MainRoot returns the top folder of the repository's main worktree.
func (r *Repo) MainRoot(ctx context.Context) (string, error) {
	if r.GitDir == r.CommonDir {
		return r.Root, nil
	}
	if filepath.Base(r.CommonDir) == ".git" {
		return filepath.Dir(r.CommonDir), nil
	}
	// A submodule's git folder records its worktree; a bare repository has none.
	root, err := r.line(ctx, "config", "--file", filepath.Join(r.CommonDir, "config"), "--default=.", "core.worktree")
	if !filepath.IsAbs(root) {
		root = filepath.Join(r.CommonDir, root)
	}
	return filepath.Clean(root), err
}

// AddWorktree registers dir, which must not exist, as a worktree detached at
// commit, with no files yet.
func (r *Repo) AddWorktree(ctx context.Context, dir string, commit ID) error {
	_, err := r.run(ctx, "worktree", "add", "--quiet", "--no-checkout", "--detach", dir, string(commit))
	return err
}

// DirOf returns the git folder that the linked worktree at root points to,
// or "" if root is no linked worktree.
func DirOf(root string) string {
	return pointer(filepath.Join(root, ".git"), "gitdir: ")
}

// Registered returns the git folders of the linked worktrees, by top folder.
func (r *Repo) Registered() map[string]string {
	parent := filepath.Join(r.CommonDir, "worktrees")
	dirs, _ := os.ReadDir(parent) // there may be none
	byRoot := map[string]string{}
	for _, d := range dirs {
		if dotGit := pointer(filepath.Join(parent, d.Name(), "gitdir"), ""); dotGit != "" {
			byRoot[filepath.Dir(dotGit)] = filepath.Join(parent, d.Name())
		}
	}
	return byRoot
}

// pointer reads a file that holds one path.
func pointer(file, prefix string) string {
	data, _ := os.ReadFile(file) // an unreadable file points nowhere
	path, ok := strings.CutPrefix(strings.TrimRight(string(data), "\r\n"), prefix)
	if !ok || path == "" {
		return ""
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	return filepath.Clean(path)
}

// Link makes root the worktree of gitDir. It writes the two files that
// gitrepository-layout(5) describes, because "git worktree repair" would also
// rewrite the links of worktrees that are not ours.
func Link(root, gitDir string) error {
	dotGit := filepath.Join(root, ".git")
	if err := atomicfile.Write(filepath.Join(gitDir, "gitdir"), []byte(filepath.ToSlash(dotGit)+"\n"), 0o644); err != nil {
		return err
	}
	return atomicfile.Write(dotGit, []byte("gitdir: "+filepath.ToSlash(gitDir)+"\n"), 0o644)
}

// Populate sets the index to HEAD and writes the files that are missing. It
// overwrites none.
func (r *Repo) Populate(ctx context.Context) error {
	// Where nothing is in the way, this honours a sparse checkout and fetches a
	// partial clone's files in one go.
	_, err := r.do(ctx, call{args: []string{"read-tree", "-m", "-u", "--no-recurse-submodules", "HEAD"}, env: []string{noLargeFiles}})
	if err != nil {
		_, err = r.run(ctx, "read-tree", "HEAD")
	}
	if err != nil {
		return err
	}
	missing, err := r.run(ctx, "ls-files", "-z", "--deleted")
	if err != nil {
		return err
	}
	return r.checkoutIndex(ctx, missing)
}

// Checkout makes the index and the files match entries, whatever they held.
// The entries come from commit.
func (r *Repo) Checkout(ctx context.Context, commit ID, entries []Entry) error {
	if len(entries) == 0 {
		return nil
	}
	if _, err := r.do(ctx, call{args: []string{"update-index", "-z", "--index-info"}, stdin: indexInfo(commit, entries)}); err != nil {
		return err
	}
	var present strings.Builder
	for _, e := range entries {
		file := filepath.Join(r.Root, e.Path)
		if e.ID != "" {
			present.WriteString(e.Path + "\x00")
		} else if info, err := os.Lstat(file); err == nil && !info.IsDir() && r.leadsInside(e.Path) {
			if err := atomicfile.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return r.checkoutIndex(ctx, present.String())
}

// leadsInside reports whether a write to file stays in the worktree: no folder on
// the way to it is a link. os.Root would say so too, at the cost of a larger helper.
func (r *Repo) leadsInside(file string) bool {
	if !filepath.IsLocal(file) {
		return false
	}
	for dir := filepath.Dir(file); dir != "."; dir = filepath.Dir(dir) {
		if info, err := os.Lstat(filepath.Join(r.Root, dir)); err == nil && !info.IsDir() {
			return false
		}
	}
	return true
}

// noLargeFiles spares the downloads of Git LFS, which notes do not need.
const noLargeFiles = "GIT_LFS_SKIP_SMUDGE=1"

func (r *Repo) checkoutIndex(ctx context.Context, paths string) error {
	if paths == "" {
		return nil
	}
	_, err := r.do(ctx, call{
		args:  []string{"checkout-index", "--force", "--index", "-z", "--stdin"},
		env:   []string{noLargeFiles},
		stdin: paths,
	})
	return err
}

// Dirty tells which of paths differ from HEAD, untracked and ignored ones included.
func (r *Repo) Dirty(ctx context.Context, paths []string) (map[string]bool, error) {
	args := []string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored", "--ignore-submodules"}
	if len(paths) <= maxArguments { // with more, all files are looked at
		args = append(args, literal(paths)...)
	}
	out, err := r.run(ctx, args...)
	dirty := map[string]bool{}
	for _, f := range fields(out) {
		dirty[f[min(3, len(f)):]] = true
	}
	return dirty, err
}
