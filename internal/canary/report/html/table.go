package html

import (
	"html/template"
	"regexp"
	"slices"
	"strings"

	"cc-canary/internal/canary/narrative"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/report/html/chart"
)

// A table is one of the report's, laid out.
type table struct {
	Title, Detail string // the caption's first sentence, and the rest
	Columns       []report.Column
	Rows          [][]cell
	Charted       bool // a column has bars
	Wide          bool // a phone has no room for its columns, and shows each row as a block
}

// A cell is one entry in a table.
type cell struct {
	Text    string
	Band    report.Band
	Numeric bool
	Label   string        // its column's name, in a wide table
	Bar     template.HTML // drawn beside its text
}

// Whole reports whether the cell is a date or a signed figure, which must not
// wrap at its hyphen.
func (c cell) Whole() bool { return len(c.Text) <= 12 && strings.Contains(c.Text, "-") }

var sentenceEnd = regexp.MustCompile(`\. |。`)

func (c painter) table(from report.Table, withBars bool) table {
	t := table{Title: narrative.OneLine(c.lang.Say(from.Caption)), Columns: from.Columns}
	if end := sentenceEnd.FindStringIndex(t.Title); end != nil {
		t.Detail = t.Title[end[1]:]
		t.Title = t.Title[:end[1]]
	}
	for _, row := range from.Rows {
		cells := make([]cell, len(row))
		for i, entry := range row {
			cells[i] = cell{Text: narrative.OneLine(c.lang.Say(entry.Text)), Band: entry.Band, Numeric: from.Columns[i].Numeric}
		}
		t.Rows = append(t.Rows, cells)
	}
	if i := slices.IndexFunc(from.Columns, func(column report.Column) bool { return column.Bars }); i >= 0 && withBars && len(t.Rows) > 1 {
		t.addBars(from, i)
	}

	const phone = 288 // pixels between the margins of the narrowest screen
	t.Wide = c.leastWidth(&t) > phone
	for i := 1; t.Wide && i < len(t.Columns); i++ {
		label := narrative.OneLine(c.lang.Say(t.Columns[i].Name))
		for _, row := range t.Rows {
			if i < len(row) && row[i].Text != "" {
				row[i].Label = label
			}
		}
	}
	return t
}

// addBars draws a column's bars. Those below zero go left.
func (t *table) addBars(from report.Table, column int) {
	var low, high float64
	for _, row := range from.Rows {
		low, high = min(low, row[column].Bar), max(high, row[column].Bar)
	}
	if low == high {
		return
	}
	t.Charted = true
	strip := chart.Bare(low, high)
	for i, row := range from.Rows {
		t.Rows[i][column].Bar = strip.Cell(row[column].Bar, plainTone)
	}
}

// leastWidth estimates the pixels that a table needs to be read, with its text
// wrapped between words.
func (c painter) leastWidth(t *table) float64 {
	const (
		gap      = 8
		bar      = 56
		readable = 84          // text that wraps is no narrower than this
		size     = 13.5 / 11.5 // of a table's type against a chart's
	)
	total := 0.0
	if t.Charted {
		total += bar
	}
	for i, column := range t.Columns {
		texts := []string{c.lang.Say(column.Name)}
		for _, row := range t.Rows {
			if i < len(row) {
				texts = append(texts, row[i].Text)
			}
		}
		width := 0.0
		for _, s := range texts {
			if !column.Numeric {
				width = max(width, min(size*chart.TextWidth(s), readable))
			}
			for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == ' ' || r >= '\u3000' }) {
				width = max(width, size*chart.TextWidth(word))
			}
			if column.Numeric { // where any character may end a line, three still belong together
				width = max(width, min(size*chart.TextWidth(s), readable/2))
			}
		}
		total += width + gap
	}
	return total
}
