package pool

import (
	"cmp"
	"slices"

	"cc-canary/internal/canary/narrative"
	"cc-canary/internal/canary/pool/meta"
	"cc-canary/internal/canary/report"
)

// health returns the chart of the group's days, with the changes that findings go with.
func (b *builder) health() report.Charts {
	if len(b.Days) == 0 {
		return report.Charts{}
	}
	c := report.Charts{From: b.Days[0].Date, Until: b.Days[len(b.Days)-1].Date, HealthSample: "people"}
	for _, d := range b.Days {
		score := report.Figure{Value: d.Score, Known: true, Text: report.Number(d.Score)}
		c.Health = append(c.Health, report.Point{Date: d.Date, Figure: score, N: int64(d.People)})
	}
	if len(b.Findings) == 0 {
		return c
	}
	first := b.Findings[0].Trigger
	c.Split, c.SplitTested, c.SplitLabel = first.Date, true, "Shared change, "+report.ShortDate(first.Date)
	if first.Kind != meta.SameDate {
		c.SplitLabel = "Half switched, " + report.ShortDate(first.Date)
	}
	for _, f := range b.Findings {
		for _, t := range append([]meta.Trigger{f.Trigger}, f.Rivals...) {
			e := report.Event{Date: t.Date, Kind: report.EventKind(t.Kind), Label: report.Logged(t.Value)}
			e.Text = "Half had moved to " + e.Label
			if t.Kind != meta.SameDate && !slices.ContainsFunc(c.Events, func(old report.Event) bool { return old.Label == e.Label }) {
				c.Events = append(c.Events, e)
			}
		}
	}
	slices.SortStableFunc(c.Events, func(a, b report.Event) int { return cmp.Compare(a.Date, b.Date) })
	return c
}

// weeks tabulates the group's health.
func (b *builder) weeks() report.Section {
	t := report.Table{Columns: []report.Column{{Name: "Week of"}, {Name: "Active days", Numeric: true}, {Name: "Health", Numeric: true}}}
	for days := b.Days; len(days) > 0; {
		week, worked, sum := days[0].Date.Monday(), 0, 0.0
		for ; len(days) > 0 && days[0].Date.Monday() == week; days = days[1:] {
			worked += days[0].People
			sum += days[0].Score * float64(days[0].People)
		}
		t.Rows = append(t.Rows, []report.Cell{{Text: week.String()}, {Text: report.Count(worked)}, {Text: report.Number(sum / float64(worked))}})
	}
	return report.Section{
		ID: report.TimelineSection, Title: "Week by week", Tables: []report.Table{t},
		Slot:  narrative.Slot{Text: "Health is the mean of the scored metrics, in standard deviations from each person's own usual day. Higher is better."},
		Notes: []string{"Active days are everyone's, added up. A week in which nobody has a score is left out."},
	}
}
