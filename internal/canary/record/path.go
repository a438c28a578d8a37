package record

import (
	"path"
	"slices"
	"strings"
)

// Paths in a log are those of the machine that wrote it, so nothing here may
// depend on the system that reads it.

// cleanPath spells a path with forward slashes and an upper-case drive letter.
func cleanPath(p string) string {
	if p == "" {
		return ""
	}
	p = strings.ReplaceAll(p, `\`, "/")
	// Nearly all are clean, which is far quicker to see than to make sure of.
	if p[0] == '.' || p[len(p)-1] == '/' || strings.Contains(p, "/.") || strings.Contains(p, "//") {
		p = path.Clean(p)
	}
	if hasDrive(p) {
		return strings.ToUpper(p[:1]) + p[1:]
	}
	return p
}

func hasDrive(p string) bool { return len(p) >= 2 && p[1] == ':' }

// A file is known by hashes: of its whole path, of its folder's name with its own,
// and of its own name alone.
type file struct{ path, end, name uint64 }

// fileAt is the same for the ways that tools and shells spell one file.
func fileAt(cwd, path string) file { return fileOf(cwd, resolve(cwd, path)) }

// fileEndingIn is for a path that is relative to some unknown folder. Only its end
// is of use, which for a bare name is that name.
func fileEndingIn(cwd, path string) file { return fileOf(cwd, cleanPath(path)) }

func fileOf(cwd, path string) file {
	if hasDrive(cwd) {
		path = strings.ToLower(path)
	}
	name := strings.LastIndexByte(path, '/') + 1
	end := strings.LastIndexByte(path[:max(0, name-1)], '/') + 1
	return file{path: Hash(path), end: Hash(path[end:]), name: Hash(path[name:])}
}

// resolve returns a file's absolute path.
func resolve(cwd, file string) string {
	file = cleanPath(file)
	switch {
	case hasDrive(cwd) && len(file) > 2 && file[0] == '/' && file[2] == '/': // Git Bash's /c/...
		file = file[1:2] + ":" + file[2:]
	case strings.HasPrefix(file, "~/"):
		file = homeAbove(cwd) + file[1:]
	case !path.IsAbs(file) && !hasDrive(file):
		file = path.Join(cwd, file)
	}
	return file
}

// homeAbove guesses the home folder from a folder inside it.
func homeAbove(cwd string) string {
	parts := strings.SplitN(cwd, "/", 4)
	if len(parts) > 1 && parts[1] == "root" {
		return "/root"
	}
	return strings.Join(parts[:min(3, len(parts))], "/")
}

func within(dir, root string) bool {
	rest, ok := strings.CutPrefix(dir, root)
	return ok && (rest == "" || rest[0] == '/')
}

// nestedWorktrees are the folders of a repository that tools keep its worktrees in.
var nestedWorktrees = []string{".claude", ".worktrees", ".conductor"}

// repositoryOf returns the repository that a folder is a worktree of, where its
// name tells, and else the folder. Most worktrees are gone by the time that
// their logs are read.
func repositoryOf(dir string) string {
	parts := strings.Split(dir, "/")
	for i, part := range parts {
		switch {
		case slices.Contains(nestedWorktrees, part) && i > 1 && i+1 < len(parts):
			return strings.Join(parts[:i], "/")
		case part == ".claude-worktrees" && i+2 < len(parts): // .claude-worktrees/<repository>/<name>
			return strings.Join(parts[:i+2], "/")
		case part == "conductor" && i+3 < len(parts): // conductor/workspaces/<repository>/<name>
			return strings.Join(parts[:i+3], "/")
		}
	}
	return dir
}

// isInstructions reports whether a file is one that the client loads as the user's instructions.
func isInstructions(file string) bool {
	name := file[strings.LastIndexAny(file, `/\`)+1:]
	return name == "CLAUDE.md" || name == "CLAUDE.local.md"
}
