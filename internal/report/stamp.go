package report

import "cc-canary/internal/report/slot"

// Stamp returns the comment that lets narrative be filled into the saved file.
// A renderer writes it once, as it is, after the last slot.
func (r *Report) Stamp(format slot.Format) string {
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
	return slot.Stamp(format, r.Verdict.Label, lasting, replaceable)
}

// Slots returns the slots that narrative can fill, in the order they are shown.
func (r *Report) Slots() []slot.Slot {
	var slots []slot.Slot
	add := func(s slot.Slot) {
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

// appendText appends all of the section's text that no narrative replaces.
func (s *Section) appendText(text []string) []string {
	for _, f := range s.Findings {
		text = appendFacts(append(text, f.Title), f.Facts)
		for _, c := range f.Causes {
			text = append(text, c.Share.Text)
		}
	}
	text = appendFacts(text, s.Items)
	for _, t := range s.Tables {
		text = append(text, t.Caption)
		for _, c := range t.Columns {
			text = append(text, c.Name)
		}
		for _, row := range t.Rows {
			for _, c := range row {
				text = append(text, c.Text)
			}
		}
	}
	return append(text, s.Notes...)
}

func appendFacts(text []string, facts []Fact) []string {
	for _, f := range facts {
		text = append(text, f.Label, f.Text)
	}
	return text
}
