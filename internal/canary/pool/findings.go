package pool

import (
	"cmp"
	"fmt"
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/narrative"
	"cc-canary/internal/canary/pool/meta"
	"cc-canary/internal/canary/report"
)

func (b *builder) findings() report.Section {
	s := report.Section{ID: report.FindingsSection, Title: "What they share"}
	switch {
	case b.Tested < meta.MinPeople:
		s.Slot.Text = "No shared change could be tested."
	case len(b.Findings) == 0:
		s.Slot.Text = fmt.Sprintf("No metric changed beyond chance on one date, with one model or with one client version. The widest test compared %s.", people(b.Tested))
	}
	for i := range b.Findings {
		f := &b.Findings[i]
		text := why(f)
		alike := func(g meta.Finding) bool {
			const week = 7 // two metrics rarely date one change to the same day
			return why(&g) == text && max(g.Trigger.Date-f.Trigger.Date, f.Trigger.Date-g.Trigger.Date) <= week
		}
		if same := slices.IndexFunc(b.Findings[:i], alike); same >= 0 {
			text = fmt.Sprintf("It goes with the same change as finding %d.", same+1)
		}
		s.Findings = append(s.Findings, report.Finding{
			Metric: f.Metric, Title: title(f), Date: f.Trigger.Date, Band: band(f), Class: "same " + string(f.Trigger.Kind),
			Slot: narrative.Slot{Text: text},
			Facts: []report.Fact{
				{Label: "When", Text: when(f)},
				{Label: "Size", Text: report.Estimate(f.Change) + " on average; the range is the 95% interval."},
				{Label: "Who", Text: fmt.Sprintf("It moved that way for %s of the %s with days on both sides.", report.Count(f.Agree), people(len(f.People)))},
				{Label: "Evidence", Text: "Chance gives a shared change this clear in " + report.Chance(f.P) + " of groups."},
			},
		})
	}
	return s
}

func title(f *meta.Finding) string {
	way, size := report.Movement(f.Change.Factor)
	return metricName(f.Metric) + map[string]string{"fall": " fell by ", "rise": " rose by "}[way] + size
}

func band(f *meta.Finding) report.Band {
	if f.Direction == drift.Better {
		return report.Green
	}
	return report.Red
}

// changes returns each person's part in the first few findings, as tables and
// as intervals to draw.
func (b *builder) changes() (report.Section, []report.Comparison) {
	const maxFindings = 3
	s := report.Section{
		ID: report.PeopleSection, Title: "Person by person",
		Slot: narrative.Slot{Text: "A change too small for anyone to see alone shows when people lean the same way."},
	}
	if len(b.Findings) > maxFindings {
		s.Notes = []string{fmt.Sprintf("These are the first %d findings of %d.", maxFindings, len(b.Findings))}
	}
	var comparisons []report.Comparison
	for _, f := range b.Findings[:min(len(b.Findings), maxFindings)] {
		c := report.Comparison{
			Other: metricName(f.Metric) + ": each person", Base: "their own past", Comparable: true, Text: report.Upper(with(f.Trigger)) + ".",
		}
		shown := f.People
		if len(shown) > maxListed {
			shown = deciles(shown)
			c.Text += " Of " + people(len(f.People)) + " in order of their change, these stand at each tenth of the way."
		}
		t := report.Table{
			Caption: c.Other + " against " + c.Base + ". " + c.Text,
			Columns: []report.Column{{Name: "Who"}, {Name: "From"}, {Name: "Change (95% interval)", Numeric: true}},
		}
		add := func(name string, from metric.Date, e drift.Estimate) {
			c.Differences = append(c.Differences, report.Difference{
				Metric: f.Metric, Name: name, Change: relative(e.Factor), Low: relative(e.Low), High: relative(e.High),
			})
			t.Rows = append(t.Rows, []report.Cell{{Text: name}, {Text: from.String()}, {Text: report.Estimate(e)}})
		}
		add("Together", f.Trigger.Date, f.Change)
		c.Differences[0].Band, c.Differences[0].Status = band(&f), string(f.Direction)
		for _, p := range shown {
			add(report.Upper(Name(p.Person)), p.Date, p.Change)
		}
		comparisons, s.Tables = append(comparisons, c), append(s.Tables, t)
	}
	return s, comparisons
}

// deciles returns the people with the least and the greatest change, and those
// at each tenth of the way between.
func deciles(all []meta.PersonChange) []meta.PersonChange {
	all = slices.Clone(all)
	slices.SortStableFunc(all, func(a, b meta.PersonChange) int { return cmp.Compare(a.Change.Factor, b.Change.Factor) })
	picked := make([]meta.PersonChange, 11)
	for i := range picked {
		picked[i] = all[i*(len(all)-1)/10]
	}
	return picked
}

func relative(factor float64) report.Figure {
	return report.Figure{Value: factor - 1, Known: true, Text: report.SignedPercent(factor - 1)}
}

// metricName returns the name of a metric, which a later release may have added.
func metricName(id metric.ID) string {
	if m, ok := metric.Lookup(id); ok {
		return m.Name
	}
	return "A metric of a newer release"
}
