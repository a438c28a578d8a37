package hook

import (
	"iter"
	"os"
	"path/filepath"
	"strings"

	"cc-canary/internal/harvest/settings"
)

// A repository is one of its checkouts, found without running git.
type repository struct {
	root      string
	gitDir    string // the checkout's own
	commonDir string // the one that all of its worktrees share
}

// findRepository returns the repository that a session began in, wherever its
// shell has gone since: into a submodule, another worktree or out of it. Only a
// session that began in none has that of its shell.
func findRepository(project, cwd string) (repository, bool) {
	for _, dir := range []string{project, cwd} {
		for repo := range checkouts(dir) {
			current, found := repo.checkoutOf(cwd)
			if found {
				return current, true
			}
			return repo, true
		}
	}
	return repository{}, false
}

// checkouts yields those that hold dir, from the innermost. dir need not exist.
func checkouts(dir string) iter.Seq[repository] {
	return func(yield func(repository) bool) {
		for ; filepath.IsAbs(dir); dir = filepath.Dir(dir) {
			gitDir := filepath.Join(dir, ".git")
			if stamp(gitDir) != "" {
				gitDir = follow(gitDir, "gitdir:", gitDir)
				if !yield(repository{dir, gitDir, follow(filepath.Join(gitDir, "commondir"), "", gitDir)}) {
					return
				}
			}
			if dir == filepath.Dir(dir) {
				return
			}
		}
	}
}

// follow returns the path that one of git's files holds after a prefix, or
// otherwise if there is no such file. See gitrepository-layout(5).
func follow(file, prefix, otherwise string) string {
	data, err := os.ReadFile(file)
	if err != nil {
		return otherwise
	}
	return join(filepath.Dir(file), strings.TrimSpace(strings.TrimPrefix(string(data), prefix)))
}

func join(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// checkoutOf returns the worktree of this repository that holds dir.
func (r repository) checkoutOf(dir string) (repository, bool) {
	for other := range checkouts(dir) {
		if other.commonDir == r.commonDir || physical(other.commonDir) == physical(r.commonDir) {
			return other, true
		}
	}
	return repository{}, false
}

func physical(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path
	}
	return resolved
}

// relative returns those of the files that are in the repository, by their paths
// from its root. They may be given from the folder cwd.
func (r repository) relative(cwd string, files []string) []string {
	if !filepath.IsAbs(cwd) {
		cwd = r.root
	}
	var paths []string
	for _, file := range files {
		if file == "" || file[0] == '~' {
			continue
		}
		file = join(cwd, file)
		checkout, inside := r.checkoutOf(filepath.Dir(file))
		path, err := filepath.Rel(checkout.root, file)
		if inside && err == nil {
			paths = append(paths, filepath.ToSlash(path))
		}
	}
	return paths
}

// existing is relative for files that are there. One that is not in cwd may
// be given from the root: after "cd src && cat a.go", cwd is already src.
func (r repository) existing(cwd string, files []string) []string {
	var paths []string
	for _, file := range files {
		from := cwd
		if stamp(join(cwd, file)) == "" && stamp(join(r.root, file)) != "" {
			from = r.root
		}
		paths = append(paths, r.relative(from, []string{file})...)
	}
	return paths
}

// settingsFolder returns the nearest folder from cwd up that has settings, as a
// package of a monorepo may. Those inside a submodule are not the repository's.
func (r repository) settingsFolder(cwd string) string {
	for innermost := range checkouts(cwd) {
		for dir := filepath.Clean(cwd); innermost == r && len(dir) > len(r.root); dir = filepath.Dir(dir) {
			if stamp(filepath.Join(dir, settings.File)) != "" {
				return dir
			}
		}
		break
	}
	return r.root
}

func (r repository) records() Records { return Records{filepath.Join(r.commonDir, "session-harvest")} }
