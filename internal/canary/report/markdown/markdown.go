// Package markdown renders a report as Markdown that reads well both rendered
// and raw, in a terminal. It chooses no words and computes no figures.
package markdown

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"cc-canary/internal/canary/narrative"
	"cc-canary/internal/canary/report"
)

// Render writes the report to w.
func Render(w io.Writer, r *report.Report) error {
	var p page
	p.add("# " + text(r.Title))
	p.add(text(r.Subtitle))
	for _, notice := range r.Notices {
		p.add("> " + text(notice))
	}
	p.add("## " + mark(r.Verdict.Band) + "Verdict: " + text(r.Verdict.Label))
	p.add(r.VerdictLine.Render(narrative.Markdown))
	p.facts(r.Answers)
	p.add(r.Summary.Render(narrative.Markdown))

	for i := range r.Sections {
		p.add("## " + text(r.Sections[i].Title))
		p.section(&r.Sections[i], &r.Charts)
	}
	if len(r.Appendices) > 0 {
		p.add("## Appendices")
	}
	for i := range r.Appendices {
		p.add(fmt.Sprintf("### %c. %s", 'A'+i, text(r.Appendices[i].Title)))
		p.section(&r.Appendices[i], &r.Charts)
	}
	if d := r.Draft; d != nil {
		p.add("## " + text(d.Title))
		p.add(text(d.Intro))
		p.code(d.Lines)
	}
	p.add("---")
	p.add(text(r.Footer))
	if len(r.Slots()) > 0 {
		p.add(r.Stamp(narrative.Markdown))
	}
	_, err := io.WriteString(w, strings.Join(p, "\n\n")+"\n")
	return err
}

// A page is a run of blocks, which blank lines will separate.
type page []string

func (p *page) add(block string) {
	if block != "" {
		*p = append(*p, block)
	}
}

func (p *page) section(s *report.Section, charts *report.Charts) {
	p.add(s.Slot.Render(narrative.Markdown))
	if s.ID == report.TimelineSection {
		p.code(healthLines(charts))
	}
	for i := range s.Findings {
		p.finding(i+1, &s.Findings[i])
	}
	p.facts(s.Items)
	for i := range s.Tables {
		p.add(text(s.Tables[i].Caption))
		p.add(table(&s.Tables[i]))
	}
	for _, note := range s.Notes {
		p.add(text(note))
	}
}

func (p *page) finding(number int, f *report.Finding) {
	p.add(fmt.Sprintf("### %d. %s%s (%s)", number, mark(f.Band), text(f.Title), text(f.Class)))
	p.add(f.Slot.Render(narrative.Markdown))
	facts := slices.Clip(f.Facts)
	if len(f.Causes) > 0 {
		var parts []string
		for _, c := range f.Causes {
			parts = append(parts, c.Name+" "+c.Share.Text)
		}
		facts = append(facts, report.Fact{Label: "Share of the change due to", Text: strings.Join(parts, ", ") + "."})
	}
	p.facts(facts)
}

func (p *page) facts(facts []report.Fact) {
	var items []string
	for _, f := range facts {
		items = append(items, "- **"+text(f.Label)+":** "+text(f.Text))
	}
	p.add(strings.Join(items, "\n"))
}

// code adds lines as they are. Nothing can be escaped there, so what would end
// the block or pass for a slot's marker is broken up instead.
func (p *page) code(lines []string) {
	if len(lines) == 0 {
		return
	}
	defuse := strings.NewReplacer("`", "'", "<!--", "<! --")
	block := []string{"```text"}
	for _, line := range lines {
		block = append(block, defuse.Replace(narrative.OneLine(line)))
	}
	p.add(strings.Join(append(block, "```"), "\n"))
}

func text(s string) string { return narrative.Markdown.Escape(s) }

// mark returns a band's colour. The words beside it always say the same.
func mark(band report.Band) string {
	return map[report.Band]string{report.Green: "🟢 ", report.Yellow: "🟡 ", report.Red: "🔴 ", report.NoBand: "⚪ "}[band]
}
