package report

import (
	"slices"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report/document"
	"cc-canary/internal/canary/timeline"
)

// weeksSection shows cost and three metrics, in charts of every week and a table of the latest.
func weeksSection(s *Story) document.Section {
	const (
		most   = 10 // weeks in a table: as many as the default window touches
		latest = 5  // where there are more
	)
	dates := document.DayAxis(s.Days[0].Date.Monday(), s.Days[len(s.Days)-1].Date)
	axis := document.Axis{Last: (dates.Last - dates.First) / 7, Name: func(week int) catalog.Message { return dates.Name(dates.First + 7*week) }}

	charts := []document.Chart{{Title: catalog.New("week.cost"), Subtitle: catalog.New("week.cost_unit"), Format: catalog.Dollars}}
	table := document.NewTable(catalog.Message{}, catalog.New("column.week"), catalog.New("column.days"), charts[0].Title)
	measures := []*Measure{s.Measure(metric.ReadEdit), s.Measure(metric.ReasoningLoops), s.Measure(metric.TokensPerPrompt)}
	for _, m := range measures {
		charts = append(charts, document.Chart{Title: m.Name, Subtitle: m.Unit, Format: m.Format})
		table.Columns = append(table.Columns, document.Column{Name: catalog.New("metric." + string(m.Metric.ID) + ".label"), Numeric: true})
	}
	for week := range axis.Last + 1 {
		monday := metric.Date(dates.First + 7*week)
		active := daysBetween(s.Days, monday, monday+6)
		if len(active) == 0 {
			continue
		}
		row := table.AddRow(document.NumericDate(monday), catalog.Count(len(active)))
		partial := monday < s.window.From || monday+6 > s.window.Until
		if partial {
			row[1].Text = catalog.New("week.days_partial", "days", len(active))
		}
		add := func(i int, value float64, known bool) {
			row[2+i].Text = catalog.Unknown()
			if known {
				row[2+i] = document.Cell{Text: charts[i].Format(value), Bar: value}
				note := catalog.New("chart.sample", "what", catalog.New("column.days"), "n", row[1].Text)
				charts[i].Points = append(charts[i].Points, document.Point{X: week, Y: value, Thin: partial, Note: note})
			}
		}
		// A model without a price is never shown as free.
		usd, unpriced := metric.Cost(active)
		add(0, usd, usd > 0 || !unpriced)
		if usd > 0 && unpriced {
			row[2].Text = catalog.New("week.at_least", "usd", row[2].Text)
		}
		for i, m := range measures {
			value, known := m.Metric.Value(m.Metric.Over(active))
			add(1+i, value, known)
		}
	}

	section := document.NewSection("weeks", catalog.Sentences(catalog.New("week.lead"), s.Spending.Understated()))
	long := len(table.Rows) > most
	if long {
		table.Caption = catalog.New("week.latest", "n", latest)
		table.Rows = table.Rows[len(table.Rows)-latest:]
	}
	for _, c := range charts {
		c.Columns, c.Axis, c.Reach, c.Sketch = true, axis, 0.1, long
		section.AddChart(c)
	}
	table.Charted = len(section.Charts) > 0
	section.AddTable(table)
	return section
}

// versionsSection sets the latest models against their predecessors, on work that both did.
func versionsSection(s *Story) document.Section {
	const latest = 2
	models := catalog.Each(s.Models, func(use timeline.ModelUse) catalog.Message { return document.Logged(use.Model) })
	compared := filter(s.Comparisons, func(c drift.Comparison) bool { return len(c.Differences) > 0 })
	section := document.NewSection("versions", catalog.New("model.lead"))
	for _, c := range compared[max(0, len(compared)-latest):] {
		section.AddTable(comparisonTable(s, c))
	}
	switch {
	case len(compared) > 0:
	case len(models) == 0:
		section.Slot.Text = catalog.New("model.none")
	case len(models) == 1:
		section.Slot.Text = catalog.New("model.one", "model", models[0])
	default:
		section.Slot.Text = catalog.New("model.apart", "models", document.Few(models))
	}
	return section
}

