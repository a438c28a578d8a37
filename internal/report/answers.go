package report

import (
	"fmt"
	"slices"

	"cc-canary/internal/drift"
	"cc-canary/internal/metric"
)

// answers returns what a reader asks next, as far as there is an answer.
func (b *builder) answers() []Fact {
	var facts []Fact
	if lead := b.leading(); len(lead) > 0 {
		f := &lead[0]
		facts = append(facts, Fact{"When", b.duration(f)}, Fact{"Why", sentences(Upper(string(f.Class))+".", b.causeLine(f), b.coincidence(f))})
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
		return "Of " + Counted(tested, "metric") + " tested, none got worse by more than its ups and downs from day to day explain."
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

func (b *builder) summary() string {
	if len(b.days) == 0 {
		return "An empty window says nothing about the model, for better or worse."
	}
	var worse, better, aside, watch []string
	for _, f := range b.Findings {
		list := &aside
		switch {
		case b.result(f.Metric).Role != drift.Decides:
		case f.Direction == drift.Better:
			list = &better
		default:
			list = &worse
		}
		if name := b.name(f.Metric); !slices.Contains(*list, name) {
			*list = append(*list, name)
		}
	}
	for _, r := range b.Metrics {
		if r.Band == drift.Yellow && r.Role == drift.Decides && r.P != nil && b.finding(r.Metric.ID) == nil {
			watch = append(watch, Lower(r.Metric.Name))
		}
	}
	listed := func(label string, names []string) string {
		if len(names) == 0 {
			return ""
		}
		return label + ": " + Series(names) + "."
	}
	return sentences(
		b.plainly(),
		listed("Worse beyond chance", worse),
		listed("Better beyond chance", better),
		listed("Changed, but no measure of quality", aside),
		listed("Worse, but within what chance gives", watch),
		b.caveat(),
		b.workload(),
	)
}

// plainly says what a regression would feel like, with no metric's name.
func (b *builder) plainly() string {
	if lead := b.leading(); len(lead) == 0 || lead[0].Class == drift.UserSide {
		return ""
	}
	var effects []string
	for _, signal := range b.Signals {
		effects = append(effects, map[metric.Signal]string{
			metric.Thinking: "less thinking", metric.Care: "less care before editing", metric.Outcomes: "more work that goes wrong",
		}[signal])
	}
	if effects = slices.DeleteFunc(effects, func(s string) bool { return s == "" }); len(effects) == 0 {
		return ""
	}
	return "The logs point to " + Series(effects) + "."
}

// caveat keeps a reader from taking untested figures for a clean bill of health.
func (b *builder) caveat() string {
	if b.Sensitivity == nil {
		return "The figures below describe your work, and are no evidence either way."
	}
	return ""
}

func (b *builder) workload() string {
	text := fmt.Sprintf("The window holds %s of yours and %s", Counted(b.total[metric.Turns], "turn"), Counted(b.total[metric.ToolCalls], "tool call"))
	switch usd, unpriced := Cost(b.days); {
	case unpriced && usd == 0:
		return text + ", at an unknown cost."
	case unpriced:
		return text + ", worth " + dollars(usd) + " at API prices plus an unknown sum for models without a price."
	default:
		return text + ", worth " + dollars(usd) + " at API prices."
	}
}

// Cost returns the cost of the priced models, and whether there were others.
func Cost(days []metric.Day) (usd float64, unpriced bool) {
	for i := range days {
		usd += days[i].CostUSD
		unpriced = unpriced || len(days[i].Unpriced) > 0
	}
	return usd, unpriced
}
