package material

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cc-canary/internal/shell"
	"cc-canary/internal/transcript"
)

// A place is where a turn's work was done, as far as one repository cares.
type place uint8

const (
	nowhere   place = iota // in no repository, such as the folder that holds several
	elsewhere              // in another
	here
)

// Checkouts are the folders of one repository's worktrees.
type Checkouts []string

// placeOf says where a folder of a log is. It need not exist any more.
func (c Checkouts) placeOf(dir string) place {
	checkout := CheckoutOf(filepath.FromSlash(transcript.Repository(dir)))
	info, err := os.Stat(checkout)
	if err != nil || !filepath.IsAbs(checkout) {
		return nowhere
	}
	// By identity, as a path may be spelled through a link or in another case.
	isOurs := func(root string) bool {
		ours, err := os.Stat(root)
		return err == nil && os.SameFile(ours, info)
	}
	if slices.ContainsFunc(c, isOurs) {
		return here
	}
	return elsewhere
}

// CheckoutOf returns the nearest folder, from dir upwards, that has a .git, or "".
// dir need not exist.
func CheckoutOf(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		_, err := os.Lstat(filepath.Join(dir, ".git"))
		if err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// A trail follows the folders that a session works in.
type trail struct {
	worktrees transcript.Worktrees
	cwd       string
	outside   bool // cwd is in no repository
}

// follow adds to a turn where the shell is, and which files are changed. To read a file is not to work on its repository.
func (t *trail) follow(e *transcript.Event, turn *branch) {
	if e.Kind == transcript.Worktree {
		t.worktrees.Add(e.Cwd, e.Text, t.cwd)
		return
	}
	if e.Cwd != "" && e.Cwd != t.cwd {
		t.cwd = strings.Clone(e.Cwd)
		t.outside = CheckoutOf(t.cwd) == ""
	}
	turn.workIn(t.cwd)
	for _, b := range e.Message.Blocks {
		if b.Call.Changes() && b.Call.Path != "" {
			turn.workIn(t.folderOf(b.Call.Path))
		}
		// To parse every command of a month's logs would be slow, and seldom tell more than cwd.
		if t.outside && b.Call.Command != "" {
			for _, action := range shell.Analyze(b.Call.Tool, b.Call.Command).Actions {
				if action.Kind == shell.Edit || action.Kind == shell.Write {
					turn.workIn(t.folderOf(action.Path))
				}
			}
		}
	}
}

func (t *trail) folderOf(file string) string {
	if !filepath.IsAbs(file) {
		file = t.cwd + "/" + file
	}
	return path.Dir(transcript.CleanPath(file))
}

func (b *branch) workIn(dir string) {
	if dir != "" && !slices.Contains(b.dirs, dir) {
		b.dirs = append(b.dirs, strings.Clone(dir))
	}
}

// places tells where each turn's work was done. A turn that worked in no repository
// goes with the one before it, and the first ones go with the first that did.
func (t *trail) places(turns []branch, repository Checkouts) []place {
	places := make([]place, len(turns))
	known := map[string]place{}
	for i, turn := range turns {
		for _, dir := range turn.dirs {
			_, ok := known[dir]
			if !ok {
				known[dir] = repository.placeOf(t.worktrees.Checkout(dir))
			}
			places[i] = max(places[i], known[dir])
		}
	}
	first := slices.IndexFunc(places, func(p place) bool { return p != nowhere })
	for i := range places {
		if places[i] == nowhere && first >= 0 {
			places[i] = places[max(i-1, first)]
		}
	}
	return places
}
