package record

// A Counter names one thing that is counted.
type Counter uint8

// The counters. Histories store these numbers: append, and never reorder.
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
	BlindEdits  // of a file that the session had neither read nor written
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

	NumCounters
)

// A Set is a set of counters.
type Set uint64

// A Set has room for 64 counters; past that, this does not compile.
const _ = Set(1) << (NumCounters - 1)

// SetOf returns the set of the given counters.
func SetOf(counters ...Counter) Set {
	var s Set
	for _, c := range counters {
		s |= 1 << c
	}
	return s
}
