package record

import (
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"cc-canary/internal/phrase"
	"cc-canary/internal/price"
	"cc-canary/internal/shell"
	"cc-canary/internal/transcript"
)

// This file has the rules that say what counts as what. To count something new,
// append a counter and add to it in the rule for its kind of event.

// countPrompt counts what a person typed.
func (t *Tally) countPrompt(hits *phrase.PromptHits, relayed bool) {
	t.countIf(RelayedPrompts, relayed)
	t.count(Turns, 1)
	t.count(TypedPrompts, 1)
	t.countIf(CoveredPrompts, hits.Covered)
	t.countIf(UnmeasuredPrompts, hits.Unmeasured)
	t.countIf(FrustratedPrompts, hits.Frustrated)
	t.countIf(Corrections, hits.Corrects)
	for _, word := range hits.Words {
		t.Add(FirstWordID+CounterID(word), 1)
	}
}

// countEvent counts what the kind of an event tells. Prompts, replies and results have rules of their own.
func (t *Tally) countEvent(e *transcript.Event) {
	switch e.Kind {
	case transcript.Queued, transcript.Plan:
		t.count(Turns, 1)
	case transcript.Command:
		t.countIf(ModelChoices, commandName(e) == "model")
		t.countIf(EffortChoices, commandName(e) == "effort")
	case transcript.Interrupt:
		t.count(Interrupts, 1)
	case transcript.Notice, transcript.Scripted:
		t.countIf(AgentMessages, e.Speaker == transcript.Peer)
		t.countIf(TimerPrompts, e.Text != "" && (e.Speaker == transcript.Timer || e.Speaker == transcript.Outside))
		t.countIf(SDKPrompts, e.Speaker == transcript.Script && e.Driver == transcript.SDK && !e.Agent)
	case transcript.Compaction:
		t.count(Compactions, 1)
		t.countIf(AutoCompactions, e.Text != "" && e.Text != "manual")
	case transcript.APIError:
		t.count(APIFailures, 1)
	case transcript.LimitHit:
		t.count(LimitHits, 1)
	case transcript.HookFailure:
		t.count(HookFailures, 1)
	case transcript.SideCall:
		t.countIf(CompactionCalls, e.Text == "compact")
		t.countIf(SideCalls, e.Text != "compact")
	default:
	}
}

// countProse counts a block of visible text. Phrases in thinking are left out: the
// client decides whether thinking is logged, and that must not move a metric.
func (t *Tally) countProse(b *transcript.Block, chars int64, hits *phrase.ReplyHits) {
	t.count(ReplyChars, chars)
	t.countIf(Notes, b.Note)
	t.countIf(HiddenNotes, b.Note && chars == 0)
	t.count(Loops, int64(hits.Loops))
	t.count(AdmittedErrors, int64(hits.AdmittedErrors))
	t.count(Concessions, int64(hits.Concessions))
	t.count(Shortcuts, int64(hits.Shortcuts))
}

// countThinking counts a thinking block.
func (t *Tally) countThinking(b *transcript.Block) {
	t.count(ThinkingBlocks, 1)
	t.countIf(HiddenBlocks, b.Text == "")
	t.countLength(VisibleBlocks, VisibleChars, VisibleLogs, int64(utf8.RuneCountInString(b.Text)))
	t.countLength(SignedBlocks, SignatureChars, SignatureLogs, int64(b.Signature))
}

// LogScale is what logarithms are multiplied by, to be counted as whole numbers.
const LogScale = 1000

// countLength counts a length of thinking, unless it is zero: that there is one,
// how long it is, and its logarithm.
func (t *Tally) countLength(count, length, logs Counter, n int64) {
	if n > 0 {
		t.count(count, 1)
		t.count(length, n)
		t.count(logs, int64(math.Round(LogScale*math.Log(float64(n)))))
	}
}

// countCall counts a tool call. What it does to files is for countAction and countChange.
func (t *Tally) countCall(c *transcript.Call, wrapped bool) {
	t.countIf(WrappedCommands, wrapped)
	t.count(ToolCalls, 1)
	t.Add(FirstToolID+CounterID(ToolNamed(c.Tool)), 1)
}

// countAction counts a look at files, by a tool or by a shell command.
func (t *Tally) countAction(kind shell.Kind, inShell bool) {
	t.countIf(Reads, kind == shell.Read)
	t.countIf(ShellReads, kind == shell.Read && inShell)
	t.countIf(Searches, kind == shell.Search)
	t.countIf(ShellSearches, kind == shell.Search && inShell)
	t.countIf(UnreadCommands, kind == shell.Unread)
}

// countChange counts an edit or a write n times: once, or -1 to take it back.
func (t *Tally) countChange(c *change, n int64) {
	countIf := func(counter Counter, happened bool) {
		if happened {
			t.count(counter, n)
		}
	}
	countIf(Edits, c.kind == shell.Edit)
	countIf(ShellEdits, c.kind == shell.Edit && c.inShell)
	countIf(Writes, c.kind == shell.Write)
	countIf(ShellWrites, c.kind == shell.Write && c.inShell)
	countIf(InstructionEdits, c.instructions)
	countIf(BlindEdits, c.blind)
	countIf(RepeatEdits, c.repeated)
}

// countResult counts how a call ended.
func (t *Tally) countResult(r *transcript.Result) {
	t.countIf(ToolErrors, r.Outcome == transcript.Failed)
	t.countIf(Refusals, r.Outcome == transcript.Refused)
	t.countIf(RuleRefusals, r.Refuser == transcript.ByRule)
}

