package hook

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cc-canary/internal/harvest/recall"
	"cc-canary/internal/shell"
	"cc-canary/internal/transcript"
)

// A call is the use of a tool, with a file or a command line, in a folder.
type call struct{ tool, file, line, cwd string }

// steps returns what the call does, in order.
func (c call) steps() []shell.Step {
	switch c.tool {
	case "Read":
		return []shell.Step{{Read: []string{c.file}}}
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		return []shell.Step{{Changed: []string{c.file}}}
	}
	return shell.Trace(c.tool, c.line)
}

// A loggedCall is a call with what came of it.
type loggedCall struct {
	call
	id      string
	outcome transcript.Outcome
	listed  []string // the files that the client saw a command change
	agent   string   // the subagent that it started
}

// A log is read from its end, a piece at a time. A turn that is longer than
// maxTurn would hardly fit in the model's context.
const (
	logPiece = 256 << 10
	maxTurn  = 8 << 20
)

// lastCalls returns the calls since the last prompt of a log, the latest first.
func lastCalls(log string) (calls []*loggedCall, err error) {
	file, err := os.Open(log)
	if errors.Is(err, fs.ErrNotExist) { // the client can be told to keep no log
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it is only read
	byID := map[string]*loggedCall{}
	find := func(id string) *loggedCall {
		if byID[id] == nil {
			id = strings.Clone(id) // an event's strings are only lent
			byID[id] = &loggedCall{id: id}
		}
		return byID[id]
	}
	size, err := file.Seek(0, io.SeekEnd)
	prompted := false
	for end := size; end > max(size-maxTurn, 0) && !prompted && err == nil; end -= logPiece {
		var piece []*loggedCall
		answered := false // the model's last output was text, and no call
		err = transcript.ReadRange(file, max(end-logPiece, 0), end, func(e *transcript.Event) {
			// A command such as /model can be typed while the model works, and then starts no turn.
			if !e.Agent && (e.Kind == transcript.Prompt || e.Kind == transcript.Scripted || e.Kind == transcript.Command && answered) {
				prompted = true
				piece = nil
			}
			for _, r := range e.Results {
				c := find(r.CallID)
				c.outcome = r.Outcome
				c.agent = strings.Clone(r.AgentID())
				for _, file := range r.ChangedFiles() {
					c.listed = append(c.listed, strings.Clone(file))
				}
			}
			for _, b := range e.Message.Blocks {
				answered = b.Kind == transcript.TextBlock && !b.Note && !e.Agent
				if b.Kind == transcript.CallBlock {
					c := find(b.Call.ID)
					c.call = call{strings.Clone(b.Call.Tool), strings.Clone(b.Call.Path), strings.Clone(b.Call.Command), strings.Clone(e.Cwd)}
					piece = append(piece, c)
				}
			}
		})
		slices.Reverse(piece)
		calls = append(calls, piece...)
	}
	return calls, err
}

// An act is the run of a command, or the last change of a file.
type act struct {
	command []string
	file    string // from the repository's root; "" if its name is unknown
	call    string // the ID
}

// readTurn returns what was done since the last prompt of a log, by subagents too,
// the latest first.
func readTurn(repo checkout, log string) (acts []act, err error) {
	traced := map[call]bool{}
	changed := map[string]bool{}
	add := func(c *loggedCall) {
		// A command that failed has run. A call that was held has not, nor an edit that failed.
		if c.outcome != transcript.Succeeded && (c.outcome != transcript.Failed || c.line == "") {
			return
		}
		steps := []shell.Step{{Changed: c.listed}}
		if !traced[c.call] { // of calls that are alike, only the latest matters
			steps = append(steps, c.steps()...)
		}
		traced[c.call] = true
		for _, step := range slices.Backward(steps) {
			// A command counts as later than its own pipeline's changes, such as its saved output.
			for _, command := range step.Commands {
				acts = append(acts, act{command: command})
			}
			files := repo.paths(c.cwd, step.Changed...)
			if slices.Contains(step.Changed, "") {
				files = append(files, "")
			}
			for _, file := range files {
				if !changed[file] {
					acts = append(acts, act{file: file, call: c.id})
				}
				changed[file] = true
			}
		}
	}
	calls, err := lastCalls(log)
	for _, c := range calls {
		if c.agent != "" {
			delegated, unread := lastCalls(filepath.Join(strings.TrimSuffix(log, ".jsonl"), "subagents", "agent-"+filepath.Base(c.agent)+".jsonl"))
			err = cmp.Or(err, unread)
			for _, c := range delegated {
				add(c)
			}
		}
		add(c)
	}
	return acts, err
}

// unchecked returns the notes whose check has not run since the last change that
// it is about. Each new change makes it due again.
func (c *catalog) unchecked(acts []act) []hit {
	var hits []hit
	due := map[string]string{} // by pattern, which many notes may share
	for h, pattern := range c.rows(checkTable) {
		change, known := due[pattern]
		if !known {
			change = uncheckedChange(pattern, acts)
			due[pattern] = change
		}
		if change != "" {
			h.key += " after " + change
			hits = append(hits, h)
		}
	}
	return hits
}

// uncheckedChange returns the call that made the last change which a check is
// about, or "" if there is none or the check has run since.
func uncheckedChange(pattern string, acts []act) string {
	check, glob, _ := strings.Cut(pattern, "\t")
	for _, a := range acts {
		switch {
		case startsCommand(check, a.command):
			return ""
		case a.command == nil && (glob == "" || recall.Covers(glob, a.file)):
			return a.call
		}
	}
	return ""
}
