// Package markdown lays a document out as Markdown that reads well both rendered
// and raw, in a terminal. It chooses no words and computes no figures.
package markdown

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/narrative"
	"cc-canary/internal/canary/report/document"
)

// Render writes a document to w, in a language.
func Render(w io.Writer, d *document.Document, lang *catalog.Language) error {
	p := sheet{lang: lang, format: narrative.Markdown, bold: "**"}
	p.add("# "+p.say(d.Title), p.say(d.Subtitle))
	for _, notice := range d.Notices {
		p.add("> " + p.say(notice))
	}
	p.add("## " + cmp.Or(marks[d.Verdict.Band], "⚪ ") + p.say(catalog.New("report.verdict", "verdict", d.Verdict.Label)))
	p.add(p.slot(d.Line), p.facts(d.Answers), p.slot(d.Summary))
	p.sketches(d.Charts)
	if len(d.Actions) > 0 {
		p.add("### "+p.say(catalog.New("page.word.actions")), p.facts(d.Actions))
	}
	p.sections("##", d.Sections)
	if len(d.Appendices) > 0 {
		p.sections("##", []document.Section{{Title: catalog.New("page.word.appendices"), Parts: d.Appendices}})
	}
	p.add("---", p.say(d.Footer), d.Stamp(narrative.Markdown, lang))
	return p.write(w)
}

// Terminal writes some sections to w. They are to be read raw, so nothing in
// them is escaped, and they take no notes.
func Terminal(w io.Writer, sections []document.Section, lang *catalog.Language) error {
	p := sheet{lang: lang, format: narrative.Text}
	p.sections("##", sections)
	return p.write(w)
}

// A sheet is a run of blocks, which blank lines will separate.
type sheet struct {
	lang   *catalog.Language
	format narrative.Format
	bold   string // the mark on each side of a label
	blocks []string
}

func (p *sheet) add(blocks ...string) { p.blocks = append(p.blocks, blocks...) }

func (p *sheet) write(w io.Writer) error {
	blocks := slices.DeleteFunc(p.blocks, func(block string) bool { return block == "" })
	_, err := io.WriteString(w, strings.Join(blocks, "\n\n")+"\n")
	return err
}

// say returns a message as one line that is shown as it is.
func (p *sheet) say(m catalog.Message) string { return p.format.Escape(p.lang.Say(m)) }

func (p *sheet) slot(s document.Slot) string { return p.format.Slot(s.Name, p.lang.Say(s.Text)) }

// sections adds sections, with headings of the given level, such as "##".
func (p *sheet) sections(level string, sections []document.Section) {
	for _, s := range slices.DeleteFunc(slices.Clone(sections), document.Section.IsZero) {
		p.add(level+" "+marks[s.Band]+p.say(s.Title), p.slot(s.Slot))
		p.sections(level+"#", s.Parts)
		p.add(p.facts(s.Items))
		p.sketches(s.Charts)
		for _, t := range s.Tables {
			p.table(t)
		}
		p.code(s.Code)
		for _, note := range s.Notes {
			p.add(p.say(note))
		}
		for _, name := range s.Spare {
			p.add(p.format.Slot(name, ""))
		}
	}
}

func (p *sheet) facts(facts []document.Fact) string {
	var items []string
	for _, f := range facts {
		item := "- " + p.bold + p.say(f.Label) + ":" + p.bold + " " + p.say(f.Text)
		if f.Command != "" {
			item = strings.TrimSpace(item) + " `" + verbatim(f.Command) + "`"
		}
		items = append(items, item)
	}
	return strings.Join(items, "\n")
}

// code adds lines in a fixed-width block.
func (p *sheet) code(lines []catalog.Message) {
	if len(lines) == 0 {
		return
	}
	block := []string{"```text"}
	for _, line := range lines {
		block = append(block, verbatim(p.lang.Say(line)))
	}
	p.add(strings.Join(append(block, "```"), "\n"))
}

// verbatim fits text for a place where nothing can be escaped: what would end
// the code, or pass for a slot's marker, is broken up instead.
func verbatim(text string) string {
	return strings.NewReplacer("`", "'", "<!--", "<! --").Replace(narrative.OneLine(text))
}

// marks are the bands' colours.
var marks = map[document.Band]string{document.Green: "🟢 ", document.Yellow: "🟡 ", document.Red: "🔴 "}
