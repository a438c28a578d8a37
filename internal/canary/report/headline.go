package report

import (
	"fmt"

	"cc-canary/internal/canary/metric"
)

// metricTable returns the headline metrics, or the others.
func (b *builder) metricTable(headline bool) Table {
	t := Table{Columns: b.sideColumns("Metric")}
	if b.hasSides() {
		t.Caption = fmt.Sprintf("Before: %s. After: %s.", b.stretch(b.before), b.stretch(b.after))
		if b.Split.Date < b.after[0].Date {
			t.Caption += " There was no activity on " + b.date(b.Split.Date) + " itself."
		}
		if rest := len(b.days) - len(b.before) - len(b.after); rest > 0 {
			t.Caption += " That leaves out the " + Counted(rest, "active day") + " since the recovery."
		}
		t.Columns = append(t.Columns, Column{Name: "Change", Numeric: true}, Column{Name: "Band"})
	}
	for _, m := range b.charts.Metrics {
		if m.Headline != headline {
			continue
		}
		row := cells(m.Label, m.Overall.Text)
		if b.hasSides() {
			row = append(cells(m.Label, m.Before.Text, m.After.Text, m.Change.Text), Cell{Text: m.Status, Band: m.Band})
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
		s.Notes = append(s.Notes, "Red is worse, with evidence. Yellow is a move the wrong way, or a change in logging, that is no evidence of a regression. "+
			"Green is the rest. A metric that is not scored has no part in the verdict.")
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
	case t.Basis.Measured() || len(t.Models) < 2:
		return note
	case t.Comparable || !b.hasSides():
		return note + " That unit differs between models, so the table shows " + Logged(t.Models[0]) + " alone, and the test compares each model with itself."
	}
	return note + " That unit differs between models, and no model thought on both sides of the split."
}

func (b *builder) allMetrics() Section {
	text := "The metrics outside the headline table, over the whole window."
	if b.hasSides() {
		text = "Outside the headline table, no scored metric is shown to have changed."
	}
	if moved := b.moved(func(m *metric.Metric) bool { return !m.Headline }); moved != "" {
		text = "These are the metrics outside the headline table. " + moved
	}
	s := section(MetricsSection, "The other metrics", text)
	s.Tables = []Table{b.metricTable(false)}
	return s
}
