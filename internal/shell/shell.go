// Package shell tells what a command line does: which commands it runs, and which
// files they read, search, edit or write. Its aim is that work counts the same
// whether it goes through the client's file tools or through the shell. It runs
// nothing, looks at no disk and knows nothing of logs.
//
// So it counts what could have been a file tool's call, and no more. Filtering a
// program's output (go test | tail) reads nothing; saving it in a scratch file
// writes nothing; cp, rm, git diff and formatters were never a file tool's work.
//
// Its functions are safe for concurrent use.
package shell

// Limits. A command past MaxSize or MaxDepth has one action, [Unread].
const (
	MaxSize    = 256 << 10 // bytes in a command: about 64,000 tokens of a reply
	MaxDepth   = 32        // nested subshells, substitutions and shells
	MaxActions = 256       // actions of one command; the rest are dropped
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

// An Action is one thing that a command does to files.
type Action struct {
	Kind Kind
	// Path is as written, joined to any earlier cd, with the command's own
	// variables expanded. It is "" if unknown, as for a glob.
	Path string
}

// Effects is all that a command line tells of itself.
type Effects struct {
	Actions []Action // in order

	// Matched names files whose lines are shown though no action says so: those that a
	// search names, and those that are read in an unknown folder, by the end of their path.
	Matched []string
	// ShowsMatches says that the output may name more such files: see [MatchedFiles].
	ShowsMatches bool
	// HidesStatus says that something follows a test, build or linter, so that the
	// command's exit status may not be theirs: see [ShowsFailure].
	HidesStatus bool
	// Wrapped says that a tool such as rtk stands before the command proper.
	Wrapped bool
}

// Analyze returns the effects of a line for the client's tool Bash or PowerShell. Any other tool's has none.
func Analyze(tool, line string) Effects {
	var r runner
	r.line(tool, line)
	if r.refused {
		return Effects{Actions: []Action{{Kind: Unread}}}
	}
	return r.Effects
}

func (r *runner) line(tool, line string) {
	switch tool {
	case "Bash":
		r.posix(line)
	case "PowerShell":
		r.powerShell(line)
	}
}
