package report

import (
	"math"
	"slices"
	"strconv"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/report/document"
)

// toldChanges is how many findings a report tells in full; the JSON has all.
const toldChanges = 3

// findingsSection tells the first changes in full, and names the next. One cause
// moves many metrics, and is told once.
func findingsSection(s *Story) document.Section {
	const withSlots = 5
	section := document.Section{ID: "findings", Title: catalog.New("section.findings")}
	if len(s.Changes) == 0 {
		section.Slot = document.Slot{Name: "finding-1", Text: catalog.New("finding.none")}
		if !s.Judged() {
			section.Slot.Text = catalog.New("finding.untested")
		}
		return section
	}
	var key, others []catalog.Message
	for i, c := range s.Changes {
		slot := "finding-" + strconv.Itoa(i+1)
		if i >= toldChanges {
			others = append(others, catalog.New("finding.named", "metric", c.measure.Name(), "change", catalog.SignedPercent(c.Change.Factor-1), "period", c.Period()))
			if i < withSlots {
				section.Spare = append(section.Spare, slot)
			}
			continue
		}
		text := []catalog.Message{
			catalog.New("metric." + string(c.Metric) + ".meaning"),
			catalog.New("finding.range", "low", catalog.SignedPercent(c.Change.Low-1), "high", catalog.SignedPercent(c.Change.High-1)),
		}
		if i > 0 && c.weight().String() != s.Changes[i-1].weight().String() {
			text = append(text, c.weight())
		}
		// The first screen has the cause of a regression.
		told := i == 0 && c.Decisive || slices.ContainsFunc(s.Changes[:i], func(o Change) bool { return o.Date == c.Date && o.Cause == c.Cause })
		if !told && !c.unexplained() {
			text = append(text, c.cause(), c.incidentLine())
		}
		section.Parts = append(section.Parts, document.Section{
			Title: catalog.New("finding.heading", "finding", c.Title(), "about", catalog.Commas(c.Period(), ClassName(c.Class))),
			Band:  findingBand(&c.Finding, c.measure.Role),
			Slot:  document.Slot{Name: slot, Text: catalog.Sentences(text...)},
		})
		meaning := catalog.New("class." + catalog.Slug(c.Class) + ".meaning")
		if !slices.ContainsFunc(key, func(m catalog.Message) bool { return m.String() == meaning.String() }) {
			key = append(key, meaning)
		}
	}
	if len(others) > 0 {
		section.AddNote(catalog.New("finding.others", "findings", document.Few(others)))
	}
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
	var dates catalog.Message
	if c.Earliest != c.Latest {
		dates = catalog.New("cause.dates", "date", s.window.Date(c.Date), "dates", document.Dates(c.Earliest, c.Latest, s.window.Date))
	}
	section := document.NewSection("root-cause", catalog.Sentences(c.grounds(), dates))

	table := document.NewTable(catalog.New("cause.parts", "metric", c.measure.Name()), catalog.New("column.cause"), catalog.New("column.part"))
	rest := 1.0
	for _, p := range c.parts() {
		share := math.Round(100*p.share) / 100
		if p.share >= notablePart {
			table.AddRow(document.Upper(p.name), catalog.WholePercent(share))[1].Bar = share
			rest -= share
		}
	}
	if rest >= notablePart || len(table.Rows) > 1 && rest >= 0.01 {
		table.AddRow(document.Upper(catalog.New("part.remainder")), catalog.WholePercent(rest))[1].Bar = rest
	}
	// One cause for the whole change needs no table, and where none is known there is none to draw.
	if len(table.Rows) > 1 && c.Cause != drift.CauseUnseen {
		section.AddTable(table)
	}
	return section
}
