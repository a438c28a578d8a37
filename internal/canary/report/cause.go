package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
)

// causeLine gives a finding's likeliest cause in a sentence.
func (b *builder) causeLine(f *drift.Finding) string {
	switch {
	case f.Cause == drift.CauseMix && f.Project != "":
		return "It came as your work moved to " + b.alias(f.Project) + "."
	case f.Cause == drift.CauseMix:
		return "It came as your mix of projects and tasks changed."
	case f.Cause == drift.CauseProject:
		return "It is confined to " + b.alias(f.Project) + "."
	case len(f.Coincides) == 0:
		return "The logs show no change of model, effort or client version at that time."
	case f.Cause == drift.CauseUnseen:
		return "Nothing in the logs accounts for it, though about then " + happened(f.Coincides[0]) + "."
	}
	return "It began when " + happened(f.Coincides[0]) + "."
}

// happened tells an event as a clause.
func happened(e drift.Event) string {
	from, to := Logged(e.From), Logged(e.To)
	switch e.Kind {
	case drift.ModelChange, drift.EffortChange:
		if e.ByUser {
			return fmt.Sprintf("you changed the %s from %s to %s", e.Kind, from, to)
		}
		return fmt.Sprintf("the %s changed from %s to %s", e.Kind, from, to)
	case drift.ClientChange:
		return fmt.Sprintf("the client went from %s to %s", from, to)
	case drift.ServedModelChange:
		return "replies started to come from " + to + ", which you had not asked for"
	default:
		_, clause := logging(e.Logging)
		return clause
	}
}

// logging returns a label and a clause for a change in what the client records.
func logging(l drift.Logging) (label, clause string) {
	switch l {
	case drift.ThinkingHidden:
		return "thinking hidden", "the client stopped logging the text of thinking"
	case drift.ThinkingShown:
		return "thinking shown", "the client started to log the text of thinking"
	case drift.OutputCorrected:
		return "output counted", "the client started to log true counts of output tokens"
	case drift.SearchInShell:
		return "search in shell", "searches moved from Grep and Glob to the shell"
	case drift.ReadsInShell:
		return "reads in shell", "most file reads moved to the shell"
	case drift.NewTokenizer:
		return "new tokenizer", "a new tokenizer started to make more tokens of the same text"
	case drift.EffortLogged:
		return "effort logged", "the client started to log the effort setting"
	case drift.ThinkingCounted:
		return "thinking counted", "the client started to log thinking tokens"
	}
	return string(l), "the client changed what it logs"
}

func (b *builder) rootCause() Section {
	s := section(CauseSection, "Likely cause", "There is no regression to explain.")
	if b.Verdict == drift.Inconclusive {
		s.Slot.Text = "No regression has been shown, so there is no cause to name."
	}
	if lead := b.leading(); len(lead) > 0 {
		s.Slot.Text = b.explanation(&lead[0])
	}
	if mix, shift := b.workMix(); b.hasSides() && len(mix.Rows) > 0 {
		s.Tables = []Table{mix}
		if !b.Verdict.Alarm() {
			s.Slot.Text = sentences(s.Slot.Text, shift)
		}
	}
	return s
}

func (b *builder) explanation(f *drift.Finding) string {
	var side, resolve, others string
	switch f.Class {
	case drift.ModelSide:
		side = "The change holds within the same projects and kinds of task, so a shift in your work doesn't explain it."
	case drift.UserSide:
		side = "The change follows your own work or settings, so it is no evidence against the model."
	default:
		side = "The logs can't tell whether the model or something on your side is behind the change."
	}
	if f.Resolve != nil {
		resolve = "To tell them apart: " + Lower(b.advice(*f.Resolve).Label) + "."
	}
	var clauses []string
	told := map[drift.EventKind]bool{}
	for i, e := range f.Coincides {
		if i > 0 && (!told[e.Kind] || e.Kind == drift.LoggingChange) && len(clauses) < 3 {
			clauses = append(clauses, happened(e))
		}
		told[e.Kind] = true
	}
	if len(clauses) > 0 {
		others = "At about the same time, " + Series(clauses) + "."
	}
	return sentences(side, b.causeLine(f), b.coincidence(f), others, resolve)
}

// coincidence warns that a client update near a change is a weak clue, when
// there is one near most days.
func (b *builder) coincidence(f *drift.Finding) string {
	updates := b.clientUpdates()
	if f.Cause != drift.CauseClient || updates < 3 || updates*5 < len(b.days) {
		return ""
	}
	return fmt.Sprintf("But the client changed %d times in the window, so that may be a coincidence.", updates)
}

// confounders warns of what else could move the figures across a date that the
// user named. It is empty if the date was searched for, or nothing else changed.
func (b *builder) confounders() string {
	const shown = 2
	if b.Split.Rule != drift.Given || !b.hasSides() {
		return ""
	}
	var events []drift.Event
	for _, e := range b.Timeline {
		if e.Kind != drift.ClientChange && e.Kind != drift.LoggingChange {
			events = append(events, e)
		}
	}
	distance := func(e drift.Event) metric.Date { return max(e.Date-b.Split.Date, b.Split.Date-e.Date) }
	slices.SortStableFunc(events, func(x, y drift.Event) int { return cmp.Compare(distance(x), distance(y)) })
	var clauses []string
	for _, e := range events[:min(len(events), shown)] {
		clauses = append(clauses, happened(e)+" on "+b.date(e.Date))
	}
	if rest := len(events) - shown; rest > 0 {
		clauses = append(clauses, "the timeline has "+Counted(rest, "more change")+" of model or effort")
	}
	if n := b.clientUpdates(); n > 0 {
		clauses = append(clauses, "the client had "+Counted(n, "change")+" of version")
	}
	if len(clauses) == 0 {
		return ""
	}
	return fmt.Sprintf("Other changes in the window can hide or mimic an effect on %s: %s.", b.date(b.Split.Date), strings.Join(clauses, "; "))
}

func (b *builder) clientUpdates() int {
	updates := 0
	for _, e := range b.Timeline {
		if e.Kind == drift.ClientChange {
			updates++
		}
	}
	return updates
}
