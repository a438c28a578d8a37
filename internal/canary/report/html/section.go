package html

import (
	"fmt"
	"html/template"

	"cc-canary/internal/canary/report"
)

// A section is a part of the report with its pictures. Where it has any, its
// tables are folded away beneath them.
type section struct {
	report.Section
	Findings []finding
	Cards    []card
	Figures  []figure
	Grid     string // the class that sets the figures side by side, if any
	Key      string // how to read the cards or figures
}

// A figure is a titled chart: a plot, or rows over a shared axis.
type figure struct {
	Title, Subtitle string
	Plot            template.HTML
	Rows            []row
	Axis            template.HTML
	Note            string
}

// A row is one line of a chart, with its figures as text.
type row struct {
	Name, Detail string
	Picture      template.HTML
	Value, Range string
	Band         report.Band
	Status       string
}

// A finding is one with an anchor, and a picture of its causes.
type finding struct {
	report.Finding
	Number    int
	Anchor    string
	Unscored  bool   // its metric is no measure of quality
	Card      string // the anchor of its metric's card, if it has one
	Breakdown *figure
}

func newSection(r *report.Report, from report.Section) section {
	s := section{Section: from}
	c := &r.Charts
	for i, f := range from.Findings {
		shown := finding{Finding: f, Number: i + 1, Anchor: fmt.Sprintf("%s-%d", s.ID, i+1), Breakdown: causeFigure(f)}
		for _, m := range c.Metrics {
			if m.ID != f.Metric {
				continue
			}
			shown.Unscored = !m.Scored
			if drawn(c, &m) {
				shown.Card = cardAnchor(m.ID)
			}
		}
		s.Findings = append(s.Findings, shown)
	}
	switch s.ID {
	case report.HeadlineSection, report.MetricsSection:
		s.Cards, s.Key = metricCards(c, s.ID == report.HeadlineSection)
	case report.WeeksSection:
		s.Figures, s.Key = weekFigures(c)
		s.Grid = "pairs"
	case report.VersionsSection:
		s.Figures, s.Key = versionFigures(c.Comparisons)
	case report.PeopleSection:
		s.Figures = comparisonFigures(c.Comparisons)
		s.Key = intervalKey
	case report.HoursSection:
		s.Figures = hourFigures(c)
	case report.VisibilitySection:
		s.Figures = visibilityFigures(c)
	case report.WordsSection:
		s.Figures = shiftFigures(c.Words, "Uses per 1,000 typed prompts", "use", report.Number)
	case report.ToolsSection:
		s.Figures = shiftFigures(c.Tools, "Share of all tool calls", "call", report.WholePercent)
	}
	return s
}

// Course says which way a finding went, and when.
func (f finding) Course() string {
	text := "changed"
	switch {
	case f.Band == report.Red:
		text = "worse"
	case f.Band == report.Green && !f.Unscored:
		text = "better"
	}
	if f.Date != 0 {
		text += " from " + report.ShortDate(f.Date)
	}
	if f.End != 0 {
		text += " until " + report.ShortDate(f.End)
	}
	return text
}

// Folded reports whether the section's tables wait behind a click: it has a
// picture of them, or they are too long to scroll past.
func (s section) Folded() bool {
	const longTable = 100
	return len(s.Tables) > 0 && (s.pictured() || len(s.Tables[0].Rows) > longTable)
}

// pictured reports whether the section has pictures of what its tables say.
func (s section) pictured() bool { return len(s.Cards)+len(s.Figures) > 0 }
