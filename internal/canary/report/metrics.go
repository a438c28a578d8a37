package report

import (
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// metric returns one metric's figures.
func (b *builder) metric(r *drift.MetricResult) Metric {
	def := &r.Metric
	m := Metric{
		ID: def.ID, Name: def.Name, Meaning: def.Meaning, Unit: def.Unit, Worse: def.Worse, Headline: def.Headline,
		Label: label(r), Scored: r.Role == drift.Decides, Band: Band(r.Band), Status: b.status(r),
	}
	m.UnitText, m.Sample = Units(r)
	if t := r.Thinking; t != nil && !t.Basis.Measured() && len(t.Models) > 1 {
		m.UnitText += ", for " + Logged(t.Models[0])
	}
	optional := func(value *float64) Figure {
		if value == nil {
			return Figure{Text: unknown}
		}
		return figure(*value, true, m.Format)
	}
	m.Overall, m.Before, m.After = optional(r.Overall), optional(r.Before), optional(r.After)
	m.Change = change(m.Before, m.After)
	for i := range b.days {
		var ratio metric.Ratio
		for c := range b.days[i].Cells {
			if cell := &b.days[i].Cells[c]; onScale(r.Thinking, cell) {
				ratio.Add(def.Of(cell))
			}
		}
		value, known := def.Value(ratio)
		m.Days = append(m.Days, Point{Date: b.days[i].Date, Figure: figure(value, known, m.Format), N: ratio.Den})
	}
	return m
}

// label returns a metric's name with the unit that its figures don't show.
func label(r *drift.MetricResult) string {
	switch name := r.Metric.Name; {
	case r.Metric.Unit == metric.PerThousand:
		return name + " per 1,000 calls"
	case r.Thinking == nil || r.Overall == nil:
		return name
	case r.Thinking.Basis.Measured():
		return name + " in " + r.Thinking.Basis.String()
	default:
		return name + ", estimated"
	}
}

// onScale reports whether a cell's figures can be drawn beside the metric's.
// Signatures differ between models, so a change of model would look like a jump.
func onScale(t *drift.Thinking, cell *metric.Cell) bool {
	return t == nil || t.Basis.Measured() || len(t.Models) == 0 || cell.Model == t.Models[0]
}

// change returns the relative change between two figures.
func change(before, after Figure) Figure {
	if before.Known && after.Known && before.Value == after.Value {
		return figure(0, true, SignedPercent)
	}
	return figure(after.Value/before.Value-1, before.Known && after.Known, SignedPercent)
}

// Units returns what a metric's value and its denominator count.
func Units(r *drift.MetricResult) (unit, sample string) {
	def := &r.Metric
	sample = sampleName(def.Den)
	switch {
	case r.Thinking != nil && r.Thinking.Basis.Measured():
		return r.Thinking.Basis.String() + ", measured", sample
	case r.Thinking != nil:
		return r.Thinking.Basis.String() + ", estimated", sample
	case def.Unit == metric.PerThousand:
		return "per 1,000 " + sample, sample
	case def.Unit == metric.Share:
		return "share of " + sample, sample
	}
	return map[string]string{"edits": "per edit", "changes": "per change", "turns": "per turn", "replies": "per reply"}[sample], sample
}

func sampleName(den []record.Counter) string {
	if slices.Equal(den, []record.Counter{record.Edits, record.Writes}) {
		return "changes"
	}
	name, ok := map[record.Counter]string{
		record.Edits: "edits", record.ToolCalls: "tool calls", record.CoveredCalls: "tool calls",
		record.CoveredPrompts: "typed prompts", record.Turns: "turns", record.TurnEnds: "turns",
		record.ThinkingBlocks: "thinking blocks", record.SignedBlocks: "thinking blocks", record.VisibleBlocks: "thinking blocks",
		record.Replies: "replies", record.MeasuredReplies: "replies", record.CacheExpectedTokens: "cached tokens",
	}[den[0]]
	if !ok {
		return "events"
	}
	return name
}

// finding returns the foremost finding about a metric, or nil.
func (b *builder) finding(id metric.ID) *drift.Finding {
	if i := slices.IndexFunc(b.Findings, func(f drift.Finding) bool { return f.Metric == id }); i >= 0 {
		return &b.Findings[i]
	}
	return nil
}

// result returns the analysis of a metric, which is bare if there was none.
func (b *builder) result(id metric.ID) *drift.MetricResult {
	if i := slices.IndexFunc(b.Metrics, func(r drift.MetricResult) bool { return r.Metric.ID == id }); i >= 0 {
		return &b.Metrics[i]
	}
	def, _ := metric.Lookup(id)
	return &drift.MetricResult{Metric: def}
}

// name returns a metric's name for the middle of a sentence.
func (b *builder) name(id metric.ID) string { return Lower(b.result(id).Metric.Name) }
