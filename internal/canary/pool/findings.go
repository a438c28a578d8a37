package pool

import (
	"cmp"
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/pool/meta"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/report/text"
	"cc-canary/internal/order"
)

func (b *builder) findings() report.Section {
	s := report.Section{ID: report.FindingsSection, Title: text.New("pool.shared")}
	switch {
	case b.Tested < meta.MinPeople:
		s.Slot.Text = text.New("pool.shared.untested")
	case len(b.Findings) == 0:
		s.Slot.Text = text.New("pool.shared.none", "people", b.Tested)
	}
	for i := range b.Findings {
		f := &b.Findings[i]
		reason := why(f)
		alike := func(g meta.Finding) bool {
			const week = 7 // two metrics rarely date one change to the same day
			return why(&g).Equal(reason) && max(g.Trigger.Date-f.Trigger.Date, f.Trigger.Date-g.Trigger.Date) <= week
		}
		if same := slices.IndexFunc(b.Findings[:i], alike); same >= 0 {
			reason = text.New("pool.shared.same", "number", same+1)
		}
		s.Findings = append(s.Findings, report.Finding{
			Number: len(s.Findings) + 1, Metric: f.Metric, Title: title(f), Date: f.Trigger.Date, Band: band(f), Class: drift.Class("same " + f.Trigger.Kind),
			Slot: report.Slot{Text: reason},
			Facts: []report.Fact{
				{Label: text.New("pool.when"), Text: when(f)},
				{Label: text.New("pool.size"), Text: text.New("pool.size.text", "estimate", report.Estimate(f.Change))},
				{Label: text.New("pool.who"), Text: text.New("pool.who.text", "agree", f.Agree, "people", len(f.People))},
				{Label: text.New("pool.evidence"), Text: text.New("pool.evidence.text", "chance", report.Chance(f.P))},
			},
		})
	}
	return s
}

func title(f *meta.Finding) text.Message {
	fall, size := report.Movement(f.Change.Factor)
	if fall {
		return text.New("pool.fell", "metric", metricName(f.Metric), "size", size)
	}
	return text.New("pool.rose", "metric", metricName(f.Metric), "size", size)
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
	s := report.Section{ID: report.PeopleSection, Title: text.New("pool.each"), Slot: report.Slot{Text: text.New("pool.each.lead")}}
	if len(b.Findings) > maxFindings {
		s.Notes = []text.Message{text.New("pool.each.first", "shown", maxFindings, "all", len(b.Findings))}
	}
	var comparisons []report.Comparison
	for _, f := range b.Findings[:min(len(b.Findings), maxFindings)] {
		c := report.Comparison{
			Other: text.New("pool.each.other", "metric", metricName(f.Metric)), Base: text.New("pool.each.base"),
			Comparable: true, Text: text.New("pool.each.with", "with", with(f.Trigger)),
		}
		shown := f.People
		if len(shown) > maxListed {
			shown = deciles(shown)
			c.Text = text.Sentences(c.Text, text.New("pool.each.deciles", "people", len(f.People)))
		}
		t := report.Table{
			Caption: text.New("pool.each.caption", "metric", metricName(f.Metric), "text", c.Text),
			Columns: []report.Column{
				{Name: text.New("pool.column.who")}, {Name: text.New("column.from")}, {Name: text.New("pool.column.change"), Numeric: true},
			},
		}
		add := func(name text.Message, from metric.Date, e drift.Estimate) {
			c.Differences = append(c.Differences, report.Difference{
				Metric: f.Metric, Name: name, Change: relative(e.Factor), Low: relative(e.Low), High: relative(e.High),
			})
			t.Rows = append(t.Rows, []report.Cell{{Text: name}, {Text: report.NumericDate(from)}, {Text: report.Estimate(e)}})
		}
		add(text.New("pool.each.together"), f.Trigger.Date, f.Change)
		together := &c.Differences[0]
		together.Band = band(&f)
		together.Status = text.New("pool.direction." + text.Slug(f.Direction))
		together.Clear = true
		for _, p := range shown {
			add(text.New("pool.person.row", "letters", report.Letters(p.Person)), p.Date, p.Change)
		}
		comparisons = append(comparisons, c)
		s.Tables = append(s.Tables, t)
	}
	return s, comparisons
}

// deciles returns the people with the least and the greatest change, and those
// at each tenth of the way between.
func deciles(all []meta.PersonChange) []meta.PersonChange {
	all = slices.Clone(all)
	order.Stable(all, func(a, b meta.PersonChange) int { return cmp.Compare(a.Change.Factor, b.Change.Factor) })
	picked := make([]meta.PersonChange, 11)
	for i := range picked {
		picked[i] = all[i*(len(all)-1)/10]
	}
	return picked
}

func relative(factor float64) report.Figure {
	return report.Figure{Value: factor - 1, Known: true, Text: text.SignedPercent(factor - 1)}
}

// metricName returns the name of a metric, which a later release may have added.
func metricName(id metric.ID) text.Message {
	if _, known := metric.Lookup(id); known {
		return report.MetricName(id)
	}
	return text.New("pool.newer_metric")
}
