package record

// A Counter names one thing that is counted.
type Counter uint16

// The counters. Histories store these numbers: append, and never reorder. A blank
// is one that is counted no more.
const (
	Replies Counter = iota
	ToolCalls
	InputTokens
	OutputTokens // as logged, placeholders included
	CacheReadTokens
	CacheWrite5mTokens
	CacheWrite1hTokens
	CacheExpectedTokens // context that the previous reply, under an hour old, left in the cache
	CacheMissedTokens   // the part of that which was written again
	ReplyChars          // visible prose
	CoveredCalls        // calls made while the model wrote in a language with phrase lists
	Reads               // this and the next three count actions, by tool or by shell
	Searches
	Edits
	Writes
	ShellReads // this and the next three are the shell's part of those
	ShellSearches
	ShellEdits
	ShellWrites
	BlindEdits  // of a file that the session had neither seen nor written
	RepeatEdits // of a file already edited twice in the same turn
	ToolErrors
	ThinkingReplies
	ThinkingBlocks
	HiddenBlocks
	VisibleBlocks
	VisibleChars
	SignedBlocks // thinking blocks with a signature, visible or hidden
	SignatureChars
	MeasuredReplies // replies whose thinking tokens are logged
	ThinkingTokens
	PlaceholderReplies // replies whose output count was never corrected
	Turns              // typed prompts, queued messages, plans, and commands that start work
	TypedPrompts
	CoveredPrompts // typed in a language with a frustration list
	FrustratedPrompts
	Interrupts
	Refusals
	Loops
	AdmittedErrors
	Shortcuts
	TurnEnds // replies that hand back to the user, in a language with phrase lists
	DodgedOwnership
	AskedPermission
	StoppedEarly
	CalledLimitation
	BlamedSession
	WebSearches
	SubstitutedReplies // served by another model than the one requested
	ModelChoices       // the user ran /model
	EffortChoices      // the user ran /effort
	Compactions
	VisibleLogs // this and the next two sum the logarithms of lengths, times LogScale
	SignatureLogs
	ThinkingTokenLogs
	AttendedReplies // replies outside scripted sessions, which have no user turns
	AttendedTokens  // all tokens of those replies
	UnreadCommands  // shell commands past the limits of package shell, whose actions are unknown

	Corrections      // typed prompts that tell the model that it got something wrong
	Concessions      // sentences that grant the user's point or own a mistake
	InstructionEdits // the model's edits and writes of a CLAUDE.md
	StreamSeconds    // from a reply's first line to its last
	TimedTokens      // the output of the replies that can be timed: see reply.timed
	TimedSeconds     // how long those took, from the request to the last line
	_
	_
	CallingReplies // replies with a tool call
	CallingChars   // their visible prose
	FinalReplies   // replies with prose and no call, which hand back to the user
	FinalChars
	APIFailures   // requests that the service failed, however often each was retried
	CachedReplies // replies that should have found their context in the cache
	CacheRebuilds // those of them that wrote most of it again
	_
	_
	IdledReplies    // cached replies in a session that was once idle for an hour
	IdledRebuilds   // those of them that are rebuilds
	Notes           // notes between tool calls that were logged as thinking blocks
	HiddenNotes     // those of them whose text was not logged
	WrappedCommands // shell commands behind a wrapper such as rtk
	_
	AgentMessages     // messages from another agent
	SDKPrompts        // prompts from a program that is built on an SDK
	UnmeasuredPrompts // covered prompts in a language whose lists' recall is not known

	ShellFirstReplies // replies while the client steered file work to the shell
	GatewayReplies    // through an endpoint of the user's
	CloudReplies      // through a cloud provider
	AutoCompactions   // the Compactions that the client is known to have begun itself
	TimerPrompts      // work that a timer, a webhook or another session started
	RelayedPrompts    // typed prompts that came through a channel, or hold pasted text
	RuleRefusals      // the Refusals by a permission rule
	RefusedChanges    // edits and writes that were taken back, as a machine refused them

	NumCounters
)

// The counters that only records hold: no metric needs them, so they take no room
// in a day. Whoever appends one raises Redefinitions, to have the logs read again.
const (
	MissedTools Counter = 512 + iota // this and the next three: the API's reason for a lost cache
	MissedSystem
	MissedMessages
	MissedModel
	PerTurnEffortReplies
	MeteredReplies // paid for by the token, and not by a plan
	ForkReplies    // in a subagent that started with its parent's context
	RepeatedTokens // the context of a reply's passes before its last: billed, but no part of its size
	HookFailures
	LimitHits

	// The requests that are billed, but are no replies. The first three are in the order of transcript.ExtraKind.
	AdvisorCalls
	DeclinedAttempts
	CompactionCalls
	SideCalls

	// A session's first reply, and the bytes that were loaded before it, in the order of transcript.Part.
	StartingReplies
	StartSystemChars
	StartToolChars
	StartMCPChars
	StartInstructionChars
	StartSkillChars
	StartHookChars
)

// Redefinitions is how many times the meaning of a counter has changed.
//
// Whoever changes what a counter holds for the same log lines, be it here or in
// the packages transcript, shell, phrase or price (its names and tiers), adds one,
// and says in package metric which stored days the change can have touched. A new
// counter needs neither.
const Redefinitions = 3

// Revision names the counters and their meanings. It grows with each change of
// either, upon which the logs that still exist are read again.
const Revision = Redefinitions*perRedefinition + int(NumCounters)

const perRedefinition = 1000

// Definitions returns how many redefinitions and how many counters a revision has.
func Definitions(revision int) (redefinitions int, counters Counter) {
	if revision < perRedefinition {
		return 0, Corrections // The first release's revision was 1.
	}
	return revision / perRedefinition, Counter(revision % perRedefinition)
}

// Generation returns a revision without the third redefinition, which changed only
// a few rare counts. Within a generation the same lines give records with the same ids.
func Generation(revision int) int {
	if revision/perRedefinition == 3 {
		return revision - perRedefinition
	}
	return revision
}

// KeepsTroubles reports whether the release that made a record also kept limit hits,
// and what failed. Those came with the second redefinition.
func (o *Origin) KeepsTroubles() bool { return o.Revision >= 2*perRedefinition }

// A Set is a set of counters. The zero Set is empty.
type Set [(NumCounters + 63) / 64]uint64

// Add puts counters in s.
func (s *Set) Add(counters ...Counter) {
	for _, c := range counters {
		s[c/64] |= 1 << (c % 64)
	}
}

// Has reports whether any of the counters is in s.
func (s *Set) Has(counters ...Counter) bool {
	for _, c := range counters {
		if s[c/64]&(1<<(c%64)) != 0 {
			return true
		}
	}
	return false
}
