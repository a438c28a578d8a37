package shell

import (
	"slices"
	"strings"
)

// A runner follows commands as a shell would run them, and notes their effects.
type runner struct {
	Effects
	frame
	depth     int
	refused   bool // the line is past a limit
	checked   bool // a test, build or linter has run
	saved     saved
	variables map[string][]string
	steps     []Step   // nil unless the line is being traced
	searched  []string // the paths that the traced line has searched so far
}

// A command is a simple command with its redirections.
type command struct {
	words   []string
	piped   bool   // its input is the previous command's output
	input   string // the file on its standard input
	here    string // the text on it
	hasHere bool
	output  string // the file on its standard output
	appends bool   // to output
	merges  bool   // errors into output, as only a log does
}

// A frame is the state that a subshell can't change for its parent.
type frame struct {
	dir     string  // "" until the first cd
	command command // the one that runs
	pipe    pipe
}

// A pipe is what flows through the pipeline so far.
type pipe struct {
	source   source
	content  string // for fromHere the text, and for fromFile the last path
	first    int    // the index of the pipeline's first action
	searched bool
	isLog    bool
}

type source uint8

const (
	fromProgram source = iota
	fromFile
	fromEcho
	fromHere
)

// saved is the last file that was given a command's output.
type saved struct {
	path, from string // from is the file that the output was made of, if any
}

// subshell calls body in a shell of its own, for a script of some size.
func (r *runner) subshell(size int, body func()) {
	r.refused = r.refused || size > MaxSize || r.depth >= MaxDepth
	if r.refused {
		return
	}
	outer := r.frame
	r.depth++
	body()
	r.depth--
	r.frame = outer
}

// run connects a command's input and output, and has dispatch run its words.
func (r *runner) run(c command, dispatch func(words []string)) {
	r.command = c
	if !c.piped && len(c.words) > 0 && r.steps != nil {
		r.endStep()
	}
	if !c.piped {
		r.pipe = pipe{first: len(r.Actions)}
	}
	if c.hasHere {
		r.pipe.source = fromHere
		r.pipe.content = c.here
	}
	r.pipe.isLog = r.pipe.isLog || c.merges
	r.HidesStatus = r.checked
	dispatch(c.words)
	if c.output != "" {
		r.unread()
		r.save(c.output, c.appends)
	}
}

// note adds an action for each path that some words stand for.
func (r *runner) note(kind Kind, words ...string) {
	for path := range r.paths(words...) {
		r.notePath(kind, path)
	}
}

func (r *runner) notePath(kind Kind, path string) {
	if len(r.Actions) >= MaxActions || isDevice(path) {
		return
	}
	if kind == Read {
		if path == r.saved.path && isScratch(path) {
			return // a detour of "program | tail"
		}
		r.pipe.source = fromFile
		r.pipe.content = path
		if known(path) == "" {
			r.matched(path)
		}
	}
	if r.steps == nil { // a trace keeps globs
		path = known(path)
	}
	r.Actions = append(r.Actions, Action{kind, path})
}

// search notes the pipeline's one search, however many programs share in it.
func (r *runner) search(word string) {
	if !r.pipe.searched {
		r.notePath(Search, r.path(word))
	}
	r.pipe.searched = true
	r.pipe.source = fromProgram
}

// matched notes that some of a file's lines are shown.
func (r *runner) matched(path string) {
	// Of "$ROOT/src/a.go" the end is known, which is enough to recognise the file.
	i := strings.LastIndex(path, mark+"/")
	if i >= 0 {
		path = path[i+len(mark+"/"):]
	}
	if known(path) != "" && len(r.Matched) < MaxActions {
		r.Matched = append(r.Matched, path)
	}
}

// unread withdraws the pipeline's reads, as their content was never shown.
func (r *runner) unread() {
	first := min(r.pipe.first, len(r.Actions))
	kept := slices.DeleteFunc(r.Actions[first:], func(a Action) bool { return a.Kind == Read })
	r.Actions = r.Actions[:first+len(kept)]
}

// save notes that the pipeline's output goes to a file. That is authoring if the
// text was spelled out, or if the file is one to keep.
func (r *runner) save(word string, appends bool) {
	kind := Write
	if appends {
		kind = Edit
	}
	for path, value := range r.paths(word) {
		switch {
		case r.pipe.source == fromHere, r.pipe.source == fromEcho && !isScratch(value):
			r.notePath(kind, path)
			r.saved = saved{}
			continue
		case r.pipe.source == fromFile:
			r.saved = saved{path, r.pipe.content}
		default:
			r.saved = saved{path: path}
		}
		if !r.pipe.isLog && !isScratch(path) && !strings.HasPrefix(path, mark) {
			r.notePath(kind, path)
		}
	}
}

// move sees an edit in "filter file > other && mv other file".
func (r *runner) move(files []string) {
	if len(files) != 2 || r.saved.from == "" || r.path(files[0]) != r.saved.path || r.path(files[1]) != r.saved.from {
		return
	}
	r.withdraw(Action{Write, known(r.saved.path)}, 0)
	r.note(Edit, files[1])
}

// withdraw removes the latest action like a, from index first on.
func (r *runner) withdraw(a Action, first int) (found bool) {
	for i := len(r.Actions) - 1; i >= first; i-- {
		if r.Actions[i] == a {
			r.Actions = slices.Delete(r.Actions, i, i+1)
			return true
		}
	}
	return false
}
