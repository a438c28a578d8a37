package incident

import (
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/stats"
)

// A Trace names a mark that an incident leaves in logs.
type Trace string

// A mark is how a trace is counted. Most are rates, which vary from day to day and need a test.
type mark struct {
	metric.Rate
	state   bool        // it is no such rate: the client either does the thing or does not
	falls   bool        // the incident lowers it
	byCache bool        // it is compared within a lifetime of the cache: one of five minutes is rebuilt after every pause
	moves   []metric.ID // the report's metrics that the same cause would move
	better  bool        // it moves those for the better
}

var (
	thinking = []metric.ID{metric.ThinkingShare, metric.ThinkingLength}
	text     = []metric.ID{metric.TextBetweenCalls, metric.FinalReplyLength, metric.ReplyLength}
	cache    = []metric.ID{metric.CacheMiss, metric.CacheLifetime}
)

var marks = map[Trace]mark{
	"fewer-think":     {Rate: rate(stats.Share, record.ThinkingReplies, record.Replies), falls: true, moves: thinking},
	"longer-thinking": {Rate: metric.BySignature.Rate(), moves: thinking, better: true},
	"less-text":       {Rate: rate(stats.Ratio, record.CallingChars, record.CallingReplies), falls: true, moves: text},
	"shorter-replies": {Rate: rate(stats.Ratio, record.FinalChars, record.FinalReplies), falls: true, moves: text},
	"rebuilds":        {Rate: rate(stats.Share, record.CacheRebuilds, record.CachedReplies), byCache: true, moves: cache},
	"idle-rebuilds":   {Rate: rate(stats.Share, record.IdledRebuilds, record.IdledReplies), byCache: true, moves: cache},
	"uncached-input":  {Rate: rate(stats.Ratio, record.InputTokens, record.Replies), moves: cache},
	"compactions":     {Rate: rate(stats.Share, record.AutoCompactions, record.Replies)},

	"short-cache":     {Rate: rate(stats.Share, record.CacheWrite5mTokens, record.CacheWrite5mTokens, record.CacheWrite1hTokens), state: true, moves: cache},
	"hidden-thinking": {Rate: rate(stats.Share, record.HiddenBlocks, record.ThinkingBlocks), state: true},
	"search-in-shell": {Rate: rate(stats.Share, record.ShellSearches, record.Searches), state: true},
	"work-in-shell":   {Rate: rate(stats.Share, record.ShellFirstReplies, record.Replies), state: true},
}

func rate(scale stats.Scale, num record.Counter, den ...record.Counter) metric.Rate {
	return metric.Rate{Num: []record.Counter{num}, Den: den, Scale: scale}
}

// Moves reports whether the incident can account for a change in a metric, and if so whether
// its start is for the worse by that metric.
func (in *Incident) Moves(id metric.ID) (worse, ok bool) {
	i := slices.IndexFunc(in.Traces, func(t Trace) bool { return slices.Contains(marks[t].moves, id) })
	return i >= 0 && !marks[in.Traces[i]].better, i >= 0
}
