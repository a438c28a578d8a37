package pool

import (
	"cmp"
	"slices"

	"cc-canary/internal/canary/pool/meta"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/report/text"
	"cc-canary/internal/order"
)

// health returns the chart of the group's days, with the changes that findings go with.
func (b *builder) health() report.Charts {
	if len(b.Days) == 0 {
		return report.Charts{}
	}
	c := report.Charts{From: b.Days[0].Date, Until: b.Days[len(b.Days)-1].Date, HealthSample: text.New("pool.health.sample")}
	for _, d := range b.Days {
		score := report.Figure{Value: d.Score, Known: true, Text: text.Number(d.Score)}
		c.Health = append(c.Health, report.Point{Date: d.Date, Figure: score, N: int64(d.People)})
	}
	if len(b.Findings) == 0 {
		return c
	}
	first := b.Findings[0].Trigger
	c.Split = first.Date
	c.SplitTested = true
	c.SplitLabel = text.New("pool.health.shared", "date", report.ShortDate(first.Date))
	if first.Kind != meta.SameDate {
		c.SplitLabel = text.New("pool.health.half", "date", report.ShortDate(first.Date))
	}
	for _, f := range b.Findings {
		for _, t := range append([]meta.Trigger{f.Trigger}, f.Rivals...) {
			e := report.Event{Date: t.Date, Kind: report.EventKind(t.Kind), Label: report.Logged(t.Value)}
			e.Text = text.New("pool.health.moved", "name", e.Label)
			if t.Value != "" && !slices.ContainsFunc(c.Events, func(old report.Event) bool { return old.Label.Equal(e.Label) }) {
				c.Events = append(c.Events, e)
			}
		}
	}
	order.Stable(c.Events, func(a, b report.Event) int { return cmp.Compare(a.Date, b.Date) })
	return c
}

// weeks tabulates the group's health.
func (b *builder) weeks() report.Section {
	t := report.Table{Columns: []report.Column{
		{Name: text.New("pool.column.week")},
		{Name: text.New("pool.column.active_days"), Numeric: true},
		{Name: text.New("pool.column.health"), Numeric: true},
	}}
	for days := b.Days; len(days) > 0; {
		week := days[0].Date.Monday()
		worked := 0
		sum := 0.0
		for ; len(days) > 0 && days[0].Date.Monday() == week; days = days[1:] {
			worked += days[0].People
			sum += days[0].Score * float64(days[0].People)
		}
		t.Rows = append(t.Rows, []report.Cell{{Text: report.NumericDate(week)}, {Text: text.Count(worked)}, {Text: text.Number(sum / float64(worked))}})
	}
	return report.Section{
		ID: report.TimelineSection, Title: text.New("pool.weeks"), Tables: []report.Table{t},
		Slot:  report.Slot{Text: text.New("pool.weeks.lead")},
		Notes: []text.Message{text.New("pool.weeks.note")},
	}
}
