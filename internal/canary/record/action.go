package record

import (
	"cc-canary/internal/canary/shell"
	"cc-canary/internal/transcript"
)

// An action is something done to one known file. Whether it was careful depends
// on what the session did before.
type action struct {
	kind actionKind
	file uint64
}

type actionKind uint8

const (
	shown actionKind = iota // the model has seen the file, or wrote all of it
	edited
)

func (r *Reducer) call(cwd string, c *transcript.Call) {
	r.tally.count(ToolCalls, 1)
	r.tally.Add(FirstToolSlot+Slot(toolNamed(c.Tool)), 1)
	switch c.Tool {
	case "Read", "NotebookRead":
		r.act(cwd, shell.Action{Kind: shell.Read, Path: c.Path})
	case "Grep", "Glob", "LS":
		r.act(cwd, shell.Action{Kind: shell.Search})
	case "Edit", "MultiEdit", "NotebookEdit":
		r.act(cwd, shell.Action{Kind: shell.Edit, Path: c.Path})
	case "Write":
		r.act(cwd, shell.Action{Kind: shell.Write, Path: c.Path})
	case "Bash":
		r.actInShell(cwd, shell.Actions(c.Command))
	case "PowerShell":
		r.actInShell(cwd, shell.PowerShellActions(c.Command))
	}
}

func (r *Reducer) actInShell(cwd string, actions []shell.Action) {
	for _, a := range actions {
		if a.Kind == shell.Unread {
			r.tally.count(UnreadCommands, 1)
			continue
		}
		// The shell's four counters are in the order of the four that they are part of.
		r.tally.count(ShellReads+r.act(cwd, a)-Reads, 1)
	}
}

// act counts an action, and returns the counter that it went to.
func (r *Reducer) act(cwd string, a shell.Action) Counter {
	counter, kind := Searches, shown
	switch a.Kind {
	case shell.Read:
		counter = Reads
	case shell.Edit:
		counter, kind = Edits, edited
	case shell.Write:
		counter = Writes
	case shell.Search, shell.Unread:
	}
	r.tally.count(counter, 1)
	if counter != Searches && a.Path != "" {
		r.actions = append(r.actions, action{kind, fileID(cwd, a.Path)})
	}
	return counter
}

// A workspace remembers what a thread has done to its files.
type workspace struct {
	known map[uint64]bool
	edits map[uint64]int // in this turn
}

// apply counts the blind and the repeated edits among actions.
func (w *workspace) apply(actions []action, tally *Tally) {
	if len(actions) > 0 && w.known == nil {
		w.known, w.edits = map[uint64]bool{}, map[uint64]int{}
	}
	for _, a := range actions {
		if a.kind == shown {
			w.known[a.file] = true
			continue
		}
		if !w.known[a.file] {
			tally.count(BlindEdits, 1)
		}
		if w.edits[a.file]++; w.edits[a.file] > 2 {
			tally.count(RepeatEdits, 1)
		}
	}
}

func (w *workspace) newTurn() {
	if len(w.edits) > 0 {
		w.edits = map[uint64]int{}
	}
}
