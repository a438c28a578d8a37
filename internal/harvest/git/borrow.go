package git

import (
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// packageFolders hold installed packages, which are too many to copy, and which
// nobody edits. A Python environment is known by its pyvenv.cfg.
var packageFolders = [...]string{"node_modules", "vendor", ".yarn", ".bundle", "Pods", "deps"}

// Copying stops at folderBudget bytes for each folder that Borrow finds, which a
// build's output or a data set is past. A file counts for fileCost at least.
const (
	folderBudget = 16 << 20
	fileCost     = 16 << 10
)

// Borrow adds what the checkout at root has and this one lacks, and skips what
// it can't: a hook that misses a file will say so. Files are copied, since a
// formatter or a clean-up would write through a link. Only installed packages and
// large programs are linked, so check nothing out afterwards.
//
// Hooks that are kept in that checkout run from their copies, as many find the
// project by their own path.
func (s *Scratch) Borrow(root string) {
	target, err := os.OpenRoot(s.Root) // through which no link leads out of the copy
	if err != nil {
		return
	}
	defer target.Close() //nolint:errcheck // each file is closed as it is written
	list := func(args ...string) []string {
		out, _ := s.Linked(root, "").try(s.ctx, call{
			args: append([]string{"ls-files", "-z"}, args...),
			env:  []string{"GIT_DIR=" + s.GitDir, "GIT_WORK_TREE=" + root}, // our index, and their files
		})
		return fields(out)
	}
	names := list("--others", "--directory")
	hooks, inside := strings.CutPrefix(s.HooksDir, root+string(filepath.Separator))
	hooks = filepath.ToSlash(hooks)
	inside = inside && !strings.HasPrefix(hooks, ".git/")
	if inside {
		// Their uncommitted edits count. husky's scripts are one folder up.
		for _, name := range list("--modified", "--", ":(literal)"+strings.TrimSuffix(hooks, "/_")) {
			_ = target.Remove(name) // it may be a submodule
			names = append(names, name)
		}
	}
	spent := map[string]int64{}
	for _, name := range names {
		folder := path.Dir(name) // a folder's name ends with a slash
		spent[folder] += borrow(target, root, path.Clean(name), folderBudget-spent[folder])
	}
	_, err = os.Stat(filepath.Join(s.Root, hooks))
	if inside && err == nil {
		s.HooksDir = filepath.Join(s.Root, hooks)
	}
}

// borrow adds one file or folder, and returns how much of budget that took.
func borrow(target *os.Root, root, name string, budget int64) (spent int64) {
	from := filepath.Join(root, name)
	to := filepath.Join(target.Name(), name)
	info, err := os.Stat(from)
	if err != nil || path.Base(name) == ".git" {
		return 0
	}
	own, absent := os.Lstat(to)
	if absent == nil && !own.IsDir() || target.MkdirAll(path.Dir(name), 0o777) != nil {
		return 0
	}
	switch {
	case info.IsDir() && holdsPackages(from):
		linkPackages(from, to)
	case info.IsDir():
		_ = os.Mkdir(to, 0o777) // it may exist
		entries, _ := os.ReadDir(from)
		for _, e := range entries {
			if spent < budget {
				spent += borrow(target, root, path.Join(name, e.Name()), budget-spent)
			}
		}
	case !info.Mode().IsRegular():
	case info.Size() <= budget:
		data, err := os.ReadFile(from)
		if err == nil {
			_ = os.WriteFile(to, data, info.Mode().Perm())
			spent = info.Size()
		}
	case info.Size() > folderBudget/16 && (info.Mode()&0o111 != 0 || path.Ext(name) == ".exe"):
		_ = link(from, to)
	}
	return max(spent, fileCost)
}

func holdsPackages(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "pyvenv.cfg"))
	return err == nil || slices.Contains(packageFolders[:], filepath.Base(dir))
}

// linkPackages links each package by itself, so that a hook which installs them
// afresh deletes only the links.
func linkPackages(from, to string) {
	// There a link may take a process of its own, and a project has a thousand packages.
	if runtime.GOOS == "windows" && link(from, to) == nil {
		return
	}
	_ = os.Mkdir(to, 0o777) // it may exist
	entries, _ := os.ReadDir(from)
	for _, e := range entries {
		target := filepath.Join(from, e.Name())
		name := filepath.Join(to, e.Name())
		_, err := os.Lstat(name)
		if err == nil {
			continue
		}
		if e.IsDir() && strings.ContainsAny(e.Name()[:1], "@.") { // npm's scopes, and .bin
			linkPackages(target, name)
		} else {
			_ = link(target, name)
		}
	}
}
