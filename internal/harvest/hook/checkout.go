package hook

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"cc-canary/internal/harvest/settings"
)

// A checkout is one worktree of a repository, found without running git. The zero
// value stands for none.
type checkout struct {
	root      string
	gitDir    string // its own
	commonDir string // the one that all of the repository's worktrees share
}

// sessionCheckout returns the repository that a session began in, wherever its
// shell has gone since: into a submodule, another worktree or out of it. Only a
// session that began in none has that of its shell.
func sessionCheckout(project, cwd string) checkout {
	began := checkoutOf(project)
	return cmp.Or(began.worktreeOf(cwd), began, checkoutOf(cwd))
}

// checkoutOf returns the innermost checkout that holds dir, which need not exist.
func checkoutOf(dir string) checkout {
	if !filepath.IsAbs(dir) {
		return checkout{}
	}
	gitDir := filepath.Join(dir, ".git")
	if !exists(gitDir) {
		return checkoutOf(parent(dir))
	}
	gitDir = follow(gitDir, gitDir)
	return checkout{filepath.Clean(dir), gitDir, follow(filepath.Join(gitDir, "commondir"), gitDir)}
}

// follow returns the path that one of git's files holds, or otherwise if there is
// no such file. See gitrepository-layout(5).
func follow(file, otherwise string) string {
	data, err := os.ReadFile(file)
	if err != nil {
		return otherwise
	}
	return join(filepath.Dir(file), strings.TrimSpace(strings.TrimPrefix(string(data), "gitdir:")))
}

// worktreeOf returns the worktree of c's repository that holds dir, if one does.
func (c checkout) worktreeOf(dir string) checkout {
	for ; filepath.IsAbs(dir); dir = parent(dir) {
		if dir == c.root {
			return c
		}
		if !exists(filepath.Join(dir, ".git")) {
			continue
		}
		other := checkoutOf(dir)
		if sameFile(other.commonDir, c.commonDir) {
			return other
		}
	}
	return checkout{}
}

// paths returns those of the files that are in the repository, by their paths from
// its root. They may be given from the folder cwd, and by globs.
func (c checkout) paths(cwd string, names ...string) []string {
	var paths []string
	for _, name := range names {
		if name == "" || name[0] == '~' {
			continue
		}
		for _, file := range expand(join(c.root, cwd), name) {
			path, err := filepath.Rel(c.worktreeOf(filepath.Dir(file)).root, file)
			if err == nil { // it fails outside the repository, where there is no root
				paths = append(paths, filepath.ToSlash(path))
			}
		}
	}
	return paths
}

// settingsFolder returns the nearest folder from cwd up that has settings, as a
// package of a monorepo may. Those inside a submodule are not the repository's.
func (c checkout) settingsFolder(cwd string) string {
	for dir := filepath.Clean(cwd); len(dir) > len(c.root); dir = parent(dir) {
		if exists(filepath.Join(dir, settings.File)) && checkoutOf(cwd) == c {
			return dir
		}
	}
	return c.root
}

func (c checkout) records() Records { return Records{filepath.Join(c.commonDir, "session-harvest")} }

// expand returns the file that a name stands for in dir, or the first that match a glob.
func expand(dir, name string) []string {
	const most = 256
	files := []string{join(dir, name)}
	if strings.Contains(name, "*") {
		files, _ = filepath.Glob(files[0]) // a bad pattern names no file
	}
	return files[:min(len(files), most)]
}

func join(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// parent returns the folder above dir, or "" at the top.
func parent(dir string) string {
	if filepath.Dir(dir) == dir {
		return ""
	}
	return filepath.Dir(dir)
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

func sameFile(a, b string) bool {
	infoA, _ := os.Stat(a)
	infoB, _ := os.Stat(b)
	return os.SameFile(infoA, infoB)
}
