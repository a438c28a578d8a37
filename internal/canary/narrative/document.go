package narrative

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// MaxText is the most characters that a slot takes.
const MaxText = 2000

// A Document is a saved report.
type Document struct {
	text     string
	spans    []span
	format   Format
	verdict  string
	figures  figureSet
	passages []quantities
}

// A span is where one slot stands in the text, its markers included.
type span struct {
	name       string
	start, end int
}

// Open parses a saved report.
func Open(saved []byte) (*Document, error) {
	d := &Document{text: string(saved)}
	if hasAnyPrefix(d.text, "\xff\xfe", "\xfe\xff") {
		return nil, errors.New("it has been saved as UTF-16; save it as UTF-8")
	}
	for at := 0; ; {
		i := strings.Index(d.text[at:], openPrefix)
		if i < 0 {
			break
		}
		start := at + i
		body, _, closed := strings.Cut(d.text[start+len(openPrefix):], closeMarker)
		name, _, named := strings.Cut(body, commentEnd)
		if !closed || !named || name == "" || strings.Contains(body, openPrefix) {
			line := 1 + strings.Count(d.text[:start], "\n")
			return nil, fmt.Errorf("the slot on line %d is damaged; restore its %s, or make the report again", line, closeMarker)
		}
		at = start + len(openPrefix) + len(body) + len(closeMarker)
		d.spans = append(d.spans, span{name, start, at})
	}
	if err := d.readStamp(); err != nil {
		return nil, err
	}
	return d, nil
}

// Format returns the kind of file that the report is.
func (d *Document) Format() Format { return d.format }

// Verdict returns the report's computed verdict.
func (d *Document) Verdict() string { return d.verdict }

// Names returns the names of the report's slots, in order.
func (d *Document) Names() []string {
	names := make([]string, len(d.spans))
	for i, s := range d.spans {
		names[i] = s.name
	}
	return names
}

// outside returns the text before end that is in no slot.
func (d *Document) outside(end int) string {
	var b strings.Builder
	at := 0
	for _, s := range d.spans {
		if s.end <= end {
			b.WriteString(d.text[at:s.start] + "\n")
			at = s.end
		}
	}
	b.WriteString(d.text[at:end])
	return b.String()
}

// A Refusal says why some narrative was not used.
type Refusal struct {
	Slot   string // empty for text that named no slot
	Reason string
}

// A Result is a report with narrative in it.
type Result struct {
	Saved   []byte // the whole new file
	Filled  int
	Refused []Refusal
}

// Fill puts into the report each piece of narrative that passes the checks, and
// changes no other byte. private lists names that must not be shared.
func (d *Document) Fill(narrative []Slot, private []string) Result {
	var result Result
	names := d.Names()
	checker := newChecker(d, private)
	accepted := map[string]Slot{}
	for _, s := range narrative {
		var reason string
		_, repeated := accepted[s.Name]
		switch length := utf8.RuneCountInString(s.Text); {
		case s.Name == "":
			reason = `text must follow a line that names its slot, such as "@@ summary"`
		case !slices.Contains(names, s.Name):
			reason = "this report has no such slot; it has " + strings.Join(names, ", ")
		case repeated:
			reason = "it is given twice, and the first text was used"
		case OneLine(s.Text) == "":
			reason = "it has no text"
		case length > MaxText:
			reason = fmt.Sprintf("it has %d characters, and a slot takes %d", length, MaxText)
		default:
			reason = checker.check(s)
		}
		if reason != "" {
			result.Refused = append(result.Refused, Refusal{s.Name, reason})
			continue
		}
		accepted[s.Name] = s
	}

	newline := "\n"
	if i := strings.IndexByte(d.text, '\n'); i > 0 && d.text[i-1] == '\r' {
		newline = "\r\n"
	}
	at := 0
	for _, span := range d.spans {
		if s, ok := accepted[span.name]; ok {
			result.Saved = append(result.Saved, d.text[at:span.start]...)
			result.Saved = append(result.Saved, strings.ReplaceAll(s.Render(d.format), "\n", newline)...)
			at = span.end
		}
	}
	result.Saved = append(result.Saved, d.text[at:]...)
	result.Filled = len(accepted)
	return result
}

// A checker holds narrative to what one report says.
type checker struct {
	figures  *figureChecker
	passages []quantities
	leaks    *leakChecker
	verdict  string
}

func newChecker(d *Document, private []string) checker {
	return checker{newFigureChecker(d.figures), d.passages, newLeakChecker(private, d.outside(len(d.text))), d.verdict}
}

// check returns all that is wrong with a slot, so that one more try is enough.
func (c checker) check(s Slot) string {
	text := plainForms(s.Text)
	var reasons []string
	if leak := c.leaks.find(text); leak != "" {
		reasons = append(reasons, fmt.Sprintf(`%q looks private, and the report is for sharing: leave it out, or use a letter, as in "project A"`, leak))
	}
	if claim := otherVerdict(text, c.verdict, s.Name == VerdictLine); claim != "" {
		reasons = append(reasons, fmt.Sprintf("it says %q, but the verdict is %s", claim, c.verdict))
	}
	if missing := c.figures.missing(text); len(missing) > 0 {
		reasons = append(reasons, "the report has no figure "+strings.Join(missing, " or ")+": copy figures from the brief, and work out none")
	} else if stray := strayChanges(text, c.passages); len(stray) > 0 {
		reasons = append(reasons, "nothing in the report goes "+strings.Join(stray, " or ")+": copy both figures from one line of the brief")
	}
	return strings.Join(reasons, "; ")
}