// comparisonTable has the clear differences between two models, and then the other
// metrics that a verdict rests on.
func comparisonTable(s *Story, c drift.Comparison) document.Table {
	const rows = 3
	caption := catalog.New("model.against", "model", document.Logged(c.B), "base", document.Logged(c.A), "days", c.DaysB, "base_days", c.DaysA)
	t := document.NewTable(caption, catalog.New("column.metric"), catalog.New("column.like_work"))
	t.Columns = append(t.Columns, document.Column{Name: catalog.New("column.status")})
	certain := filter(c.Differences, func(d drift.Difference) bool { return d.Direction != "" })
	others := filter(c.Differences, func(d drift.Difference) bool {
		return d.Direction == "" && slices.Contains([]metric.ID{metric.ReadShare, metric.ThinkingShare, metric.ToolErrorShare}, d.Metric)
	})
	for _, d := range first(append(certain, others...), rows) {
		m := s.Measure(d.Metric)
		row := t.AddRow(m.Name, document.Estimate(d.Adjusted))
		row[1].Interval = &d.Adjusted
		// Red is kept for the evidence behind a verdict, and a difference within chance
		// can be large, so green there would be false comfort.
		switch {
		case d.Direction == "":
			row[2].Text = catalog.New("model.within_chance")
		case m.Role != drift.Decides || m.Metric.PerModel:
			row[2].Text = catalog.New("model.differs")
		case d.Direction == drift.Worse:
			row[2] = document.Cell{Text: catalog.New("gap.worse.name"), Band: document.Yellow}
		default:
			row[2] = document.Cell{Text: catalog.New("gap.better.name"), Band: document.Green}
		}
	}
	return t
}

// timelineSection says how the split's date was chosen, and what changed nearest to it.
func timelineSection(s *Story) document.Section {
	const rows = 5
	type entry struct {
		date metric.Date
		what catalog.Message
	}
	var entries []entry
	for _, e := range s.Timeline {
		// The client updates every few days, so only an update that a cause names has a row.
		named := slices.ContainsFunc(s.Changes, func(c *Change) bool {
			return c.Trigger != nil && *c.Trigger == e || c.Decisive && c.unexplained && slices.Contains(c.Clients, e.To)
		})
		if e.Kind != timeline.ClientChange || named {
			entries = append(entries, entry{e.Date, document.Upper(happened(e))})
		}
	}
	for _, edit := range s.Edits {
		entries = append(entries, entry{edit.Date, catalog.New("timeline.instructions")})
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return int(daysApart(a.date, s.Split.Date) - daysApart(b.date, s.Split.Date)) })
	shown := first(entries, rows)
	slices.SortStableFunc(shown, func(a, b entry) int { return int(a.date - b.date) })

	table := document.Table{Columns: []document.Column{{Name: catalog.New("column.date")}, {Name: catalog.New("column.what_changed")}}}
	for _, e := range shown {
		table.AddRow(document.NumericDate(e.date), e.what)
	}
	var client catalog.Message
	updates := filter(s.Timeline, func(e timeline.Event) bool { return e.Kind == timeline.ClientChange })
	n := len(updates)
	if n > 0 {
		client = catalog.New("timeline.updates", "from", document.Logged(updates[0].From), "to", document.Logged(updates[n-1].To), "steps", n)
	}
	section := document.NewSection("timeline", catalog.New("split."+splitKind(s), "date", s.window.Date(s.Split.Date)), table)
	section.AddNote(client, catalog.New("timeline.more", "n", catalog.Some(len(entries)-rows)))
	return section
}

// splitKind says how the date was chosen, and whether it is evidence.
func splitKind(s *Story) string {
	rule := s.Split.Rule
	searched := rule == drift.Inflection || rule == drift.Median
	switch {
	case !s.sided && rule == drift.Given:
		return "given_outside"
	case !s.sided:
		return "one_day"
	case searched && s.Split.Tested:
		return "tested"
	case searched && s.Reason == drift.Borderline:
		return "nearest"
	default:
		return catalog.Slug(rule)
	}
}
