package report

import (
	"fmt"
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

func (b *builder) summary() string {
	if len(b.days) == 0 {
		return "An empty window says nothing about the model, for better or worse."
	}
	moved := b.moved(func(*metric.Metric) bool { return true })
	if b.Verdict.Alarm() {
		return sentences(b.plainly(), moved)
	}
	return sentences(moved, b.caveat(), b.workload())
}

// moved says which of some metrics changed, and how surely. Every passage that
// lists them takes its list from here, so that none can disagree with another.
func (b *builder) moved(among func(*metric.Metric) bool) string {
	var worse, better, aside, watch []string
	for _, f := range b.Findings {
		r, list := b.result(f.Metric), &aside
		switch {
		case r.Role != drift.Decides:
		case f.Direction == drift.Better:
			list = &better
		default:
			list = &worse
		}
		if name := b.name(f.Metric); among(&r.Metric) && !slices.Contains(*list, name) {
			*list = append(*list, name)
		}
	}
	for i := range b.Metrics {
		if r := &b.Metrics[i]; among(&r.Metric) && b.status(r) == worseByChance {
			watch = append(watch, Lower(r.Metric.Name))
		}
	}
	return sentences(
		listed("Worse beyond chance", worse),
		listed("Better beyond chance", better),
		listed("Worse, but within chance", watch),
		listed("Changed, but no measure of quality", aside),
	)
}

// listed returns a sentence of a few names, or nothing if there are none.
func listed(label string, names []string) string {
	const shown = 3
	if len(names) == 0 {
		return ""
	}
	if rest := len(names) - shown; rest > 1 {
		names = append(names[:shown:shown], Count(rest)+" more")
	}
	return label + ": " + Series(names) + "."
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
	lead := "The logs point to "
	if b.Verdict == drift.Suspected {
		lead = "The logs hint at "
	}
	if !b.Ongoing {
		lead += "a spell of "
	}
	return lead + Series(effects) + "."
}

// caveat keeps a reader from taking untested figures for a clean bill of health.
func (b *builder) caveat() string {
	if b.Sensitivity == nil {
		return "The figures below describe your work, and are no evidence either way."
	}
	return ""
}

func (b *builder) workload() string {
	text := fmt.Sprintf("The window holds %s of yours and %s", Counted(b.total[record.Turns], "turn"), Counted(b.total[record.ToolCalls], "tool call"))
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
