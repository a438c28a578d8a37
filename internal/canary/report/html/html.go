// Package html lays a document out as one web page that needs nothing else: no
// request and no font. It reads fully without its one script, which adds exact
// values on hover and focus.
//
// The package chooses no words and computes no figures, so the page and the
// Markdown always agree.
package html

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/narrative"
	"cc-canary/internal/canary/report/document"
	"cc-canary/internal/canary/report/html/chart"
)

var (
	//go:embed page.gohtml
	pageTemplate string
	//go:embed page.css
	styleSheet string
	//go:embed page.js
	script string
)

// Render writes a document as a page in a language.
func Render(w io.Writer, d *document.Document, lang *catalog.Language) error {
	// A browser would remove carriage returns before it checked the policy's hashes.
	style := strings.ReplaceAll(styleSheet, "\r", "")
	code := strings.ReplaceAll(script, "\r", "")
	// The policy allows that style sheet and script, and nothing else.
	policy := "default-src 'none'; style-src " + hash(style) + "; script-src " + hash(code) + "; img-src data:; base-uri 'none'; form-action 'none'"
	t, err := template.New("page").Funcs(template.FuncMap{
		"language": lang.Tag,
		"policy":   func() string { return policy },
		"style":    func() template.CSS { return template.CSS(style) },
		"script":   func() template.JS { return template.JS(code) },
		"stamp":    func() template.HTML { return template.HTML(d.Stamp(narrative.HTML, lang)) },
		"text":     func(m catalog.Message) string { return narrative.OneLine(lang.Say(m)) },
		"word":     func(name string) string { return lang.Say(catalog.New("page.word." + name)) },
		"slot": func(s document.Slot) template.HTML {
			return template.HTML(narrative.HTML.Slot(s.Name, lang.Say(s.Text)))
		},
		"spare": func(name string) template.HTML { return template.HTML(narrative.HTML.Slot(name, "")) },
		"large": func(c document.Chart) figure { return figure{c, 180} },
		"small": func(c document.Chart) figure { return figure{c, 76} },
		"plot":  func(f figure) template.HTML { return chart.Plot(f.Chart, f.height, lang) },
		"lane":  chart.Lane,
		"table": newTable,
		"split": strings.Split,
	}).Parse(pageTemplate)
	if err != nil {
		return fmt.Errorf("parse the page's template: %w", err)
	}
	return t.Execute(w, d)
}

func hash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// A figure is a chart, and the pixels that its data may take.
type figure struct {
	document.Chart
	height float64
}

// A table is one of the document's, with its pictures.
type table struct {
	document.Table
	Cells    [][]cell
	Pictured bool // a column has bars or intervals
	Wide     bool // a phone has no room for its columns, and shows each row as a block
}

type cell struct {
	document.Cell
	document.Column
	Picture template.HTML
}

func newTable(from document.Table) table {
	t := table{Table: from, Cells: make([][]cell, len(from.Rows))}
	// A phone has room for five columns of figures. Text or a bar takes two, and an interval all.
	const phone = 5
	width := 0
	for c, column := range from.Columns {
		largest := from.LargestBar(c)
		barred := largest > 0 && !from.Charted
		for r, row := range from.Rows {
			shown := cell{Cell: row[c], Column: column}
			switch {
			case shown.Interval != nil:
				shown.Picture = chart.Interval(*shown.Interval, shown.Band)
				width += phone
			case barred:
				shown.Picture = chart.Bar(shown.Bar / largest)
			}
			t.Pictured = t.Pictured || shown.Picture != ""
			t.Cells[r] = append(t.Cells[r], shown)
		}
		width++
		if barred || !column.Numeric {
			width++
		}
	}
	t.Wide = width > phone
	return t
}
