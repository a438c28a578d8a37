package report

import (
	"strings"

	"cc-canary/internal/canary/narrative"
)

// Stamp returns the comment that lets narrative be filled into the saved file.
// A renderer writes it once, as it is, after the last slot.
func (r *Report) Stamp(format narrative.Format) string {
	var lasting, replaceable []string
	for _, s := range r.Slots() {
		replaceable = append(replaceable, s.Text)
	}
	lasting = append(lasting, r.Title, r.Subtitle)
	lasting = append(lasting, r.Notices...)
	lasting = appendFacts(lasting, r.Answers)
	for _, list := range [][]Section{r.Sections, r.Appendices} {
		for i := range list {
			lasting = list[i].appendText(lasting)
		}
	}
	if r.Draft != nil {
		lasting = append(lasting, r.Draft.Lines...)
	}
	return narrative.Stamp(format, r.Verdict.Label, lasting, replaceable)
}

// Slots returns the slots that narrative can fill, in the order they are shown.
func (r *Report) Slots() []narrative.Slot {
	var slots []narrative.Slot
	add := func(s narrative.Slot) {
		if s.Name != "" {
			slots = append(slots, s)
		}
	}
	add(r.VerdictLine)
	add(r.Summary)
	for _, list := range [][]Section{r.Sections, r.Appendices} {
		for i := range list {
			add(list[i].Slot)
			for _, f := range list[i].Findings {
				add(f.Slot)
			}
		}
	}
	return slots
}

// appendText appends the section's passages that no narrative replaces.
func (s *Section) appendText(text []string) []string {
	for _, f := range s.Findings {
		text = appendFacts(append(text, f.Title), f.Facts)
		for _, c := range f.Causes {
			text = append(text, c.Share.Text)
		}
	}
	text = appendFacts(text, s.Items)
	for i := range s.Tables {
		text = s.Tables[i].appendText(text)
	}
	return append(text, s.Notes...)
}

// appendText appends the caption, each row and each column.
func (t *Table) appendText(text []string) []string {
	text = append(text, t.Caption)
	columns := make([][]string, len(t.Columns))
	for i, c := range t.Columns {
		columns[i] = []string{c.Name}
	}
	for _, row := range t.Rows {
		texts := make([]string, len(row))
		for i, c := range row {
			texts[i], columns[i] = c.Text, append(columns[i], c.Text)
		}
		text = append(text, strings.Join(texts, narrative.CellSeparator))
	}
	for _, column := range columns {
		text = append(text, strings.Join(column, narrative.CellSeparator))
	}
	return text
}

func appendFacts(text []string, facts []Fact) []string {
	for _, f := range facts {
		text = append(text, f.Label+": "+f.Text)
	}
	return text
}
