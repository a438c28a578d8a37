package metric

import (
	"cc-canary/internal/canary/record"
	"cc-canary/internal/phrase"
)

// The metrics' ids. Reports and their readers know them: never change one.
const (
	ReadEdit          ID = "read_edit"
	WriteShare        ID = "write_share"
	ReasoningLoops    ID = "reasoning_loops"
	Frustration       ID = "frustration"
	ThinkingRedaction ID = "thinking_redaction"
	ThinkingLength    ID = "thinking_length"
	TurnsPerPrompt    ID = "turns_per_prompt"
	TokensPerPrompt   ID = "tokens_per_prompt"
	PrematureStops    ID = "premature_stops"
	AdmittedErrorRate ID = "admitted_errors"
	ShortcutWords     ID = "shortcut_words"
	InterruptRate     ID = "interrupts"
	ReadShare         ID = "read_share"
	ResearchMutation  ID = "research_mutation"
	BlindEditShare    ID = "blind_edits"
	ToolErrorShare    ID = "tool_errors"
	EditThrash        ID = "edit_thrash"
	ThinkingShare     ID = "thinking_share"
	CacheMiss         ID = "cache_miss"
	ReplyLength       ID = "reply_length"
)

// All returns every metric, in the order that reports show them.
func All() []Metric {
	of := func(counters ...record.Counter) []record.Counter { return counters }
	trusted := func(list phrase.List) func() bool {
		return func() bool { return phrase.Trusted(list) }
	}
	return []Metric{{
		ID: ReadEdit, Name: "Reads per edit", Headline: true,
		Meaning: "File reads for each edit, by tool or by shell.",
		Num:     of(record.Reads), Den: of(record.Edits), Worse: Lower, Signal: Care,
	}, {
		ID: WriteShare, Name: "Whole-file writes", Headline: true,
		Meaning: "The share of changes that write a whole file instead of editing it.",
		Num:     of(record.Writes), Den: of(record.Edits, record.Writes), Unit: Share, Worse: Higher, Signal: Care,
	}, {
		ID: ReasoningLoops, Name: "Reasoning loops", Headline: true,
		Meaning: `Self-corrections in replies, such as "oh wait", per 1,000 tool calls.`,
		Num:     of(record.Loops), Den: of(record.CoveredCalls), Unit: PerThousand, Worse: Higher, Signal: Outcomes,
		Trusted: trusted(phrase.Loops),
	}, {
		ID: Frustration, Name: "Frustrated prompts", Headline: true,
		Meaning: "The share of typed prompts that show frustration, among those in a language with a phrase list.",
		Num:     of(record.FrustratedPrompts), Den: of(record.CoveredPrompts), Unit: Share, Worse: Higher, Signal: Outcomes,
		Trusted: trusted(phrase.Frustration),
	}, {
		ID: ThinkingRedaction, Name: "Hidden thinking", Headline: true,
		Meaning: "The share of thinking blocks logged without their text. The client decides this, so it is never scored.",
		Num:     of(record.HiddenBlocks), Den: of(record.ThinkingBlocks), Unit: Share, Worse: Neither, Signal: Logging,
	}, {
		// Basis.On gives the same metric in tokens or visible text.
		ID: ThinkingLength, Name: "Thinking length", Headline: true,
		Meaning: "The mean length of the model's thinking: measured in tokens or text, or estimated from the length of its signature.",
		Num:     of(record.SignatureChars), Den: of(record.SignedBlocks), Worse: Lower, Signal: Thinking,
	}, {
		ID: TurnsPerPrompt, Name: "Replies per turn", Headline: true, Weak: true,
		Meaning: "API replies for each turn of the user's. Longer tasks raise it too.",
		Num:     of(record.AttendedReplies), Den: of(record.Turns), Worse: Higher, Signal: Volume,
	}, {
		ID: TokensPerPrompt, Name: "Tokens per turn", Headline: true, Weak: true,
		Meaning: "All tokens, cached ones included, for each turn of the user's. Longer tasks and a new tokenizer raise it too.",
		Num:     of(record.AttendedTokens), Den: of(record.Turns), Worse: Higher, Signal: Volume,
	}, {
		ID: PrematureStops, Name: "Premature stops",
		Meaning: "The share of turns that end by dodging ownership, asking needless permission, stopping early, calling a bug a limitation or blaming the session's length.",
		Num:     of(record.DodgedOwnership, record.AskedPermission, record.StoppedEarly, record.CalledLimitation, record.BlamedSession),
		Den:     of(record.TurnEnds), Unit: Share, Worse: Higher, Signal: Outcomes,
		Trusted: trusted(phrase.Stops),
	}, {
		ID: AdmittedErrorRate, Name: "Admitted errors",
		Meaning: `Admissions such as "I was wrong", per 1,000 tool calls.`,
		Num:     of(record.AdmittedErrors), Den: of(record.CoveredCalls), Unit: PerThousand, Worse: Higher, Signal: Outcomes,
		Trusted: trusted(phrase.AdmittedErrors),
	}, {
		ID: ShortcutWords, Name: "Shortcut vocabulary",
		Meaning: `Phrases such as "the simplest fix", per 1,000 tool calls.`,
		Num:     of(record.Shortcuts), Den: of(record.CoveredCalls), Unit: PerThousand, Worse: Higher, Signal: Outcomes,
		Trusted: trusted(phrase.Shortcuts),
	}, {
		ID: InterruptRate, Name: "Interrupts",
		Meaning: "Times that the user stopped the model, per 1,000 tool calls.",
		Num:     of(record.Interrupts), Den: of(record.ToolCalls), Unit: PerThousand, Worse: Higher, Signal: Outcomes,
	}, {
		ID: ReadShare, Name: "Read share",
		Meaning: "File reads as a share of all tool calls. It is steadier from day to day than reads per edit.",
		Num:     of(record.Reads), Den: of(record.ToolCalls), Unit: Share, Worse: Lower, Signal: Care,
	}, {
		ID: ResearchMutation, Name: "Research per change",
		Meaning: "Reads and searches for each edit or write.",
		Num:     of(record.Reads, record.Searches), Den: of(record.Edits, record.Writes), Worse: Lower, Signal: Care,
	}, {
		ID: BlindEditShare, Name: "Blind edits",
		Meaning: "The share of edits to a file that the session had neither read nor written.",
		Num:     of(record.BlindEdits), Den: of(record.Edits), Unit: Share, Worse: Higher, Signal: Care,
	}, {
		ID: ToolErrorShare, Name: "Tool errors",
		Meaning: "The share of tool calls that failed. The user's refusals don't count.",
		Num:     of(record.ToolErrors), Den: of(record.ToolCalls), Unit: Share, Worse: Higher, Signal: Outcomes,
	}, {
		ID: EditThrash, Name: "Edit thrash",
		Meaning: "The share of edits to a file that had been edited twice already in the same turn.",
		Num:     of(record.RepeatEdits), Den: of(record.Edits), Unit: Share, Worse: Higher, Signal: Outcomes,
	}, {
		ID: ThinkingShare, Name: "Replies that think",
		Meaning: "The share of replies with any thinking, visible or hidden.",
		Num:     of(record.ThinkingReplies), Den: of(record.Replies), Unit: Share, Worse: Lower, Signal: Thinking,
	}, {
		ID: CacheMiss, Name: "Cache misses",
		Meaning: "The share of context that was written to the cache again within an hour of its last use. It costs money, not quality.",
		Num:     of(record.CacheMissedTokens), Den: of(record.CacheExpectedTokens), Unit: Share, Worse: Higher, Signal: Volume,
	}, {
		ID: ReplyLength, Name: "Reply length", Weak: true,
		Meaning: "Characters of visible prose for each reply. A cap on verbosity lowers it, and so does terser work.",
		Num:     of(record.ReplyChars), Den: of(record.Replies), Worse: Lower, Signal: Volume,
	}}
}

// Lookup returns the metric with the given id.
func Lookup(id ID) (Metric, bool) {
	for _, m := range All() {
		if m.ID == id {
			return m, true
		}
	}
	return Metric{}, false
}
