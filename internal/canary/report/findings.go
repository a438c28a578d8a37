package report

import (
	"slices"
	"strconv"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report/document"
)

// toldChanges is how many findings a report tells in full; the JSON has all.
const toldChanges = 3

// headlineSection has the headline metrics, those that the verdict rests on, and any that changed.
func headlineSection(s *Story) document.Section {
	section := document.Section{ID: "headline", Title: catalog.New("section.headline"), Slot: document.Slot{Text: catalog.New("headline.no_sides")}}
	table := document.NewTable(catalog.Message{}, catalog.New("column.metric"), catalog.New("column.overall"))
	if s.sided {
		table = document.NewTable(catalog.Message{}, catalog.New("column.metric"),
			catalog.New("column.before"), catalog.New("column.after"), catalog.New("column.change"))
		table.Columns = append(table.Columns, document.Column{Name: catalog.New("column.status")})
		section.Slot.Text = catalog.New("headline.compared", "from", s.window.Date(s.Split.From), "before", s.Split.DaysBefore,
			"date", s.window.Date(s.Split.Date), "until", s.window.Date(s.Split.Until), "after", s.Split.DaysAfter)
	}
	if s.sided && !s.Split.Tested && s.Split.Rule != drift.Given {
		section.Slot.Text = catalog.Sentences(section.Slot.Text, catalog.New("headline.divider"))
	}

	// What the verdict's sentence is about comes first, then what else the verdict rests on.
	var lead, core, others []*Measure
	for _, m := range s.Measures {
		changed := func(c *Change) bool { return c.measure == m }
		shown := m.Metric.Headline || slices.ContainsFunc(first(s.Changes, toldChanges), changed)
		switch {
		case slices.ContainsFunc(s.Lead, changed):
			lead = append(lead, m)
		case m.Bound.Outcome != "", shown && m.Band == document.Red:
			core = append(core, m)
		case shown:
			others = append(others, m)
		}
	}
	for _, m := range slices.Concat(lead, core, others) {
		section.Charts = append(section.Charts, m.Card(s.Days))
		// A label has all that changes the meaning of its figures, such as a unit that they don't show.
		label := catalog.New("metric." + string(m.Metric.ID) + ".label")
		if m.Metric.ID == metric.ThinkingLength && m.Overall != nil {
			label = catalog.New("unit.name_in", "metric", label, "unit", m.Unit)
		}
		if s.sided {
			table.AddRow(m.ofModel(label), m.figure(m.Before), m.figure(m.After), catalog.SignedPercent(m.Factor-1), m.Standing)[4].Band = m.Band
		} else {
			table.AddRow(m.ofModel(label), m.figure(m.Overall))
		}
	}
	table.Charted = true
	section.AddTable(table)
	return section
}

// findingsSection tells the first changes in full, and names the next. One cause
// moves many metrics, and is told once.
func findingsSection(s *Story) document.Section {
	const withSlots = 5
	section := document.Section{ID: "findings", Title: catalog.New("section.findings")}
	switch {
	case len(s.Changes) > 0:
	case s.Judged:
		section.Slot = document.Slot{Name: "finding-1", Text: catalog.New("finding.none")}
	default:
		section.Slot = document.Slot{Name: "finding-1", Text: catalog.New("finding.untested")}
	}
	var key, others []catalog.Message
	for i, c := range s.Changes {
		slot := "finding-" + strconv.Itoa(i+1)
		if i >= toldChanges {
			others = append(others, catalog.New("finding.named", "metric", c.measure.Name, "change", catalog.SignedPercent(c.Change.Factor-1), "period", c.period))
			section.Spare = first(append(section.Spare, slot), withSlots-toldChanges)
			continue
		}
		text := []catalog.Message{
			catalog.New("metric." + string(c.Metric) + ".meaning"),
			catalog.New("finding.range", "low", catalog.SignedPercent(c.Change.Low-1), "high", catalog.SignedPercent(c.Change.High-1)),
		}
		if i > 0 && c.weight.String() != s.Changes[i-1].weight.String() {
			text = append(text, c.weight)
		}
		// The first screen has the cause of a regression.
		told := i == 0 && c.Decisive || slices.ContainsFunc(s.Changes[:i], func(o *Change) bool { return o.Date == c.Date && o.Cause == c.Cause })
		if !told && !c.unexplained {
			text = append(text, c.cause, c.incident)
		}
		section.Parts = append(section.Parts, document.Section{
			Title: catalog.New("finding.heading", "finding", c.Title, "about", catalog.Commas(c.period, ClassName(c.Class))),
			Band:  findingBand(&c.Finding, c.measure.Role),
			Slot:  document.Slot{Name: slot, Text: catalog.Sentences(text...)},
		})
		if !slices.ContainsFunc(s.Changes[:i], func(o *Change) bool { return o.Class == c.Class }) {
			key = append(key, catalog.New("class."+catalog.Slug(c.Class)+".meaning"))
		}
	}
	section.AddNote(catalog.New("finding.others", "findings", document.Few(others)))
	section.AddNote(key...)
	return section
}

// causeSection gives the grounds for the cause that the first screen names. Without
// a regression there is no cause, and no section.
func causeSection(s *Story) document.Section {
	if len(s.Lead) == 0 {
		return document.Section{}
	}
	c := s.Lead[0]
	grounds := catalog.New("class." + catalog.Slug(c.Class) + ".reason")
	if c.Class == drift.ModelSide && !c.mixRuledOut {
		grounds = catalog.New("cause.mostly_not_mix")
	}
	if c.Earliest != c.Latest {
		grounds = catalog.Sentences(grounds, catalog.New("cause.dates", "date", s.window.Date(c.Date), "dates", document.Dates(c.Earliest, c.Latest, s.window.Date)))
	}
	return document.NewSection("root-cause", grounds)
}

// helpSection has all the steps, of which the first screen gives the first.
func helpSection(s *Story) document.Section {
	var lead catalog.Message
	switch {
	case s.Input.Demo:
		lead = catalog.New("help.demo")
	case len(s.Lead) > 0:
		lead = catalog.New("help." + s.Lead[0].course())
	}
	section := document.NewSection("what-would-help", lead)
	section.Items = s.Steps
	return section
}
