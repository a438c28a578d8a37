package spend

import (
	"time"

	"cc-canary/internal/canary/record"
)

// A Cause is why a reply found its context gone from the cache, and wrote it again.
type Cause string

// The causes. A rebuild has the first that fits.
const (
	Compaction      Cause = "compaction"
	Idle            Cause = "idle"             // the gap since the reply before was longer than the cache's lifetime
	ModelSwitch     Cause = "model_switch"     // each model has a cache of its own
	SettingsChanged Cause = "settings_changed" // another effort, or a conversation's first reply in fast mode
	ToolsChanged    Cause = "tools_changed"    // this and the next two are what the API said
	SystemChanged   Cause = "system_changed"
	MessagesChanged Cause = "messages_changed"
	Unexplained     Cause = "unexplained"
)

// The lifetimes of a cache. Each use starts one anew.
const (
	shortLifetime = 5 * time.Minute
	longLifetime  = time.Hour
)

// A thread is the state of one conversation and its cache.
type thread struct {
	last     *step
	since    interval
	start    int64
	lifetime time.Duration // that of its last write; 0 before any
	wasFast  bool
}

// An interval is what happened in a thread between two replies.
type interval struct {
	compacted, prompted, choseModel bool
	failure                         uint64 // of a call that is still to be answered
}

// add takes the thread's next step.
func (t *thread) add(s *step) {
	s.usage = s.billed()
	s.usage[cacheRead] = max(0, s.usage[cacheRead]-s.get(record.RepeatedTokens))
	if s.has(record.Replies) {
		s.since = t.since
		t.since.failure = 0
	}
	// Where subagents can't be told apart, the reply before may be another one's.
	if s.isRequest() && s.thread != unknownThread {
		t.advance(s)
	}
	t.since.compacted = t.since.compacted || s.has(record.Compactions)
	t.since.choseModel = t.since.choseModel || s.has(record.ModelChoices)
	if s.has(record.Turns) {
		t.since.prompted = true
		t.since.failure = 0
	}
	if s.failure != 0 && !s.has(record.HookFailures) {
		t.since.failure = s.failure
	}
}

// advance sets a reply against the one before it.
func (t *thread) advance(s *step) {
	lifetime := t.lifetime
	switch {
	case s.usage[write1h] > 0:
		t.lifetime = longLifetime
	case s.usage[write5m] > 0:
		t.lifetime = shortLifetime
	}
	if lifetime == 0 {
		lifetime = t.lifetime // A thread that has only read so far asks for this one.
	}
	if s.has(record.StartingReplies) {
		usual := t.start
		t.start = min(s.usage.context(), max(usual, largestStart))
	} else if t.last == nil {
		t.start = min(t.start, s.usage.context()) // The usual one stands in, but all of it was sent.
	}
	s.previous = t.last
	s.start = t.start
	if s.previous != nil {
		// A context can also shrink, when the user goes back or it is compacted.
		s.rebuilt = max(0, min(s.previous.usage.cached(), s.usage.cached())-s.usage[cacheRead])
		s.cause = causeOf(s, lifetime, t.wasFast)
	}
	t.last = s
	t.since = interval{}
	t.wasFast = t.wasFast || s.fast
}

// causeOf returns the first cause that fits. What the logs show comes before what
// the API says: a cache that had expired was lost whatever else changed, and the API
// names the part of the request that a setting changes, not the setting.
func causeOf(s *step, lifetime time.Duration, wasFast bool) Cause {
	before, now := s.previous.origin, s.origin
	// Newer models take the effort with each turn, outside what is cached.
	effortChanged := before.effort != now.effort && before.effort != "" && now.effort != "" && !s.has(record.PerTurnEffortReplies)
	switch {
	case s.since.compacted:
		return Compaction
	case s.gap() > lifetime && lifetime > 0:
		return Idle
	case before.model != now.model, s.has(record.MissedModel):
		return ModelSwitch
	case effortChanged, now.fast && !wasFast: // Only a conversation's first fast reply changes the request.
		return SettingsChanged
	case s.has(record.MissedTools):
		return ToolsChanged
	case s.has(record.MissedSystem):
		return SystemChanged
	case s.has(record.MissedMessages):
		return MessagesChanged
	}
	return Unexplained
}
