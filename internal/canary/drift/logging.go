package drift

import (
	"strings"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// Logging is a change in what the client records, rather than in what it does.
type Logging string

// The changes in logging.
const (
	ThinkingHidden  Logging = "thinking-hidden"  // thinking lost its text
	ThinkingShown   Logging = "thinking-shown"   // thinking got its text back
	OutputCorrected Logging = "output-corrected" // output tokens are no longer placeholders
	SearchInShell   Logging = "search-in-shell"  // Grep and Glob gave way to the shell
	ReadsInShell    Logging = "reads-in-shell"   // most reads moved to the shell
	NewTokenizer    Logging = "new-tokenizer"    // the same text makes about 30% more tokens
	EffortLogged    Logging = "effort-logged"    // the effort setting is recorded
	ThinkingCounted Logging = "thinking-counted" // thinking tokens are recorded
)

// A loggingChange is a known change in what the client records. It is dated from
// the user's own logs, since people update at different times.
type loggingChange struct {
	logging Logging

	// share returns how much of an active day is logged in the new way, and of how much.
	share dailyShare

	// blurs holds the counters that it can move though behaviour stays the same.
	blurs record.Set
}

type dailyShare func(ds *dataset, day int) (part, whole int64)

func loggingChanges() []loggingChange {
	return []loggingChange{
		{ThinkingHidden, shareOf(record.HiddenBlocks, record.ThinkingBlocks), record.Set{}},
		{ThinkingShown, shareOf(record.VisibleBlocks, record.ThinkingBlocks), record.Set{}},
		{OutputCorrected, func(ds *dataset, d int) (int64, int64) {
			placeholders, replies := shareOf(record.PlaceholderReplies, record.Replies)(ds, d)
			return replies - placeholders, replies
		}, record.SetOf(record.AttendedTokens)},
		{SearchInShell, wholeDayIf(func(ds *dataset, d int) bool { return metric.CompareClients(ds.client[d], "2.1.117") >= 0 }), record.Set{}},
		{ReadsInShell, shareOf(record.ShellReads, record.Reads), record.SetOf(record.Reads, record.BlindEdits)},
		{NewTokenizer, wholeDayIf(func(ds *dataset, d int) bool {
			return strings.HasPrefix(ds.model[d], "claude-") && metric.CompareClients(generation(ds.model[d]), "4.7") >= 0
		}), record.SetOf(record.AttendedTokens)},
		{EffortLogged, wholeDayIf(func(ds *dataset, d int) bool { return ds.effort[d] != "" }), record.Set{}},
		{ThinkingCounted, shareOf(record.MeasuredReplies, record.ThinkingReplies), record.Set{}},
	}
}

func shareOf(part, whole record.Counter) dailyShare {
	return func(ds *dataset, d int) (int64, int64) { return ds.totals[d][part], ds.totals[d][whole] }
}

func wholeDayIf(holds func(ds *dataset, day int) bool) dailyShare {
	return func(ds *dataset, d int) (part, whole int64) {
		whole = ds.totals[d][record.Replies]
		if holds(ds, d) {
			part = whole
		}
		return part, whole
	}
}

func (ds *dataset) loggingEvents() []Event {
	var events []Event
	for _, l := range loggingChanges() {
		if d, ok := ds.onset(l.share, loggingRise); ok {
			events = append(events, Event{
				Date: ds.days[d].Date, Kind: LoggingChange, Logging: l.logging, From: ds.client[d-1], To: ds.client[d],
			})
		}
	}
	return events
}

// generation returns the numbers in a model's id, as a version: "4.7".
func generation(model string) string {
	return strings.Join(strings.FieldsFunc(model, func(r rune) bool { return r < '0' || r > '9' }), ".")
}
