// Package narrative marks the places in a saved report where a model may add a
// note, and fills them. It knows nothing of logs or metrics.
//
// No program can tell whether free text is true, so the design limits what a
// note can do to a report:
//
//   - What was computed always stands. A note goes beneath it, under a label
//     that says who wrote it.
//   - Beside the verdict there is no note, only the user's question.
//   - A note holds no percentage, sum of money, factor or decimal, and no other
//     verdict's name. Dates, versions and small counts pass.
//   - A note holds no address, and no name of the user's.
//
// A slot sits between two comments, which Markdown and HTML both hide, and a stamp
// ends the file. So a file can be filled wherever it is.
package narrative

import (
	"html"
	"strings"
)

// A Format is a kind of file with slots.
type Format string

// The formats.
const (
	Markdown Format = "md"
	HTML     Format = "html"
)

// VerdictLine is the name of the slot that states the verdict.
const VerdictLine = "verdict-line"

// A Slot is computed text, which may be empty, with room for a note beneath it.
type Slot struct {
	Name string // empty for text that takes no note
	Text string
}

const (
	openPrefix  = "<!-- slot "
	commentEnd  = " -->"
	noteMarker  = "<!-- note -->"
	closeMarker = "<!-- end -->"
)

// Render returns the slot's text, escaped, as a paragraph between its markers.
func (s Slot) Render(format Format) string {
	if s.Name == "" {
		return format.paragraph(s.Text)
	}
	// Markdown takes a line that starts with a comment for raw HTML, so the
	// text needs a line of its own.
	return openPrefix + s.Name + commentEnd + "\n" + format.paragraph(s.Text) + " " + closeMarker
}

// quote returns a note, which has a line for each paragraph, as a quotation under its label.
func (f Format) quote(label, note string) string {
	var paragraphs []string
	for line := range strings.Lines(note) {
		paragraphs = append(paragraphs, f.paragraph(line))
	}
	if f == HTML {
		return "<blockquote><p><b>" + f.Escape(label) + "</b></p>" + strings.Join(paragraphs, "") + "</blockquote>"
	}
	return "\n\n> **" + f.Escape(label) + "**\n>\n> " + strings.Join(paragraphs, "\n>\n> ")
}

func (f Format) paragraph(text string) string {
	if f == HTML && text != "" {
		return "<p>" + f.Escape(text) + "</p>"
	}
	return f.Escape(text)
}

// Escape returns text as one line that the format shows as it is.
func (f Format) Escape(text string) string {
	text = OneLine(text)
	if f == HTML {
		return html.EscapeString(text)
	}
	return escapeMarkdown(text)
}
