package metric

import (
	"slices"

	"cc-canary/internal/canary/record"
)

// A day whose logs are gone can't be counted again. It stays in use wherever the
// definitions since it was stored can't have changed its counts.

// A redefinition is one change of what some counters mean.
//
// Most concern a tool that few people use. That leaves a trace in the logs that are
// counted today, and a tool that leaves none is taken not to have been in use before
// either. The old day's own counts play no part: to keep only the days without
// errors, say, would make every later day look worse.
type redefinition struct {
	number   int // the value of record.Redefinitions that came with it
	counters []record.Counter

	trace     record.Counter // 0 if the change touches everyone
	share     float64        // the trace counts from this share of the counter "of"
	of        record.Counter
	inProject bool   // the trace counts only in the same project
	client    string // no earlier client is touched
}

// noticeable is the share below which a change of definition is lost in a day's noise.
const noticeable = 0.05

var (
	prompts  = []record.Counter{record.Turns, record.TypedPrompts, record.CoveredPrompts, record.FrustratedPrompts, record.Corrections}
	failures = []record.Counter{record.ToolErrors, record.Refusals}
	changes  = []record.Counter{record.Edits, record.Writes, record.ShellEdits, record.ShellWrites, record.BlindEdits, record.RepeatEdits}
	looks    = []record.Counter{record.Reads, record.Searches, record.ShellReads, record.ShellSearches}
	thoughts = []record.Counter{
		record.ThinkingReplies, record.ThinkingBlocks, record.HiddenBlocks,
		record.VisibleBlocks, record.VisibleChars, record.VisibleLogs,
		record.SignedBlocks, record.SignatureChars, record.SignatureLogs,
		record.MeasuredReplies, record.ThinkingTokens, record.ThinkingTokenLogs,
	}
)

var redefinitions = []redefinition{
	// A failure behind a pipe is an error, and a denial by auto mode is none.
	{number: 1, counters: failures},
	// A file counts as seen when a search has shown its lines.
	{number: 1, counters: []record.Counter{record.BlindEdits}},
	// A wrapped command counts as the command.
	{number: 1, counters: slices.Concat(looks, changes), trace: record.WrappedCommands},
	// Notes between calls are not thinking.
	{number: 1, counters: slices.Concat(prose, thoughts), trace: record.Notes, client: "2.1.251"},
	// Another agent's message is not the user's prompt.
	{number: 1, counters: prompts, trace: record.AgentMessages, inProject: true},
	// The Japanese list of frustration hears more.
	{number: 1, counters: []record.Counter{record.FrustratedPrompts}, trace: record.UnmeasuredPrompts},
	// What a program runs through an SDK is not the user's work.
	{number: 1, counters: countersFrom(0), trace: record.SDKPrompts, inProject: true},

	// Nor is what a timer or a webhook starts.
	{number: 2, counters: countersFrom(0), trace: record.TimerPrompts, share: noticeable, of: record.Turns, inProject: true},
	// A message through a channel is a prompt, and what is pasted is not its tone.
	{number: 2, counters: prompts, trace: record.RelayedPrompts, share: noticeable, of: record.TypedPrompts},
	// A refusal by a rule is no error, however it is worded.
	{number: 2, counters: failures, trace: record.RuleRefusals, share: noticeable, of: record.ToolErrors},
	// A change that a machine refused is no change.
	{number: 2, counters: changes, trace: record.RefusedChanges, share: noticeable, of: record.Edits},

	// A command that a wrapper is given in quotes counts, a reply of several passes has the context of
	// its last, and a compaction can be regional. Each is too rare to cost a day its figures.
	{number: 3},
}

// countersFrom returns first and all counters after it.
func countersFrom(first record.Counter) (counters []record.Counter) {
	for c := first; c < record.NumCounters; c++ {
		counters = append(counters, c)
	}
	return counters
}

// traces holds the sums of the cells that were counted under today's meanings, or
// under ones that differ too little to outdate any counter.
type traces struct {
	user     Counts
	projects map[string]*Counts
}

func (t *traces) add(key *cellKey, counts *Counts) {
	applied, _ := record.Definitions(key.revision)
	outdates := func(change redefinition) bool { return change.number > applied && change.counters != nil }
	if !slices.ContainsFunc(redefinitions, outdates) {
		t.user.Add(counts)
		entry(&t.projects, key.Project).Add(counts)
	}
}

// outdated returns the counters that a cell lacks, or holds in another meaning.
func (t *traces) outdated(key *cellKey) (set record.Set) {
	if key.revision == record.Revision {
		return set
	}
	applied, counters := record.Definitions(key.revision)
	set.Add(countersFrom(counters)...)
	for _, change := range redefinitions {
		today := &t.user
		if change.inProject {
			today = entry(&t.projects, key.Project)
		}
		traced := change.trace == 0 || float64(today[change.trace]) > change.share*float64(today[change.of])
		if change.number > applied && traced && CompareClients(key.Client, change.client) >= 0 {
			set.Add(change.counters...)
		}
	}
	return set
}
