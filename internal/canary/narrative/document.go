package narrative

import (
	"errors"
	"fmt"
	"html"
	"iter"
	"strings"
)

// A Document is a saved report.
type Document struct {
	Stamp
	version int
	text    string
	spans   []span
}

// A span is where one slot's content stands in the text, between its markers.
type span struct {
	name       string
	start, end int
	note       int // where the computed text ends; end, without a note
}

// Open parses a saved report, in time and memory that are linear in its size.
func Open(saved string) (*Document, error) {
	if strings.HasPrefix(saved, "\xff\xfe") || strings.HasPrefix(saved, "\xfe\xff") {
		return nil, errors.New("it has been saved as UTF-16; save it as UTF-8")
	}
	spans, err := findSpans(saved)
	if err != nil {
		return nil, err
	}
	stamp, written, err := readStamp(saved)
	if err != nil {
		return nil, err
	}
	return &Document{Stamp: stamp, version: written, text: saved, spans: spans}, nil
}

func findSpans(saved string) ([]span, error) {
	var spans []span
	for at := 0; ; {
		i := strings.Index(saved[at:], openPrefix)
		if i < 0 {
			return spans, nil
		}
		at += i + len(openPrefix)
		body, _, closed := strings.Cut(saved[at:], closeMarker)
		name, content, named := strings.Cut(body, commentEnd)
		if !closed || !named || name == "" || strings.Contains(body, openPrefix) {
			line := 1 + strings.Count(saved[:at], "\n")
			return nil, fmt.Errorf("the slot on line %d is damaged; restore its %s, or make the report again", line, closeMarker)
		}
		computed, _, _ := strings.Cut(content, noteMarker)
		start := at + len(name) + len(commentEnd)
		spans = append(spans, span{name: name, start: start, note: start + len(computed), end: start + len(content)})
		at += len(body) + len(closeMarker)
	}
}

// Names returns the names of the report's slots, in order.
func (d *Document) Names() []string {
	names := make([]string, len(d.spans))
	for i, s := range d.spans {
		names[i] = s.name
	}
	return names
}

// maxLine is far longer than a line that canary writes. A longer one is not the
// report's own, so it vouches for no figure and no word.
const maxLine = 8 << 10

// lines yields what a reader sees of the text from start to end, a line at a time.
func (d *Document) lines(start, end int) iter.Seq[string] {
	source := d.text[start:end]
	return func(yield func(string) bool) {
		if d.Format == HTML {
			source = withoutTags(source)
		}
		for line := range strings.Lines(source) {
			if len(line) <= maxLine && !yield(html.UnescapeString(line)) {
				return
			}
		}
	}
}

// withoutTags returns a page's text. It reads only pages that canary wrote, in
// which "<" always opens a tag and the next ">" closes it.
func withoutTags(page string) string {
	var b strings.Builder
	b.Grow(len(page) + 1)
	for page != "" {
		shown, rest, _ := strings.Cut(page, "<")
		b.WriteString(shown)
		b.WriteByte(' ')
		tag, rest, _ := strings.Cut(rest, ">")
		if tag == "style" || tag == "script" {
			_, rest, _ = strings.Cut(rest, "</"+tag+">")
		}
		page = rest
	}
	return b.String()
}
