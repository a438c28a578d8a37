package report

import (
	"fmt"
	"slices"

	"cc-canary/internal/drift"
	"cc-canary/internal/metric"
)

// metric returns one metric's figures.
func (b *builder) metric(r *drift.MetricResult) Metric {
	def := &r.Metric
	m := Metric{
		ID: def.ID, Name: def.Name, Meaning: def.Meaning, Unit: def.Unit, Worse: def.Worse, Headline: def.Headline,
		Band: Band(r.Band), Status: b.status(r),
	}
	m.UnitText, m.Sample = Units(r)
	optional := func(value *float64) Figure {
		if value == nil {
			return Figure{Text: unknown}
		}
		return figure(*value, true, m.Format)
	}
	m.Overall, m.Before, m.After = optional(r.Overall), optional(r.Before), optional(r.After)
	m.Change = change(m.Before, m.After)
	for i := range b.days {
		ratio := def.Over(b.days[i : i+1])
		value, known := def.Value(ratio)
		m.Days = append(m.Days, Point{Date: b.days[i].Date, Figure: figure(value, known, m.Format), N: ratio.Den})
	}
	return m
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

func sampleName(den []metric.Counter) string {
	if slices.Equal(den, []metric.Counter{metric.Edits, metric.Writes}) {
		return "changes"
	}
	name, ok := map[metric.Counter]string{
		metric.Edits: "edits", metric.ToolCalls: "tool calls", metric.CoveredCalls: "tool calls",
		metric.CoveredPrompts: "typed prompts", metric.Turns: "turns", metric.TurnEnds: "turns",
		metric.ThinkingBlocks: "thinking blocks", metric.SignedBlocks: "thinking blocks", metric.VisibleBlocks: "thinking blocks",
		metric.Replies: "replies", metric.MeasuredReplies: "replies", metric.CacheExpectedTokens: "cached tokens",
	}[den[0]]
	if !ok {
		return "events"
	}
	return name
}

// status puts a metric's band into words.
func (b *builder) status(r *drift.MetricResult) string {
	found := b.finding(r.Metric.ID)
	switch {
	case r.Overall == nil:
		return "no data"
	case r.Thinking != nil && !r.Thinking.Comparable && b.hasSides() && len(r.Thinking.Models) > 1:
		return "not comparable"
	case r.Band == drift.NoBand:
		return "nothing to compare"
	case r.Band == drift.Red && found != nil && found.Date != b.Split.Date:
		return "worse from " + ShortDate(found.Date)
	case r.Band == drift.Red:
		return "worse"
	case r.Band == drift.Yellow && r.Metric.Worse == metric.Neither:
		return "changed by the client"
	case found != nil && r.Role != drift.Decides:
		return "changed, not scored"
	case r.Role == drift.Shown:
		return "not scored"
	case r.P == nil:
		return "too little to test"
	case r.Band == drift.Yellow:
		return "worse, within chance"
	case found != nil && found.Direction == drift.Better && found.Date != b.Split.Date:
		return "better from " + ShortDate(found.Date)
	case found != nil && found.Direction == drift.Better:
		return "better"
	}
	return "no clear change"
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

// metricTable returns the headline metrics, or the others.
func (b *builder) metricTable(headline bool) Table {
	t := Table{Columns: b.sideColumns("Metric")}
	if b.hasSides() {
		t.Caption = fmt.Sprintf("Before: %s. After: %s.", b.stretch(b.before), b.stretch(b.after))
		if rest := len(b.days) - len(b.before) - len(b.after); rest > 0 {
			t.Caption += " The " + Counted(rest, "active day") + " since the recovery are left out."
		}
		t.Columns = append(t.Columns, Column{Name: "Change", Numeric: true}, Column{Name: "Band"})
	}
	for i, m := range b.charts.Metrics {
		if m.Headline != headline {
			continue
		}
		name := m.Name
		switch thinking := b.Metrics[i].Thinking; {
		case m.Unit == metric.PerThousand:
			name += " per 1,000 calls"
		case thinking == nil || !m.Overall.Known:
		case thinking.Basis.Measured():
			name += " in " + thinking.Basis.String()
		default:
			name += ", estimated"
		}
		row := cells(name, m.Overall.Text)
		if b.hasSides() {
			row = append(cells(name, m.Before.Text, m.After.Text, m.Change.Text), Cell{Text: m.Status, Band: m.Band})
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// stretch describes some active days.
func (b *builder) stretch(days []metric.Day) string {
	return b.span(days[0].Date, days[len(days)-1].Date) + ", " + Counted(len(days), "active day")
}

func (b *builder) span(from, until metric.Date) string {
	if from == until {
		return b.date(from)
	}
	return b.date(from) + " to " + b.date(until)
}

func (b *builder) headline() Section {
	s := Section{ID: HeadlineSection, Title: "Headline metrics", Tables: []Table{b.metricTable(true)}}
	var elsewhere []string
	for _, m := range b.charts.Metrics {
		if m.Band == Red && !m.Headline {
			elsewhere = append(elsewhere, Lower(m.Name))
		}
	}
	if len(elsewhere) > 0 {
		s.Notes = append(s.Notes, "Red among the other metrics, in the appendix: "+Series(elsewhere)+".")
	}
	if b.hasSides() {
		s.Notes = append(s.Notes, "Red is worse, with evidence. Yellow is worse by a size that matters, but is no evidence of a regression. Green is the rest.")
	} else {
		s.Notes = append(s.Notes, "There is no before and after to compare, as that takes an active day on each side of a date.")
	}
	if note := b.thinkingNote(); note != "" {
		s.Notes = append(s.Notes, note)
	}
	return s
}

// thinkingNote says what the length of thinking was taken from.
func (b *builder) thinkingNote() string {
	r := b.result(metric.ThinkingLength)
	t := r.Thinking
	if t == nil || r.Overall == nil {
		return ""
	}
	note := "Thinking length is measured, in " + t.Basis.String() + "."
	if !t.Basis.Measured() {
		note = "Thinking length is estimated from the length of each thinking block's signature, in characters."
	}
	switch {
	case t.Basis == metric.ByText || len(t.Models) < 2:
		return note
	case t.Comparable || !b.hasSides():
		return note + " That unit differs between models, so each is compared with itself, on the scale of " + Logged(t.Models[0]) + "."
	}
	return note + " That unit differs between models, and no model thought on both sides of the split."
}

func (b *builder) allMetrics() Section {
	var moved []string
	for _, m := range b.charts.Metrics {
		if !m.Headline && (m.Band == Red || m.Band == Yellow) {
			moved = append(moved, Lower(m.Name))
		}
	}
	text := "None of these is worse by a size that matters."
	switch {
	case !b.hasSides():
		text = "These are for the whole window."
	case len(moved) > 0:
		text = "Of these, " + Series(moved) + " moved the wrong way. Only a red band is evidence."
	}
	s := section(MetricsSection, "The other metrics", text)
	s.Tables = []Table{b.metricTable(false)}
	return s
}
