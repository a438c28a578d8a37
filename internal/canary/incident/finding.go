package incident

import (
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
)

// EdgeAt returns the edge of a seen incident that accounts for a finding in the same kind of
// thing: its start for a change that goes its way, and its end for one that goes back. Days
// are all active days.
func (e *Exposure) EdgeAt(f *drift.Finding, days []metric.Day) (metric.Date, bool) {
	if e.Outcome != Seen {
		return 0, false
	}
	for _, t := range e.Traces {
		// Every trace is for the worse by the report's metric, but for more thinking.
		edge := e.End
		if (f.Direction == drift.Worse) != (t == LongerThinking) {
			edge = e.Start
		}
		if edge != 0 && alike(t.Metric().ID, f.Metric) && activeDays(days, min(edge, f.Date), max(edge, f.Date)) <= drift.Nearby {
			return edge, true
		}
	}
	return 0, false
}

// activeDays counts the days from one date up to another.
func activeDays(days []metric.Day, from, to metric.Date) int {
	n := 0
	for d := range days {
		if from <= days[d].Date && days[d].Date < to {
			n++
		}
	}
	return n
}

// alike reports whether one cause would move both metrics.
func alike(a, b metric.ID) bool {
	for _, kind := range [][]metric.ID{
		{metric.ThinkingShare, metric.ThinkingLength},
		{metric.TextBetweenCalls, metric.FinalReplyLength, metric.ReplyLength},
		{metric.CacheLifetime, metric.CacheMiss},
	} {
		if slices.Contains(kind, a) && slices.Contains(kind, b) {
			return true
		}
	}
	return false
}
