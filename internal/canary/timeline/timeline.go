// Package timeline describes the circumstances of the work: which models, clients, efforts and
// projects it was done with, how it was logged, and when any of that changed. It tests nothing.
package timeline

import (
	"cmp"
	"slices"
	"strings"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// An Event is a change in the circumstances of the work.
type Event struct {
	Date    metric.Date `json:"date"` // the first active day under the new circumstances
	Kind    EventKind   `json:"kind"`
	From    string      `json:"from"` // a model, client version or effort level; for LoggingChange, a client version
	To      string      `json:"to"`
	ByUser  bool        `json:"-"`                 // the user ran /model or /effort about then
	Logging Logging     `json:"logging,omitempty"` // for LoggingChange
}

// EventKind says what changed.
type EventKind string

// The kinds of event. The first three follow what did most of each day's work.
const (
	ModelChange       EventKind = "model"
	ClientChange      EventKind = "client"
	EffortChange      EventKind = "effort"
	ServedModelChange EventKind = "served-model" // replies began to come from a model not asked for, To
	LoggingChange     EventKind = "logging"      // never scored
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

// few is how many cases make a day count, and how many days a state.
const few = 3

// A state says how much of a cell's work was done in some way, and of how much.
type state func(*metric.Cell) (part, whole int64)

func shareOf(part, whole record.Counter) state {
	return func(c *metric.Cell) (int64, int64) { return c.Counts[part], c.Counts[whole] }
}

func repliesIf(holds func(*metric.Cell) bool) state {
	return func(c *metric.Cell) (part, whole int64) {
		if holds(c) {
			part = c.Counts[record.Replies]
		}
		return part, c.Counts[record.Replies]
	}
}

// loggingStates returns the state that each change in logging brings. People update at
// different times, so each is dated from their own logs.
func loggingStates() map[Logging]state {
	return map[Logging]state{
		ThinkingHidden:  shareOf(record.HiddenBlocks, record.ThinkingBlocks),
		ThinkingShown:   shareOf(record.VisibleBlocks, record.ThinkingBlocks),
		ReadsInShell:    shareOf(record.ShellReads, record.Reads),
		ThinkingCounted: shareOf(record.MeasuredReplies, record.ThinkingReplies),
		EffortLogged:    repliesIf(func(c *metric.Cell) bool { return c.Effort != "" }),
		SearchInShell:   repliesIf(func(c *metric.Cell) bool { return metric.CompareClients(c.Client, "2.1.117") >= 0 }),
		NewTokenizer: repliesIf(func(c *metric.Cell) bool {
			return strings.HasPrefix(c.Model, "claude-") && metric.Succeeds(c.Model, metric.Family(c.Model)+"-4-6")
		}),
		OutputCorrected: func(c *metric.Cell) (int64, int64) {
			return c.Counts[record.Replies] - c.Counts[record.PlaceholderReplies], c.Counts[record.Replies]
		},
	}
}

// Events returns the changes in the circumstances of the work, oldest first.
func Events(days []metric.Day) []Event {
	events := slices.Concat(switches(days, ModelChange, ModelOf), switches(days, EffortChange, EffortOf), switches(days, ClientChange, ClientOf))
	most := func(day int, name Circumstance) string { return Replies(days[day:day+1], name).Top() }
	for logging, in := range loggingStates() {
		day, rise := onset(days, in)
		if rise >= 0.5 {
			events = append(events, Event{
				Date: days[day].Date, Kind: LoggingChange, Logging: logging, From: most(day-1, ClientOf), To: most(day, ClientOf),
			})
		}
	}
	day, rise := onset(days, shareOf(record.SubstitutedReplies, record.Replies))
	if rise >= 0.2 {
		served := Tally{}
		for c := range metric.Cells(days[day:]) {
			served[c.Model] += c.Counts[record.SubstitutedReplies]
		}
		events = append(events, Event{Date: days[day].Date, Kind: ServedModelChange, From: most(day-1, ModelOf), To: served.Top()})
	}
	slices.SortStableFunc(events, func(a, b Event) int { return cmp.Or(cmp.Compare(a.Date, b.Date), cmp.Compare(a.Logging, b.Logging)) })
	return events
}

// switches returns the changes in what did most of a day's work. A return for a single day
// to a value seen before is ordinary to and fro, and is left out.
func switches(days []metric.Day, kind EventKind, name Circumstance) []Event {
	values := make([]string, len(days))
	for day := range days {
		values[day] = Replies(days[day:day+1], name).Top()
	}
	var events []Event
	var current string
	for day, value := range values {
		fleeting := slices.Contains(values[:day], value) && day+1 < len(values) && values[day+1] != value
		if value == "" || value == current || fleeting {
			continue
		}
		if current != "" {
			events = append(events, Event{Date: days[day].Date, Kind: kind, From: current, To: value, ByUser: Chose(days, kind, day)})
		}
		current = value
	}
	return events
}

// Chose reports whether the user ran the command for a setting on a day or the one before,
// when it may have come too late to set the tone.
func Chose(days []metric.Day, kind EventKind, day int) bool {
	about := days[max(0, day-1) : day+1]
	picked := Count(about, record.ModelChoices) > 0
	if kind == EffortChange { // the model picker sets the effort too
		sameModel := Replies(about[:1], ModelOf).Top() == Replies(days[day:day+1], ModelOf).Top()
		return Count(about, record.EffortChoices) > 0 || picked && sameModel
	}
	return kind == ModelChange && picked
}

// onset returns the day from which a state's share is highest above what it was before, and
// that rise. It is the least-squares change point, with no test: the client either changed
// or did not. Next to an edge, where one odd day would do, only a whole change counts.
func onset(days []metric.Day, in state) (day int, rise float64) {
	var active []int
	sums := []float64{0} // of the daily shares before each active day
	for d := range days {
		var parts, wholes int64
		for c := range metric.Cells(days[d : d+1]) {
			part, whole := in(c)
			parts += part
			wholes += whole
		}
		if wholes >= few {
			sums = append(sums, sums[len(active)]+float64(parts)/float64(wholes))
			active = append(active, d)
		}
	}
	var best float64
	for i := 1; i < len(active); i++ {
		before, after := float64(i), float64(len(active)-i)
		gain := (sums[len(active)]-sums[i])/after - sums[i]/before
		score := gain * gain * before * after
		if gain > 0 && score > best && (min(before, after) >= few || gain >= 0.8) {
			best = score
			day = active[i]
			rise = gain
		}
	}
	return day, rise
}