// countSetup counts how the session was set up when a reply came.
func (t *Tally) countSetup(s *setup, l *replyLine) {
	id, credential := l.Message.ID, s.Route.Credential
	cloud := l.model.cloud || credential == "cloud" || strings.HasPrefix(id, "msg_bdrk_") || strings.HasPrefix(id, "msg_vrtx_")
	t.countIf(ShellFirstReplies, s.Mode == transcript.ShellFirst)
	t.countIf(GatewayReplies, s.Route.Gateway)
	t.countIf(CloudReplies, cloud)
	t.countIf(MeteredReplies, cloud || credential != "" && credential != "login")
	t.countIf(ForkReplies, s.Fork && l.Agent)
	t.countIf(PerTurnEffortReplies, l.Message.PerTurnEffort)
}

// countStart counts a session's first reply, and what was loaded before it.
func (t *Tally) countStart(s *setup) {
	t.count(StartingReplies, 1)
	for part, size := range s.Loaded {
		t.count(StartSystemChars+Counter(part), size)
	}
}

// missCounter returns the counter for the API's reason for a lost cache, or 0.
func missCounter(reason string) Counter {
	i := slices.Index([]string{"tools_changed", "system_changed", "messages_changed", "model_changed"}, reason)
	if i < 0 {
		return 0
	}
	return MissedTools + Counter(i)
}

// countReply counts what takes all of a reply's lines to tell. The tally already
// holds the counts of its blocks.
func (t *Tally) countReply(d *reply) {
	// The tokens of notes may be logged as thinking too.
	thinks := t.Get(ThinkingBlocks) > 0 || d.usage.Thinking > 0 && t.Get(Notes) == 0
	t.count(Replies, 1)
	t.countIf(ThinkingReplies, thinks)
	if thinks {
		t.countLength(MeasuredReplies, ThinkingTokens, ThinkingTokenLogs, d.usage.Thinking)
	}
	t.countIf(PlaceholderReplies, !d.final)
	t.countIf(SubstitutedReplies, d.substituted)
	t.countIf(d.miss, d.miss != 0)
	t.count(RepeatedTokens, max(0, d.usage.Context()-d.lastPass.Context()))
	t.count(StreamSeconds, (d.lastMillis-d.firstMillis)/1000)
	millis, ok := d.timed()
	if ok {
		t.count(TimedTokens, d.usage.Output)
		t.count(TimedSeconds, (millis+500)/1000) // Rounding evens out over a day.
	}
	chars := t.Get(ReplyChars)
	switch {
	case t.Get(ToolCalls) > 0:
		t.count(CallingReplies, 1)
		t.count(CallingChars, chars)
	case chars > 0:
		t.count(FinalReplies, 1)
		t.count(FinalChars, chars)
	}
}

// countCovered counts a reply in a language with phrase lists: what the phrases
// are divided by, and how it ends a turn.
func (t *Tally) countCovered(stop phrase.StopKind) {
	t.count(CoveredCalls, t.Get(ToolCalls))
	if t.Get(FinalReplies) == 0 {
		return
	}
	t.count(TurnEnds, 1)
	t.countIf(DodgedOwnership, stop == phrase.DodgedOwnership)
	t.countIf(AskedPermission, stop == phrase.AskedPermission)
	t.countIf(StoppedEarly, stop == phrase.StoppedEarly)
	t.countIf(CalledLimitation, stop == phrase.CalledLimitation)
	t.countIf(BlamedSession, stop == phrase.BlamedSession)
}

// longLifetime is the longer of the lifetimes that a request can ask of the cache. Judging
// every reply by it, and not by the one that it asked for, lets a cut in the lifetime show.
const longLifetime = time.Hour

// cacheState is what a thread's last reply left in the cache.
type cacheState struct {
	tokens  int64
	seconds int64
	model   string
	session uint64
	idled   bool // the session has been idle for longer than any cache lasts
}

// countCache counts how a reply used a cache that should have been there, and
// returns what it left there.
func (t *Tally) countCache(d *draft, last *cacheState) cacheState {
	u := &d.lastPass
	now := cacheState{tokens: u.Context() - u.Input, seconds: d.seconds, model: d.origin.Model, session: d.origin.Session}
	age := time.Duration(now.seconds-last.seconds) * time.Second
	now.idled = now.session == last.session && (last.idled || age >= longLifetime)
	expected := min(last.tokens, now.tokens)
	if now.session != last.session || d.compacted || now.model != last.model || age < 0 || age >= longLifetime || expected == 0 {
		return now
	}
	missed := max(0, expected-u.CacheRead)
	// The system prompt is shared between sessions, so even a rebuild finds some of its context.
	rebuilt := 2*missed > expected
	t.count(CacheExpectedTokens, expected)
	t.count(CacheMissedTokens, missed)
	t.count(CachedReplies, 1)
	t.countIf(CacheRebuilds, rebuilt)
	t.countIf(IdledReplies, now.idled)
	t.countIf(IdledRebuilds, now.idled && rebuilt)
	return now
}

// bill adds to a record what its price will be worked out from.
func (d *draft) bill(u *transcript.Usage, context int64) {
	d.origin.Fast = u.Fast
	d.origin.Regional = u.Regional
	d.origin.Tier = price.Tier(context)
	d.tally.count(InputTokens, u.Input)
	d.tally.count(OutputTokens, u.Output)
	d.tally.count(CacheReadTokens, u.CacheRead)
	d.tally.count(CacheWrite5mTokens, u.CacheWrite5m)
	d.tally.count(CacheWrite1hTokens, u.CacheWrite1h)
	d.tally.count(WebSearches, u.WebSearches)
}
