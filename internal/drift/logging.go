package drift

import (
	"strings"

	"cc-canary/internal/metric"
)

// A loggingChange is a known change in what the client records. It is dated from
// the user's own logs, since people update at different times.
type loggingChange struct {
	logging Logging

	// share returns how much of a cell is logged in the new way, and of how much.
	share func(*metric.Cell) (part, whole int64)

	// blurs holds the counters that it can move though behaviour stays the same.
	blurs metric.Set
}

var loggingChanges = []loggingChange{
	{ThinkingHidden, shareOf(metric.HiddenBlocks, metric.ThinkingBlocks), 0},
	{ThinkingShown, shareOf(metric.VisibleBlocks, metric.ThinkingBlocks), 0},
	{OutputCorrected, func(c *metric.Cell) (int64, int64) {
		return c.Counts[metric.Replies] - c.Counts[metric.PlaceholderReplies], c.Counts[metric.Replies]
	}, metric.SetOf(metric.AttendedTokens)},
	{SearchInShell, repliesIf(func(c *metric.Cell) bool { return metric.CompareClients(c.Client, "2.1.117") >= 0 }), 0},
	{ReadsInShell, shareOf(metric.ShellReads, metric.Reads), metric.SetOf(metric.Reads, metric.BlindEdits)},
	{NewTokenizer, repliesIf(func(c *metric.Cell) bool {
		return strings.HasPrefix(c.Model, "claude-") && metric.CompareClients(generation(c.Model), "4.7") >= 0
	}), metric.SetOf(metric.AttendedTokens)},
	{EffortLogged, repliesIf(func(c *metric.Cell) bool { return c.Effort != "" }), 0},
	{ThinkingCounted, shareOf(metric.MeasuredReplies, metric.ThinkingReplies), 0},
}

func shareOf(part, whole metric.Counter) func(*metric.Cell) (int64, int64) {
	return func(c *metric.Cell) (int64, int64) { return c.Counts[part], c.Counts[whole] }
}

func repliesIf(holds func(*metric.Cell) bool) func(*metric.Cell) (int64, int64) {
	return func(c *metric.Cell) (part, whole int64) {
		if holds(c) {
			part = c.Counts[metric.Replies]
		}
		return part, c.Counts[metric.Replies]
	}
}

func (w *work) loggingEvents() []Event {
	const rise = 0.45
	var events []Event
	for _, l := range loggingChanges {
		daily := func(d int) (part, whole int64) {
			for _, c := range w.between(d, d+1) {
				p, n := l.share(c.Cell)
				part, whole = part+p, whole+n
			}
			return part, whole
		}
		if d, ok := w.onset(daily, rise); ok {
			events = append(events, Event{
				Date: w.days[d].Date, Kind: LoggingChange, Logging: l.logging, From: w.client[d-1], To: w.client[d],
			})
		}
	}
	return events
}

// generation returns the numbers in a model's id, as a version: "4.7".
func generation(model string) string {
	return strings.Join(strings.FieldsFunc(model, func(r rune) bool { return r < '0' || r > '9' }), ".")
}
