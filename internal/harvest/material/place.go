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

// A trail is the folders that a session worked in.
type trail struct {
	worktrees transcript.Worktrees
	cwd       string
	outside   bool // cwd is in no repository
	visits    []visit
}

type visit struct {
	turn int
	dir  string
}

// follow notes where the shell is, and which files are changed. To read a file is not to work on its repository.
func (t *trail) follow(e *transcript.Event, turn int) {
	if e.Kind == transcript.Worktree {
		t.worktrees.Add(e.Cwd, e.Text, t.cwd)
		return
	}
	if e.Cwd != "" && e.Cwd != t.cwd {
		t.cwd = strings.Clone(e.Cwd)
		t.outside = CheckoutOf(t.cwd) == ""
	}
	t.add(turn, t.cwd)
	for _, b := range e.Message.Blocks {
		if b.Call.Changes() && b.Call.Path != "" {
			t.addFile(turn, b.Call.Path)
		}
		// To parse every command of a month's logs would be slow, and seldom tell more than cwd.
		if t.outside && b.Call.Command != "" {
			for _, action := range shell.Analyze(b.Call.Tool, b.Call.Command).Actions {
				if action.Kind == shell.Edit || action.Kind == shell.Write {
					t.addFile(turn, action.Path)
				}
			}
		}
	}
}

func (t *trail) addFile(turn int, file string) {
	if !filepath.IsAbs(file) {
		file = t.cwd + "/" + file
	}
	t.add(turn, path.Dir(transcript.CleanPath(file)))
}

func (t *trail) add(turn int, dir string) {
	if dir != "" && (len(t.visits) == 0 || t.visits[len(t.visits)-1] != visit{turn, dir}) {
		t.visits = append(t.visits, visit{turn, strings.Clone(dir)})
	}
}

// turnsIn tells, by turn, which were about the repository. A turn that worked in none
// goes with the one before it, and the first ones go with the first that did.
func (t *trail) turnsIn(repository Checkouts, turns int) []bool {
	places := make([]place, turns)
	known := map[string]place{}
	for _, v := range t.visits {
		p, ok := known[v.dir]
		if !ok {
			p = repository.placeOf(t.worktrees.Checkout(v.dir))
			known[v.dir] = p
		}
		places[v.turn] = max(places[v.turn], p)
	}
	in := make([]bool, turns)
	first := slices.IndexFunc(places, func(p place) bool { return p != nowhere })
	for turn := range places {
		if places[turn] == nowhere && first >= 0 {
			places[turn] = places[max(turn-1, first)]
		}
		in[turn] = places[turn] == here
	}
	return in
}
