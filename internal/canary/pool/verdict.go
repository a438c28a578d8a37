package pool

import (
	"fmt"
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/pool/meta"
	"cc-canary/internal/canary/report"
)

func (b *builder) verdictLine() string {
	n := len(b.in.People)
	switch f := b.lead(); {
	case f != nil:
		got := "got"
		if b.Verdict == drift.Suspected {
			got = "may have got"
		}
		return fmt.Sprintf("Claude Code %s worse across this group %s: %s, and moved that way for %s of %s.",
			got, with(f.Trigger), report.Lower(title(f)), report.Count(f.Agree), people(len(f.People)))
	case b.Verdict == drift.Holding && beyondChance(b.alarmed(), n):
		return fmt.Sprintf("Regressions show for %s of these %s alone, but none that they share: not on one day, and not with one model or client version.",
			report.Count(b.alarmed()), people(n))
	case b.Verdict == drift.Holding && b.Tested < n:
		return fmt.Sprintf("Nothing shows that Claude Code got worse across this group, but only %s of the %s could be tested together: the others' days are too few, or at other times.",
			report.Count(b.Tested), people(n))
	case b.Verdict == drift.Holding:
		return fmt.Sprintf("Nothing shows that Claude Code got worse for these %s together: not on one day, and not with one model or client version.", people(n))
	case n < meta.MinPeople:
		return fmt.Sprintf("There is too little to pool: reports from %s, and a shared verdict takes at least %d.", people(n), meta.MinPeople)
	case b.Tested < meta.MinPeople:
		return fmt.Sprintf("There is too little to pool: fewer than %d people have enough days on both sides of any one date, model or client version.", meta.MinPeople)
	}
	return "No shared regression shows, but these reports can't rule out a large one."
}

func (b *builder) answers() []report.Fact {
	var facts []report.Fact
	add := func(label, text string) { facts = append(facts, report.Fact{Label: label, Text: text}) }
	if f := b.lead(); f != nil {
		add("When", when(f))
		add("Why", why(f))
		add("How sure", b.certainty())
	}
	if b.Verdict == drift.Holding {
		add("How sure", "The widest test compared "+people(b.Tested)+" with their own past, and found no shared regression beyond chance.")
	}
	if n := b.alarmed(); b.lead() == nil && beyondChance(n, len(b.in.People)) {
		add("Each person alone", fmt.Sprintf("Regressions show for %s of the %s, which is more than chance gives. Read their own reports for the causes.",
			report.Count(n), people(len(b.in.People))))
	}
	if s := b.Sensitivity; s != nil {
		way, size := report.Movement(s.Detectable)
		add("What could be seen", fmt.Sprintf("The smallest shared change that these reports would show, four times in five, is a %s of %s in %s.",
			way, size, report.Lower(metricName(s.Metric))))
	}
	if b.Verdict == drift.Inconclusive {
		add("What next", "Pool more people, with windows that cover the same weeks.")
	}
	return facts
}

func (b *builder) certainty() string {
	text := "With no shared change, evidence this strong turns up in " + report.Chance(b.P) + " of groups."
	if b.Verdict == drift.Confirmed {
		return text + " It shows in separate kinds of signal."
	}
	return text + " It is not confirmed, as " + b.unmet() + "."
}

// unmet says why a suspected regression is not confirmed.
func (b *builder) unmet() string {
	if slices.Contains(b.Unmet, drift.TwoSignals) {
		return "only one kind of signal shows it"
	}
	return "that takes two kinds of signal at the 1% level"
}

// with names a trigger, to follow "it changed".
func with(t meta.Trigger) string {
	switch t.Kind {
	case meta.SameModel:
		return "with the model " + report.Logged(t.Value)
	case meta.SameClient:
		return "from client version " + report.Logged(t.Value)
	default:
		return "from " + t.Date.String()
	}
}

func when(f *meta.Finding) string {
	first, last := f.Trigger.Date, f.Trigger.Date
	for _, p := range f.People {
		first, last = min(first, p.Date), max(last, p.Date)
	}
	if f.Trigger.Kind == meta.SameDate || first == last {
		return fmt.Sprintf("From %s.", f.Trigger.Date)
	}
	return fmt.Sprintf("As each person switched, between %s and %s; half had by %s.", first, last, f.Trigger.Date)
}

// why says what a change goes with, and what the data can't tell it from.
func why(f *meta.Finding) string {
	name := func(t meta.Trigger) string {
		kind := map[meta.TriggerKind]string{meta.SameModel: "model ", meta.SameClient: "client version "}[t.Kind]
		switch {
		case kind == "":
			return "the date, " + t.Date.String()
		case t.From == "":
			return "the move to " + kind + report.Logged(t.Value)
		}
		return "the move from " + kind + report.Logged(t.From) + " to " + report.Logged(t.Value)
	}
	if len(f.Rivals) == 0 && f.Trigger.Kind == meta.SameDate {
		return "It goes with the date more than with any model or client version, so the cause is outside the logs: the service, or something that the group changed together."
	}
	if len(f.Rivals) == 0 {
		return "It goes with " + name(f.Trigger) + ", more than with any one date."
	}
	var rivals []string
	for _, t := range f.Rivals {
		rivals = append(rivals, name(t))
	}
	return "It goes best with " + name(f.Trigger) + ", but about as well with " + report.Series(rivals) + ". These reports can't tell which it was."
}
