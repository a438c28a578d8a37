package report

import (
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/report/text"
)

func (b *builder) summary() text.Message {
	if len(b.days) == 0 {
		return text.New("summary.empty")
	}
	moved := b.moved(func(*metric.Metric) bool { return true })
	if b.Verdict.Alarm() {
		return text.Sentences(b.plainly(), moved)
	}
	return text.Sentences(moved, b.caveat(), b.workload())
}

// moved says which of some metrics changed, and how surely. Every passage that
// lists them takes its list from here, so that none can disagree with another.
func (b *builder) moved(among func(*metric.Metric) bool) text.Message {
	var worse, better, aside, watch []metric.ID
	for _, f := range b.Findings {
		r := b.result(f.Metric)
		list := &worse
		switch {
		case r.Role != drift.Decides:
			list = &aside
		case f.Direction == drift.Better:
			list = &better
		}
		if among(&r.Metric) && !slices.Contains(*list, f.Metric) {
			*list = append(*list, f.Metric)
		}
	}
	for i := range b.Metrics {
		if r := &b.Metrics[i]; among(&r.Metric) && r.Status == drift.StatusWorseByChance {
			watch = append(watch, r.Metric.ID)
		}
	}
	var sentences []text.Message
	if len(worse) > 0 {
		sentences = append(sentences, text.New("summary.worse", "metrics", fewNames(worse)))
	}
	if len(better) > 0 {
		sentences = append(sentences, text.New("summary.better", "metrics", fewNames(better)))
	}
	if len(watch) > 0 {
		sentences = append(sentences, text.New("summary.watch", "metrics", fewNames(watch)))
	}
	if len(aside) > 0 {
		sentences = append(sentences, text.New("summary.aside", "metrics", fewNames(aside)))
	}
	return text.Sentences(sentences...)
}

// fewNames names the first few of some metrics, and counts the rest.
func fewNames(ids []metric.ID) []text.Message {
	const shown = 3
	var names []text.Message
	for _, id := range ids {
		names = append(names, MetricName(id))
	}
	if rest := len(names) - shown; rest > 1 {
		return append(names[:shown], more(rest))
	}
	return names
}

// plainly says what a regression would feel like, with no metric's name.
func (b *builder) plainly() text.Message {
	if lead := b.leading(); len(lead) == 0 || lead[0].Class == drift.UserSide {
		return text.Message{}
	}
	var all []text.Message
	for _, signal := range b.Signals {
		all = append(all, map[metric.Signal]text.Message{
			metric.Thinking: text.New("summary.thinking"),
			metric.Care:     text.New("summary.care"),
			metric.Outcomes: text.New("summary.outcomes"),
		}[signal])
	}
	effects := text.And(all...)
	if effects.IsZero() {
		return effects
	}
	if !b.Ongoing {
		effects = text.New("summary.spell", "effects", effects)
	}
	if b.Verdict == drift.Suspected {
		return text.New("summary.hint", "effects", effects)
	}
	return text.New("summary.point", "effects", effects)
}

// caveat keeps a reader from taking untested figures for a clean bill of health.
func (b *builder) caveat() text.Message {
	if b.Sensitivity != nil {
		return text.Message{}
	}
	return text.New("summary.untested")
}

func (b *builder) workload() text.Message {
	turns, calls := b.total[record.Turns], b.total[record.ToolCalls]
	switch usd, unpriced := Cost(b.days); {
	case unpriced && usd == 0:
		return text.New("summary.work_unpriced", "turns", turns, "calls", calls)
	case unpriced:
		return text.New("summary.work_partly", "turns", turns, "calls", calls, "usd", text.Dollars(usd))
	default:
		return text.New("summary.work", "turns", turns, "calls", calls, "usd", text.Dollars(usd))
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
