// Package document is what a reader is shown: sections of sentences, tables and
// charts. Packages markdown and html lay it out. It knows nothing of logs or
// statistics, so a renderer can neither compute a figure nor contradict one.
//
// A document is in no language. It holds [catalog.Message]s, which a renderer
// has the catalogue word, and must then escape.
package document

import (
	"slices"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/narrative"
	"cc-canary/internal/canary/stats"
)

// A Document is a whole report. Its fields are shown in this order.
type Document struct {
	Title    catalog.Message
	Subtitle catalog.Message   // the window, and how much work it holds
	Notices  []catalog.Message // what to know before trusting the rest

	// The first screen.
	Verdict Verdict
	Line    Slot   // the verdict in a sentence
	Answers []Fact // what a reader asks next: what changed, why, how sure
	Summary Slot
	Charts  []Chart
	Actions []Fact // what is worth doing whatever the verdict, the best first

	Sections   []Section
	Appendices []Section
	Footer     catalog.Message
}

// A Verdict is the computed answer.
type Verdict struct {
	Name  string // in English, as the JSON has it
	Label catalog.Message
	Band  Band
}

// A Band grades a change. Words beside it always say the same.
type Band string

// The bands.
const (
	NoBand Band = ""       // not tested, or no measure of quality
	Green  Band = "green"  // tested, and no worse
	Yellow Band = "yellow" // worse, but no evidence of a regression
	Red    Band = "red"    // worse, with evidence
)

// A Slot is computed text, with room beneath it for a model's note.
type Slot struct {
	Name string // empty for text that takes no note
	Text catalog.Message
}

// A Fact is a short labelled statement, such as a step to take.
type Fact struct {
	Label, Text catalog.Message
	Command     string // to be copied, so it is shown as code; may be empty
}

// A Section is one titled part. Its fields are shown in this order, and any of
// them but the title may be empty.
type Section struct {
	ID     string // its anchor
	Title  catalog.Message
	Band   Band // of a part
	Slot   Slot
	Parts  []Section
	Items  []Fact
	Charts []Chart // one is drawn wide, and several side by side
	Tables []Table
	Code   []catalog.Message // lines to copy, such as a bug report
	Notes  []catalog.Message // small print, a paragraph each
	Spare  []string          // names of further slots, which have no computed text
}

// NewSection starts a section whose title is the catalogue's section.ID, and
// whose slot bears that id.
func NewSection(id string, lead catalog.Message, tables ...Table) Section {
	s := Section{ID: id, Title: catalog.New("section." + id), Slot: Slot{Name: id, Text: lead}}
	for _, t := range tables {
		s.AddTable(t)
	}
	return s
}

// IsZero reports whether the section is to be left out, as it has no title.
func (s Section) IsZero() bool { return s.Title.IsZero() }

// AddItem adds an item to the section's list, unless it says nothing.
func (s *Section) AddItem(label, text catalog.Message) {
	if !text.IsZero() {
		s.Items = append(s.Items, Fact{Label: label, Text: text})
	}
}

// AddChart adds a chart, unless it would show nothing.
func (s *Section) AddChart(c Chart) {
	if c.Drawable() {
		s.Charts = append(s.Charts, c)
	}
}

// AddTable adds a table, unless it has no rows.
func (s *Section) AddTable(t Table) {
	if len(t.Rows) > 0 {
		s.Tables = append(s.Tables, t)
	}
}

// AddNote adds a paragraph of small print, unless it says nothing.
func (s *Section) AddNote(sentences ...catalog.Message) {
	paragraph := catalog.Sentences(sentences...)
	if !paragraph.IsZero() {
		s.Notes = append(s.Notes, paragraph)
	}
}

// Slots returns the names of the slots that take a note, in the order shown.
func (d *Document) Slots() []string {
	names := []string{d.Line.Name, d.Summary.Name}
	for _, s := range slices.Concat(d.Sections, d.Appendices) {
		names = append(names, s.Slot.Name)
		for _, part := range s.Parts {
			names = append(names, part.Slot.Name)
		}
		names = append(names, s.Spare...)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// Stamp returns the comment that lets notes be filled into the saved file, or ""
// if it takes none. A renderer writes it once, as it is, after the last slot.
func (d *Document) Stamp(format narrative.Format, lang *catalog.Language) string {
	if len(d.Slots()) == 0 {
		return ""
	}
	return narrative.Stamp{Format: format, Verdict: d.Verdict.Name, Language: lang.Tag()}.String()
}

// A Table is rows of cells, the first of which names the row.
type Table struct {
	Caption catalog.Message // may be empty
	Columns []Column
	Rows    [][]Cell // each as long as Columns
	Charted bool     // its section's charts show the same, so a page may fold it away
}

// A Column is a table's heading.
type Column struct {
	Name    catalog.Message
	Numeric bool // aligned to the right
}

// A Cell is one entry in a table.
type Cell struct {
	Text catalog.Message
	Band Band

	// Where a format can't draw a chart, Bar is drawn beside the text, in proportion to the
	// largest of its column. Where it can draw, Interval is.
	Bar      float64
	Interval *Interval
}

// An Interval is a factor of change with its range: 1 is no change.
type Interval = stats.Estimate

// NewTable starts a table with a column of names, and then columns of figures.
func NewTable(caption, names catalog.Message, figures ...catalog.Message) Table {
	t := Table{Caption: caption, Columns: []Column{{Name: names}}}
	for _, name := range figures {
		t.Columns = append(t.Columns, Column{Name: name, Numeric: true})
	}
	return t
}

// AddRow adds a row of plain cells, and returns it for a band or a bar to be set.
func (t *Table) AddRow(texts ...catalog.Message) []Cell {
	row := make([]Cell, len(t.Columns))
	for i, text := range texts {
		row[i].Text = text
	}
	t.Rows = append(t.Rows, row)
	return row
}
