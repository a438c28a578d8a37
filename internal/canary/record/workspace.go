package record

import (
	"maps"
	"path"
	"slices"
	"strings"

	"cc-canary/internal/shell"
	"cc-canary/internal/transcript"
)

// A workspace remembers what a thread has done to its files, and which calls await their results.
type workspace struct {
	known   map[uint64]bool      // the files that the model has seen: by path, or by its end
	edits   map[uint64]int       // by path, in this turn
	awaited map[uint64]outputUse // by call
	changes []change             // those of the latest reply, which may yet be refused
}

// outputUse says what a call's output can tell. Most tell nothing, and are never decoded.
type outputUse struct{ status, matches, searches bool }

// A change is an edit or a write, as it was counted.
type change struct {
	kind  shell.Kind
	file  file // zero if unknown
	call  uint64
	reply ID

	inShell, instructions, blind, repeated bool
}

// call counts what a call of a reply does, given all that came before.
func (w *workspace) call(d *draft, cwd string, c *transcript.Call) {
	var effects shell.Effects
	inShell := false
	switch c.Tool {
	case "Read", "NotebookRead":
		effects.Actions = []shell.Action{{Kind: shell.Read, Path: c.Path}}
	case "Edit", "MultiEdit", "NotebookEdit":
		effects.Actions = []shell.Action{{Kind: shell.Edit, Path: c.Path}}
	case "Write":
		effects.Actions = []shell.Action{{Kind: shell.Write, Path: c.Path}}
	case "Glob", "LS":
		effects.Actions = []shell.Action{{Kind: shell.Search}}
	case "Grep":
		effects = shell.Effects{Actions: []shell.Action{{Kind: shell.Search}}, Matched: []string{c.Path}, ShowsMatches: true}
	case "Bash", "PowerShell":
		effects, inShell = shell.Analyze(c.Tool, c.Command), true
	}
	d.tally.countCall(c, effects.Wrapped)
	for _, path := range effects.Matched {
		w.see(fileAt(cwd, path), true)
	}
	for _, a := range effects.Actions {
		d.tally.countAction(a.Kind, inShell)
		switch a.Kind {
		case shell.Read:
			w.see(fileAt(cwd, a.Path), inShell)
		case shell.Edit, shell.Write:
			w.change(d, change{
				kind: a.Kind, file: fileAt(cwd, a.Path), call: Hash(c.ID), reply: d.message,
				inShell: inShell, instructions: isInstructions(a.Path),
			})
		case shell.Search, shell.Unread:
		}
	}
	use := outputUse{status: effects.HidesStatus, matches: effects.ShowsMatches, searches: c.Tool == "WebSearch"}
	if use != (outputUse{}) {
		w.awaited[Hash(c.ID)] = use
	}
}

// see notes that the model knows a file. One that a command names is sure only by the
// end of its path, as the log's working folder is not always the one that it ran in.
func (w *workspace) see(f file, inShell bool) {
	if inShell {
		w.known[f.end] = true
	} else {
		w.known[f.path] = true
	}
}

func (w *workspace) change(d *draft, c change) {
	f := c.file
	switch {
	case f == file{}:
	case c.kind == shell.Write:
		w.see(f, c.inShell)
	default:
		w.edits[f.path]++
		c.blind = !w.known[f.path] && !w.known[f.end] && !w.known[f.name]
		c.repeated = w.edits[f.path] > 2
	}
	d.tally.countChange(&c, 1)
	w.changes = append(w.changes, c)
}

// result counts how a call ended.
func (t *thread) result(tally *Tally, cwd string, r *transcript.Result) {
	tally.countResult(r)
	call := Hash(r.CallID)
	if r.Outcome == transcript.Refused && !r.ByUser() {
		t.takeBack(call, tally)
	}
	use := t.awaited[call]
	if use.searches {
		tally.count(WebSearches, r.WebSearches())
		delete(t.awaited, call)
	}
	if use.status && r.Outcome == transcript.Succeeded {
		tally.countIf(ToolErrors, shell.ShowsFailure(r.Output()))
	}
	if use.matches {
		// Such a path is relative to some unknown folder, so only its end is of use.
		for _, path := range shell.MatchedFiles(r.Output()) {
			t.see(fileOf(cwd, transcript.CleanPath(path)), true)
		}
	}
}

// takeBack uncounts the changes of a call that a rule, a hook or a classifier refused.
// The model mostly tries again, and two edits for one read would look like less care.
func (t *thread) takeBack(call uint64, tally *Tally) {
	for _, c := range t.changes {
		d := t.replies[c.reply]
		if c.call != call || d == nil {
			continue
		}
		d.tally.countChange(&c, -1)
		tally.count(RefusedChanges, 1)
		if c.kind == shell.Edit {
			t.edits[c.file.path]--
		}
	}
	t.changes = slices.DeleteFunc(t.changes, func(c change) bool { return c.call == call })
}

// newReply forgets the calls of earlier replies, which have had their results. Where subagents
// share a log that is not sure, so searches are kept: they cost money.
func (w *workspace) newReply() {
	maps.DeleteFunc(w.awaited, func(_ uint64, use outputUse) bool { return !use.searches })
	w.changes = w.changes[:0]
}

// A file is known by hashes: of its whole path, of its folder's name with its own,
// and of its own name alone.
type file struct{ path, end, name uint64 }

// fileAt is the same for the ways that tools and shells spell one file.
func fileAt(cwd, name string) file {
	name = transcript.CleanPath(name)
	switch {
	case name == "":
		return file{}
	case transcript.HasDrive(cwd) && len(name) > 2 && name[0] == '/' && name[2] == '/': // Git Bash's /c/...
		name = name[1:2] + ":" + name[2:]
	case strings.HasPrefix(name, "~/"):
		name = homeAbove(cwd) + name[1:]
	case !path.IsAbs(name) && !transcript.HasDrive(name):
		name = path.Join(cwd, name)
	}
	return fileOf(cwd, name)
}

func fileOf(cwd, path string) file {
	if transcript.HasDrive(cwd) {
		path = strings.ToLower(path)
	}
	name := strings.LastIndexByte(path, '/') + 1
	end := strings.LastIndexByte(path[:max(0, name-1)], '/') + 1
	return file{path: Hash(path), end: Hash(path[end:]), name: Hash(path[name:])}
}

// homeAbove guesses the home folder from a folder inside it.
func homeAbove(cwd string) string {
	parts := strings.SplitN(cwd, "/", 4)
	if len(parts) > 1 && parts[1] == "root" {
		return "/root"
	}
	return strings.Join(parts[:min(3, len(parts))], "/")
}

// isInstructions reports whether a file is one that the client loads as the user's instructions.
func isInstructions(file string) bool {
	name := file[strings.LastIndexAny(file, `/\`)+1:]
	return name == "CLAUDE.md" || name == "CLAUDE.local.md"
}
