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
	"slices"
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
		"spare":    func(name string) template.HTML { return template.HTML(narrative.HTML.Slot(name, "")) },
		"large":    func(c document.Chart) figure { return figure{c, 180} },
		"small":    func(c document.Chart) figure { return figure{c, 76} },
		"plot":     func(f figure) template.HTML { return chart.Plot(f.Chart, f.height, lang) },
		"lane":     chart.Lane,
		"interval": chart.Interval,
		"wide":     wide,
		"split":    strings.Split,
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

// wide reports whether a phone has no room for a table's columns, so that each row must be a block.
func wide(t document.Table) bool {
	const phone = 4
	return len(t.Columns) > phone || slices.ContainsFunc(slices.Concat(t.Rows...), func(c document.Cell) bool { return c.Interval != nil })
}
