package incident

import (
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// A Trace is a mark that an incident leaves in logs.
type Trace string

// The traces that are rates, which vary from day to day and need a test.
const (
	FewerThink     Trace = "fewer-think"
	LongerThinking Trace = "longer-thinking"
	LessText       Trace = "less-text" // between tool calls
	ShorterReplies Trace = "shorter-replies"
	Rebuilds       Trace = "rebuilds"      // of a cache that should have been there
	IdleRebuilds   Trace = "idle-rebuilds" // the same, in sessions that were once idle for an hour
)

// The traces that are states: the client either does the thing or does not.
const (
	ShortCache     Trace = "short-cache"
	HiddenThinking Trace = "hidden-thinking"
	SearchInShell  Trace = "search-in-shell"
)

// IsState reports whether the trace is a state, rather than a rate.
func (t Trace) IsState() bool { return t == ShortCache || t == HiddenThinking || t == SearchInShell }

// Metric returns the ratio that shows the trace, with Worse as the way that the incident
// moves it. Its ID is that of the report's nearest metric, if there is one.
func (t Trace) Metric() metric.Metric {
	of := func(counters ...record.Counter) []record.Counter { return counters }
	m := metric.Metric{Unit: metric.Share, Worse: metric.Higher}
	switch t {
	case FewerThink:
		m, _ = metric.Lookup(metric.ThinkingShare)
	case LongerThinking:
		m, _ = metric.Lookup(metric.ThinkingLength)
		m.Worse = metric.Higher
	case LessText:
		m, _ = metric.Lookup(metric.TextBetweenCalls)
	case ShorterReplies:
		m, _ = metric.Lookup(metric.FinalReplyLength)
	case Rebuilds:
		m.ID = metric.CacheMiss
		m.PerModel = true
		m.Num = of(record.CacheRebuilds)
		m.Den = of(record.CachedReplies)
	case IdleRebuilds:
		m.ID = metric.CacheMiss
		m.PerModel = true
		m.Num = of(record.IdledRebuilds)
		m.Den = of(record.IdledReplies)
	case ShortCache:
		m.ID = metric.CacheLifetime
		m.Num = of(record.CacheWrite5mTokens)
		m.Den = of(record.CacheWrite5mTokens, record.CacheWrite1hTokens)
	case HiddenThinking:
		m.Num = of(record.HiddenBlocks)
		m.Den = of(record.ThinkingBlocks)
	case SearchInShell:
		m.Num = of(record.ShellSearches)
		m.Den = of(record.Searches)
	}
	return m
}

// obscured reports whether something else leaves the trace in a cell: a cache that lasts
// five minutes is rebuilt after every pause. Someone who never has the longer one pays that
// on both sides of an edge, so it obscures only where mixed is true.
func (t Trace) obscured(c *metric.Cell, mixed bool) bool {
	return mixed && (t == Rebuilds || t == IdleRebuilds) && c.Counts[record.CacheWrite5mTokens] > 0
}
