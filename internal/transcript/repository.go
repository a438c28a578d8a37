package transcript

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Paths in a log are those of the machine that wrote it, so their spelling here does
// not depend on the system that reads it.

// CleanPath spells a path with forward slashes and an upper-case drive letter.
func CleanPath(p string) string {
	if p == "" {
		return ""
	}
	p = strings.ReplaceAll(p, `\`, "/")
	// Nearly all are clean, which is far quicker to see than to make sure of.
	if p[0] == '.' || p[len(p)-1] == '/' || strings.Contains(p, "/.") || strings.Contains(p, "//") {
		p = path.Clean(p)
	}
	if HasDrive(p) {
		return strings.ToUpper(p[:1]) + p[1:]
	}
	return p
}

// HasDrive reports whether a path starts with a drive, as on Windows.
func HasDrive(p string) bool { return len(p) >= 2 && p[1] == ':' }

// Within reports whether a clean path is a folder's, or below it.
func Within(p, dir string) bool {
	rest, ok := strings.CutPrefix(p, dir)
	return ok && (rest == "" || rest[0] == '/')
}

// Worktrees holds what one log says of its worktrees. The zero value is ready for use.
type Worktrees struct {
	checkouts map[string]string // by worktree; "" stands for one whose path is not logged
}

// Add takes a [Worktree] event's Cwd and Text, and the folder that the session was
// in before. Text is the checkout, which a session that only moved does not name.
func (w *Worktrees) Add(worktree, checkout, before string) {
	worktree = CleanPath(worktree)
	from := w.Checkout(cmp.Or(checkout, before))
	// A session also moves back, and into other repositories.
	if checkout == "" && (from == "" || w.checkouts[worktree] != "" || Within(from, worktree) || isDir(worktree+"/.git")) {
		return
	}
	if w.checkouts == nil {
		w.checkouts = map[string]string{}
	}
	w.checkouts[strings.Clone(worktree)] = strings.Clone(from)
}

// Checkout returns the folder that the log says a path's worktree was made from,
// and else the path, made clean. [Repository] tells the rest.
func (w *Worktrees) Checkout(p string) string {
	p = CleanPath(p)
	for dir := p; len(w.checkouts) > 0 && dir != path.Dir(dir); dir = path.Dir(dir) {
		checkout, ok := w.checkouts[dir]
		if ok {
			return checkout
		}
	}
	return cmp.Or(w.checkouts[""], p)
}

// Repository returns the repository that a folder is in a worktree of, and else the
// folder, made clean. It asks the disk, and then the folder's name, as most worktrees
// are gone by the time that their logs are read.
func Repository(dir string) string {
	dir = CleanPath(dir)
	for above := dir; filepath.IsAbs(above) && above != path.Dir(above); above = path.Dir(above) {
		repository := linkedRepository(above)
		if repository != "" {
			return repository
		}
	}
	if isDir(dir + "/.git") {
		return dir
	}
	return repositoryByName(dir)
}

func isDir(p string) bool {
	info, err := os.Stat(p)
	return err == nil && info.IsDir()
}

// linkedRepository returns the repository that a folder's .git file leads to, or "".
func linkedRepository(dir string) string {
	link := dir + "/.git"
	info, err := os.Stat(link)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxPath {
		return ""
	}
	content, err := os.ReadFile(link)
	gitDir, isLink := strings.CutPrefix(strings.TrimSpace(string(content)), "gitdir: ")
	if !filepath.IsAbs(gitDir) {
		gitDir = dir + "/" + gitDir
	}
	// A submodule has such a file too, but is a project of its own.
	common, isWorktree := strings.CutSuffix(path.Dir(CleanPath(gitDir)), "/worktrees")
	if err != nil || !isLink || !isWorktree {
		return ""
	}
	return strings.TrimSuffix(common, "/.git")
}

// repositoryByName knows the three places where tools keep worktrees: in the
// repository, beside it, and in a store that has a folder for each repository.
func repositoryByName(dir string) string {
	parts := strings.Split(dir, "/")
	upTo := func(n int) string { return strings.Join(parts[:n], "/") }
	for i := 1; i+1 < len(parts); i++ {
		name := strings.ToLower(parts[i])
		stem, named := strings.CutSuffix(name, "worktrees")
		stem = strings.TrimRight(stem, ".-_")
		hidden := strings.HasPrefix(name, ".")
		nested := hidden && (named || slices.Contains([]string{".claude", ".conductor", ".worktree", ".trees", ".wt"}, name))
		switch {
		case nested && !isHome(parts[:i]):
			return upTo(i)
		case named && stem != "" && !hidden:
			return upTo(i) + "/" + parts[i][:min(len(stem), len(parts[i]))] // shop.worktrees/fix
		case parts[i-1] == "conductor" && i+2 < len(parts):
			return upTo(i + 2) // conductor/workspaces/shop/fix
		case !named:
		case strings.HasPrefix(parts[i-1], ".") && !inHome(parts[:i-1]):
			return upTo(i - 1) // shop/.tool/worktrees/fix
		case i+2 < len(parts):
			return upTo(i+1) + "/" + nameInStore(parts[i+1:])
		case !inHome(parts[:i]):
			return upTo(i) // shop/worktrees/fix
		}
	}
	return dir
}

// homeDepth returns how many parts of a path are the root, or a user's home.
func homeDepth(parts []string) int {
	switch {
	case len(parts) > 1 && parts[1] == "root":
		return 2
	case len(parts) > 1 && (parts[1] == "home" || parts[1] == "Users"):
		return 3
	}
	return 1
}

func isHome(parts []string) bool { return len(parts) <= homeDepth(parts) }

// inHome reports whether a folder is a home, or one in which programs keep their data.
func inHome(parts []string) bool {
	if isHome(parts) {
		return true
	}
	top := parts[homeDepth(parts)]
	return strings.HasPrefix(top, ".") || top == "Library" || top == "AppData"
}

// nameInStore returns what names the repository in the path of a worktree below a store.
func nameInStore(parts []string) string {
	const shortestID = 4
	id, _, _ := strings.Cut(parts[0], "-")
	switch {
	case len(parts) > 3 && strings.Contains(parts[0], "."): // host/owner/repository/worktree
		return strings.Join(parts[:3], "/")
	case len(id) >= shortestID && strings.Trim(id, "0123456789abcdef") == "" && strings.ContainsAny(id, "0123456789"):
		return parts[1] // id/repository
	}
	return parts[0]
}

// StartDir returns the folder that a session was started in, given a folder that
// it worked in and the path of its log. The client names a log's folder after
// that, too lossily to be decoded but well enough to be recognised. If neither
// cwd nor a folder above it fits, the result is cwd.
func StartDir(cwd, logPath string) string {
	longest := 0
	for name := range strings.SplitSeq(filepath.ToSlash(logPath), "/") {
		longest = max(longest, encodedLength(cwd, name))
	}
	return cmp.Or(cwd[:longest], cwd)
}

// encodedLength returns the length of the folder, dir or one above it, that the
// client would call name, or 0 if there is none.
func encodedLength(dir, name string) int {
	for i, r := range dir {
		if name == "" {
			if r == '/' || r == '\\' {
				return i
			}
			return 0
		}
		encoded := "-"
		switch {
		case r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)):
			encoded = dir[i : i+1]
		case r > 0xFFFF:
			encoded = "--" // The client replaces each half of a surrogate pair.
		}
		if len(name) < len(encoded) || !strings.EqualFold(name[:len(encoded)], encoded) {
			return 0
		}
		name = name[len(encoded):]
	}
	if name != "" {
		return 0
	}
	return len(dir)
}
