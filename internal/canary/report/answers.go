package report

import (
	"fmt"

	"cc-canary/internal/canary/drift"
)

// answers returns what a reader asks next, as far as there is an answer.
func (b *builder) answers() []Fact {
	var facts []Fact
	if lead := b.leading(); len(lead) > 0 {
		f := &lead[0]
		facts = append(facts, Fact{"When", b.duration(f)}, Fact{"Why", sentences(classLine(f.Class), b.causeLine(f), b.coincidence(f))})
	}
	if text := b.certainty(); text != "" {
		facts = append(facts, Fact{"How sure", text})
	}
	if len(b.days) > 0 {
		facts = append(facts, Fact{"What could be seen", b.couldSee()})
	}
	if b.Verdict == drift.Inconclusive && len(b.days) > 0 && len(b.Advice) > 0 {
		facts = append(facts, Fact{"What next", b.advice(b.Advice[0]).Label + "."})
	}
	return facts
}

// classLine explains a class to a reader who meets it for the first time.
func classLine(c drift.Class) string {
	switch c {
	case drift.ModelSide:
		return "Model-side: the model or the client, not your work."
	case drift.UserSide:
		return "User-side: your work or settings."
	default:
		return "Ambiguous: it could be Claude Code or your work."
	}
}

func (b *builder) duration(f *drift.Finding) string {
	days := Counted(f.Days, "active day")
	if f.Ongoing() {
		return fmt.Sprintf("From %s, and still going on: %s so far.", b.date(f.Date), days)
	}
	return fmt.Sprintf("From %s, for %s. It was back at its old level on %s.", b.date(f.Date), days, b.date(f.End))
}

func (b *builder) certainty() string {
	odds := "With no real change, evidence this strong turns up in " + Chance(b.P) + " of histories."
	switch b.Verdict {
	case drift.Confirmed:
		var signals []string
		for _, s := range b.Signals {
			signals = append(signals, string(s))
		}
		return odds + " It shows in separate kinds of signal (" + Series(signals) + "), and within the same projects."
	case drift.Suspected:
		return odds + " It is not confirmed, as " + Series(b.unmet()) + "."
	case drift.Holding:
		tested := 0
		for _, r := range b.Metrics {
			if r.Role == drift.Decides && r.P != nil {
				tested++
			}
		}
		return "Of " + Counted(tested, "scored metric") + " tested, none got worse by more than its ups and downs from day to day explain."
	default:
		return ""
	}
}

// Chance writes a p-value.
func Chance(p float64) string {
	if p < 0.001 {
		return "under 0.1%"
	}
	return Percent(p)
}

func (b *builder) couldSee() string {
	s := b.Sensitivity
	if s == nil {
		return "Nothing yet. No test could run, so even a large change would go unseen."
	}
	way, size := Movement(s.Detectable)
	return fmt.Sprintf("The smallest lasting change that these logs would show, four times in five, is a %s of %s in %s.", way, size, b.plainName(s.Metric))
}
