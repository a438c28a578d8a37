package record

import (
	"slices"

	"cc-canary/internal/canary/price"
	"cc-canary/internal/phrase"
	"cc-canary/internal/transcript"
)

// finishOldest closes the oldest open record and emits it.
func (s *Session) finishOldest() {
	d := s.open[0]
	s.open = s.open[1:]
	t := s.thread(d.origin.Agent)
	if t.replies[d.id.Message()] == d {
		delete(t.replies, d.id.Message())
	}
	if len(t.waiting) > 0 && t.waiting[0] == d {
		t.waiting = t.waiting[1:]
	}
	if t.command == d {
		t.command = nil
	}

	s.record.Tally = append(s.record.Tally[:0], d.tally...)
	if d.reply {
		t.countReply(d, &s.record.Tally)
		s.bill(&d.origin, &d.usage)
	}
	s.send(d.id, d.seconds, &d.origin)

	for i, advice := range d.advice {
		origin := d.origin
		origin.Model, origin.Agent, origin.Task = advice.Model, true, AgentTask
		s.record.Tally = s.record.Tally[:0]
		s.bill(&origin, &advice.Usage)
		s.send(d.id.Message()+ID(i+1)<<requestBits, d.seconds, &origin)
	}
	s.spare = append(s.spare, d)
}

func (s *Session) send(id ID, seconds int64, origin *Origin) {
	r := &s.record
	if len(r.Tally) == 0 {
		return
	}
	if r.Origin == nil || *r.Origin != *origin {
		if r.Origin = s.origins[*origin]; r.Origin == nil {
			r.Origin = new(*origin)
			s.origins[*origin] = r.Origin
		}
	}
	r.ID, r.Seconds = id, seconds
	s.emit(r)
}

// bill adds to the record at hand what its price will be worked out from.
func (s *Session) bill(origin *Origin, u *transcript.Usage) {
	origin.Fast, origin.Regional, origin.Tier = u.Fast, u.Regional, price.Tier(contextOf(u))
	tally := &s.record.Tally
	tally.count(InputTokens, u.Input)
	tally.count(OutputTokens, u.Output)
	tally.count(CacheReadTokens, u.CacheRead)
	tally.count(CacheWrite5mTokens, u.CacheWrite5m)
	tally.count(CacheWrite1hTokens, u.CacheWrite1h)
	tally.count(WebSearches, u.WebSearches)
}

func contextOf(u *transcript.Usage) int64 {
	return u.Input + u.CacheRead + u.CacheWrite5m + u.CacheWrite1h
}

// countReply adds the counts that take all of a reply's lines to tell.
func (t *thread) countReply(d *draft, tally *Tally) {
	tally.count(Replies, 1)
	if tally.Get(ThinkingBlocks) > 0 || d.usage.Thinking > 0 {
		tally.count(ThinkingReplies, 1)
	}
	if d.usage.Thinking > 0 {
		tally.countLength(MeasuredReplies, ThinkingTokens, ThinkingTokenLogs, d.usage.Thinking)
	}
	if !d.final {
		tally.count(PlaceholderReplies, 1)
	}
	if d.substituted {
		tally.count(SubstitutedReplies, 1)
	}
	if t.prose >= 0 {
		countCovered(d, tally)
	} else {
		*tally = slices.DeleteFunc(*tally, isPhraseCount)
	}
	// Subagents run side by side, so the reply before may be another one's.
	if !d.origin.Agent {
		t.cache.advance(d, tally)
	}
}

// countCovered adds what the phrase counts are divided by.
func countCovered(d *draft, tally *Tally) {
	calls := tally.Get(ToolCalls)
	tally.count(CoveredCalls, calls)
	if calls > 0 || tally.Get(ReplyChars) == 0 {
		return
	}
	tally.count(TurnEnds, 1)
	switch d.stop {
	case phrase.DodgedOwnership:
		tally.count(DodgedOwnership, 1)
	case phrase.AskedPermission:
		tally.count(AskedPermission, 1)
	case phrase.StoppedEarly:
		tally.count(StoppedEarly, 1)
	case phrase.CalledLimitation:
		tally.count(CalledLimitation, 1)
	case phrase.BlamedSession:
		tally.count(BlamedSession, 1)
	case phrase.NoStop:
	}
}

func isPhraseCount(e Entry) bool {
	c := Counter(e.Slot)
	return c == Loops || c == AdmittedErrors || c == Shortcuts
}
