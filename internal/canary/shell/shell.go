// Package shell tells what a command line does to files: read, search, edit or
// write them. Its aim is that work counts the same whether it goes through the
// client's file tools or through the shell. It runs nothing, looks at no disk
// and knows nothing of logs.
//
// So it counts what could have been a file tool's call, and no more. Filtering a
// program's output (go test | tail) reads nothing; saving it in a scratch file
// writes nothing; cp, rm, git diff and formatters were never a file tool's work.
//
// It has its own lexer, because a syntax tree costs several times the time that
// a scan of large logs can spare, and because a broken command should still
// yield what it can. The tests compare that lexer with mvdan.cc/sh.
package shell

import (
	"slices"
	"sync"
)

// Limits. A command past MaxSize, MaxWords or MaxDepth has one action, [Unread].
const (
	MaxSize    = 4 << 20 // bytes in a command
	MaxWords   = 20_000  // words and commands in it, here-documents' text aside
	MaxDepth   = 32      // nested subshells, substitutions and shells
	MaxActions = 256     // actions of one command; the rest are dropped
)

// A Kind is what an action does.
type Kind uint8

// The kinds of action.
const (
	Read   Kind = iota // shows a file's content
	Search             // finds files, or lines in them
	Edit               // changes part of a file
	Write              // replaces or creates a whole file
	Unread             // nobody knows: the command is past a limit
)

// String returns the kind's name in lower case.
func (k Kind) String() string {
	if k > Unread {
		return "unknown"
	}
	return [...]string{"read", "search", "edit", "write", "unread"}[k]
}

// An Action is one thing that a command does to files.
type Action struct {
	Kind Kind
	// Path is as written, joined to any earlier cd, with the command's own
	// variables expanded. It is "" if unknown, as for a glob. It may share
	// memory with the command.
	Path string
}

// Actions returns the actions of a POSIX shell or bash command, in order.
// It is safe for concurrent use.
func Actions(command string) []Action { return analyze(command, (*runner).posix) }

// PowerShellActions is [Actions] for a PowerShell command.
func PowerShellActions(command string) []Action { return analyze(command, (*runner).powerShell) }

var runners = sync.Pool{New: func() any { return new(runner) }}

func analyze(command string, run func(*runner, string)) (actions []Action) {
	if len(command) > MaxSize {
		return []Action{{Kind: Unread}}
	}
	r := runners.Get().(*runner)
	run(r, command)
	if r.refused {
		actions = []Action{{Kind: Unread}}
	} else if len(r.actions) > 0 {
		actions = slices.Clone(r.actions)
	}
	r.reset()
	runners.Put(r)
	return actions
}
