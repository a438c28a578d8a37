package report

import (
	"fmt"
	"slices"

	"cc-canary/internal/canary/record"
	"cc-canary/internal/phrase"
)

// A counting names the counters of one row.
type counting struct {
	name string
	num  []record.Counter
}

func countingOf(name string, num ...record.Counter) counting { return counting{name, num} }

func (b *builder) rates() Section {
	s := section(RatesSection, "Behaviour per turn", "The logs show no turn of yours, as when scripts start all the work.")
	if b.total[record.Turns] == 0 {
		return s
	}
	var tallies []tally
	for _, c := range []counting{
		countingOf("Tool calls", record.ToolCalls), countingOf("Reads", record.Reads), countingOf("Searches", record.Searches),
		countingOf("Edits", record.Edits), countingOf("Whole-file writes", record.Writes), countingOf("Tool errors", record.ToolErrors),
		countingOf("Calls that you refused", record.Refusals), countingOf("Compactions", record.Compactions),
	} {
		if t := b.rateOf(c.name, c.num, record.Turns); t.total > 0 || len(tallies) == 0 {
			tallies = append(tallies, t)
		}
	}
	s.Slot.Text = "There are no turns on one side of the split."
	switch calls := tallies[0].figures(1, Number); {
	case len(calls) == 1:
		s.Slot.Text = fmt.Sprintf("A turn took %s tool calls on average.", calls[0].Text)
	case calls[0].Known && calls[1].Known:
		s.Slot.Text = fmt.Sprintf("A turn took %s tool calls before the split and %s after it. Larger tasks raise all of these together.", calls[0].Text, calls[1].Text)
	}
	s.Tables = []Table{b.tallyTable("", "Per turn", "In all", tallies, 1, Number)}
	s.Notes = []string{"A turn is a typed prompt, a queued message, an accepted plan, or a slash command that starts work."}
	if scripted := b.total[record.ToolCalls] - tallies[0].total; scripted > 0 {
		s.Notes[0] += " Work that a script started has no turns, and is left out here: " + Counted(scripted, "tool call") + "."
	}
	return s
}

func (b *builder) phrases() Section {
	s := section(PhrasesSection, "Stops, admissions, shortcuts and interrupts", "")
	var stops []tally
	for _, c := range []counting{
		countingOf("Dodged ownership", record.DodgedOwnership), countingOf("Asked needless permission", record.AskedPermission),
		countingOf("Stopped early", record.StoppedEarly), countingOf("Called a bug a limitation", record.CalledLimitation),
		countingOf("Blamed the session's length", record.BlamedSession),
	} {
		stops = append(stops, b.rateOf(c.name, c.num, record.TurnEnds))
	}
	var stopped int64
	for _, t := range stops {
		stopped += t.total
	}
	others := []tally{
		b.rateOf("Admitted errors", []record.Counter{record.AdmittedErrors}, record.CoveredCalls),
		b.rateOf("Shortcut vocabulary", []record.Counter{record.Shortcuts}, record.CoveredCalls),
		b.rateOf("Reasoning loops", []record.Counter{record.Loops}, record.CoveredCalls),
		b.rateOf("Interrupts", []record.Counter{record.Interrupts}, record.ToolCalls),
	}
	interrupts := Counted(b.total[record.Interrupts], "interrupt")
	s.Slot.Text = fmt.Sprintf("The window holds %s, %s, %s and %s.", Counted(stopped, "premature stop"),
		Counted(others[0].total, "admitted error"), Counted(others[1].total, "shortcut phrase"), interrupts)
	if b.total.Sum(record.TurnEnds, record.CoveredCalls) == 0 {
		s.Slot.Text = "No reply is in a language with phrase lists, so these counts are unknown. The window holds " + interrupts + "."
		return s
	}
	if stopped > 0 {
		s.Tables = append(s.Tables, b.tallyTable("Premature stops, as a share of the turns that ended", "Kind", "In all", stops, 1, Percent))
	}
	if slices.ContainsFunc(others, func(t tally) bool { return t.total > 0 }) {
		s.Tables = append(s.Tables, b.tallyTable("Per 1,000 tool calls", "Kind", "In all", others, 1000, Number))
	}
	note := "Phrase lists find all but the interrupts, so they miss some and mistake others."
	var untrusted []string
	for _, list := range []struct {
		name string
		list phrase.List
	}{
		{"reasoning loops", phrase.Loops}, {"frustration", phrase.Frustration}, {"premature stops", phrase.Stops},
		{"admitted errors", phrase.AdmittedErrors}, {"shortcut vocabulary", phrase.Shortcuts},
	} {
		if !phrase.Trusted(list.list) {
			untrusted = append(untrusted, list.name)
		}
	}
	if len(untrusted) > 0 {
		note += " Not precise enough to be scored: " + Series(untrusted) + "."
	}
	s.Notes = []string{note}
	return s
}
