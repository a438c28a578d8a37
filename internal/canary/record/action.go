package record

import (
	"cc-canary/internal/canary/shell"
	"cc-canary/internal/transcript"
)

// An action is something done to one known file. Whether it was careful depends
// on what the session did before.
type action struct {
	kind actionKind
	key  uint64
}

type actionKind uint8

const (
	shown actionKind = iota // the model has seen the file, or wrote all of it
	edited
)

func (r *Reducer) call(cwd string, c *transcript.Call) {
	r.tally.countCall(c)
	switch c.Tool {
	case "Read", "NotebookRead":
		r.act(cwd, shell.Action{Kind: shell.Read, Path: c.Path}, false)
	case "Grep", "Glob", "LS":
		r.act(cwd, shell.Action{Kind: shell.Search}, false)
	case "Edit", "MultiEdit", "NotebookEdit":
		r.act(cwd, shell.Action{Kind: shell.Edit, Path: c.Path}, false)
	case "Write":
		r.act(cwd, shell.Action{Kind: shell.Write, Path: c.Path}, false)
	case "Bash":
		r.actInShell(cwd, shell.Actions(c.Command))
	case "PowerShell":
		r.actInShell(cwd, shell.PowerShellActions(c.Command))
	}
}

func (r *Reducer) actInShell(cwd string, actions []shell.Action) {
	for _, a := range actions {
		r.act(cwd, a, true)
	}
}

func (r *Reducer) act(cwd string, a shell.Action, inShell bool) {
	r.tally.countAction(a, inShell)
	if a.Path == "" || a.Kind == shell.Search {
		return
	}
	kind := shown
	if a.Kind == shell.Edit {
		kind = edited
	}
	r.actions = append(r.actions, action{kind, fileID(cwd, a.Path)})
}

// A workspace remembers what a thread has done to its files.
type workspace struct {
	known map[uint64]bool
	edits map[uint64]int // in this turn
}

// apply counts the blind and the repeated edits among actions.
func (w *workspace) apply(actions []action, tally *Tally) {
	if len(actions) > 0 && w.known == nil {
		w.known = map[uint64]bool{}
		w.edits = map[uint64]int{}
	}
	for _, a := range actions {
		if a.kind == shown {
			w.known[a.key] = true
			continue
		}
		w.edits[a.key]++
		tally.countEdit(w.known[a.key], w.edits[a.key])
	}
}

func (w *workspace) newTurn() {
	if len(w.edits) > 0 {
		w.edits = map[uint64]int{}
	}
}
