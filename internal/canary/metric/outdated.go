package metric

import "cc-canary/internal/canary/record"

// A day whose logs are gone can't be counted again. It stays in use wherever the
// definitions since it was stored can't have changed its counts.

// A redefinition is one change of what some counters mean.
type redefinition struct {
	number   int // the value of record.Redefinitions that came with it
	counters record.Set

	// touches reports whether the change can have altered an older cell. It must
	// not look at the counters in question: keeping only the days without errors,
	// say, would make every later day look worse.
	touches func(s *suspect) bool
}

// A suspect is an older cell, with what speaks for and against it.
type suspect struct {
	cell *Cell
	day  *Day

	// Sums over the cells that were counted since the change: all of the user's,
	// and those of the cell's project. A rare tool leaves a trace there, and one
	// that leaves none is taken not to have been in use before either.
	user, project *Counts
}

func (s *suspect) clientSince(version string) bool {
	return CompareClients(s.cell.Client, version) >= 0
}

func (s *suspect) usedShell() bool {
	return s.day.Tools[record.ToolNamed("Bash")]+s.day.Tools[record.ToolNamed("PowerShell")] > 0
}

var redefinitions = []redefinition{{
	// A failure behind a pipe is an error. A denial by auto mode, which came with this client, is none.
	number:   1,
	counters: record.SetOf(record.ToolErrors, record.Refusals),
	touches:  func(s *suspect) bool { return s.usedShell() || s.clientSince("2.1.80") },
}, {
	// A file counts as seen when a search has shown its lines.
	number:   1,
	counters: record.SetOf(record.BlindEdits),
	touches:  func(s *suspect) bool { return s.usedShell() || s.day.Tools[record.ToolNamed("Grep")] > 0 },
}, {
	// A wrapped command counts as the command.
	number: 1,
	counters: record.SetOf(
		record.Reads, record.Searches, record.Edits, record.Writes, record.RepeatEdits,
		record.ShellReads, record.ShellSearches, record.ShellEdits, record.ShellWrites,
	),
	touches: func(s *suspect) bool { return s.usedShell() && s.user[record.WrappedCommands] > 0 },
}, {
	// Notes between calls are not thinking. No client up to 2.1.250 is known to log
	// them so; for later ones it takes thinking without any to clear a day.
	number: 1,
	counters: prose.Union(record.SetOf(
		record.ThinkingReplies, record.ThinkingBlocks, record.HiddenBlocks,
		record.VisibleBlocks, record.VisibleChars, record.VisibleLogs,
		record.SignedBlocks, record.SignatureChars, record.SignatureLogs,
		record.MeasuredReplies, record.ThinkingTokens, record.ThinkingTokenLogs,
	)),
	touches: func(s *suspect) bool {
		return s.clientSince("2.1.251") && (s.user[record.Notes] > 0 || s.user[record.ThinkingBlocks] == 0)
	},
}, {
	// Another agent's message is not the user's prompt.
	number:   1,
	counters: record.SetOf(record.Turns, record.TypedPrompts, record.CoveredPrompts, record.FrustratedPrompts),
	touches:  func(s *suspect) bool { return s.project[record.AgentMessages] > 0 },
}, {
	// The Japanese list of frustration hears more.
	number:   1,
	counters: record.SetOf(record.FrustratedPrompts),
	touches:  func(s *suspect) bool { return s.user[record.UnmeasuredPrompts] > 0 },
}, {
	// What a program runs through an SDK is not the user's work.
	number:   1,
	counters: countersFrom(0),
	touches:  func(s *suspect) bool { return s.project[record.SDKPrompts] > 0 },
}}

// countersFrom returns the set of first and all counters after it.
func countersFrom(first record.Counter) record.Set {
	var set record.Set
	for c := first; c < record.NumCounters; c++ {
		set = set.Union(record.SetOf(c))
	}
	return set
}

// outdated returns the counters that a cell of some revision lacks, or holds in another meaning.
func outdated(s *suspect, revision int) record.Set {
	applied, counters := record.Definitions(revision)
	set := countersFrom(counters)
	for _, change := range redefinitions {
		if change.number > applied && change.touches(s) {
			set = set.Union(change.counters)
		}
	}
	return set
}

// traces holds the sums of the cells that were counted under today's meanings.
type traces struct {
	user     Counts
	projects map[string]*Counts
}

func (t *traces) add(cells map[cellKey]*Counts) {
	for key, counts := range cells {
		if applied, _ := record.Definitions(key.revision); applied == record.Redefinitions {
			t.user.Add(counts)
			entry(&t.projects, key.Project).Add(counts)
		}
	}
}

func (t *traces) forget(c record.Counter) {
	for _, counts := range t.projects {
		counts[c] = 0
	}
}

func (t *traces) suspect(cell *Cell, day *Day) *suspect {
	return &suspect{cell: cell, day: day, user: &t.user, project: entry(&t.projects, cell.Project)}
}
