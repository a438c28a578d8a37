package report

import (
	"slices"
	"strings"

	"cc-canary/internal/canary/narrative"
	"cc-canary/internal/canary/report/text"
)

// Stamp returns the comment that lets narrative be filled into the saved file.
// A renderer writes it once, as it is, after the last slot.
func (r *Report) Stamp(format narrative.Format, lang *text.Language) string {
	var replaceable []string
	for _, s := range r.Slots() {
		replaceable = append(replaceable, lang.Say(s.Text))
	}
	lasting := passages{lang: lang}
	lasting.add(r.Title, r.Subtitle)
	lasting.add(r.Notices...)
	lasting.addFacts(r.Answers)
	for _, s := range slices.Concat(r.Sections, r.Appendices) {
		lasting.addSection(&s)
	}
	if r.Draft != nil {
		lasting.add(r.Draft.Lines...)
	}
	return narrative.Stamp(format, string(r.Verdict.Value), lasting.texts, replaceable)
}

// Slots returns the slots that narrative can fill, in the order they are shown.
func (r *Report) Slots() []Slot {
	var slots []Slot
	add := func(s Slot) {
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

// passages collects the text that no narrative replaces.
type passages struct {
	lang  *text.Language
	texts []string
}

func (p *passages) add(messages ...text.Message) {
	for _, m := range messages {
		p.texts = append(p.texts, p.lang.Say(m))
	}
}

func (p *passages) addFacts(facts []Fact) {
	for _, f := range facts {
		p.texts = append(p.texts, p.lang.Say(f.Label)+": "+p.lang.Say(f.Text))
	}
}

func (p *passages) addSection(s *Section) {
	for _, f := range s.Findings {
		p.add(f.Title)
		p.addFacts(f.Facts)
		for _, c := range f.Causes {
			p.add(c.Share.Text)
		}
	}
	p.addFacts(s.Items)
	for i := range s.Tables {
		p.addTable(&s.Tables[i])
	}
	p.add(s.Notes...)
}

// addTable adds the caption, each row and each column.
func (p *passages) addTable(t *Table) {
	p.add(t.Caption)
	down := make([][]string, len(t.Columns))
	for i, c := range t.Columns {
		down[i] = []string{p.lang.Say(c.Name)}
	}
	for _, row := range t.Rows {
		across := make([]string, len(row))
		for i, c := range row {
			across[i] = p.lang.Say(c.Text)
			down[i] = append(down[i], across[i])
		}
		p.texts = append(p.texts, strings.Join(across, narrative.CellSeparator))
	}
	for _, column := range down {
		p.texts = append(p.texts, strings.Join(column, narrative.CellSeparator))
	}
}
