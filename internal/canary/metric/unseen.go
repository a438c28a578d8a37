package metric

import (
	"cc-canary/internal/canary/record"
	"cc-canary/internal/phrase"
)

// Some counts are zero only because the logs don't show the thing. The functions
// here mark those, so that a metric is unknown and not a comforting 0.

// prose are the counters of the text between calls, and of what is found in it.
var prose = []record.Counter{record.ReplyChars, record.CallingChars, record.Loops, record.AdmittedErrors, record.Shortcuts}

// markHiddenProse marks the prose of each model and client that logged a note
// without its text. Their other replies go too: those are the silent ones.
func markHiddenProse(days []Day) {
	type source struct{ model, client string }
	hides := map[source]bool{}
	for cell := range Cells(days) {
		if cell.Counts[record.HiddenNotes] > 0 {
			hides[source{cell.Model, cell.Client}] = true
		}
	}
	for cell := range Cells(days) {
		if hides[source{cell.Model, cell.Client}] {
			cell.Unknown.Add(prose...)
		}
	}
}

// markUnheard marks the hits of each phrase list that can't be said to hear this user.
func markUnheard(days []Day) {
	all := Total(days)
	var unheard []record.Counter
	// Someone who mostly writes in a language without a list still types "ok" and
	// "commit", which pass for English.
	if 2*all[record.CoveredPrompts] < all[record.TypedPrompts] {
		unheard = append(unheard, record.FrustratedPrompts)
	}
	// Short prompts pass for English in any language, so a third is already much.
	unmeasured := 3*all[record.UnmeasuredPrompts] > all[record.CoveredPrompts]
	for _, m := range All() {
		if m.List != phrase.NoList && (unmeasured || !phrase.Hears(m.List)) && almostNone(m.Over(days)) {
			unheard = append(unheard, m.Num...)
		}
	}
	for cell := range Cells(days) {
		cell.Unknown.Add(unheard...)
	}
}

// almostNone reports whether a list's hits are too few to show that it works: one
// or two can be chance, unless there was little to hear.
func almostNone(hits Ratio) bool { return hits.Num < 3 && 100*hits.Num < hits.Den }
