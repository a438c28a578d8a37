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
	Text     Format = "" // for a terminal: it needs no escapes, and takes no notes
)

// VerdictLine is the name of the slot that states the verdict.
const VerdictLine = "verdict-line"

const (
	openPrefix  = "<!-- slot "
	commentEnd  = " -->"
	noteMarker  = "<!-- note -->"
	closeMarker = "<!-- end -->"
)

// Slot returns computed text, which may be empty, as a paragraph with room for a note
// beneath it. Text without a name takes no note.
func (f Format) Slot(name, text string) string {
	if name == "" || f == Text {
		return f.paragraph(text)
	}
	// Markdown takes a line that starts with a comment for raw HTML, so the
	// text needs a line of its own.
	return openPrefix + name + commentEnd + "\n" + f.paragraph(text) + " " + closeMarker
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
	switch f {
	case HTML:
		return html.EscapeString(text)
	case Markdown:
		return escapeMarkdown(text)
	default:
		return text
	}
}
