package narrative

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"cc-canary/internal/plaintext"
)

// maxNotes bounds the work, and the refusals, that a narrative can cause.
const maxNotes = 200

// A Note is what a model wrote for one slot.
type Note struct {
	Slot string // empty for text that named no slot
	Text string
}

// Parse reads narrative, in which a line "@@ NAME" starts each slot's note.
func Parse(data []byte) ([]Note, error) {
	text, err := plaintext.Decode(data)
	if err != nil {
		return nil, err
	}
	// A program that thought it wrote to a terminal may have coloured the text.
	text = regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(text, "")
	var (
		notes []Note
		name  string
		body  strings.Builder
		named bool
	)
	flush := func() {
		if n := (Note{name, strings.TrimSpace(body.String())}); n != (Note{}) {
			notes = append(notes, n)
		}
		body.Reset()
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF"))
		if strings.HasPrefix(line, "```") && !strings.ContainsFunc(line, unicode.IsSpace) {
			continue // a code fence that was copied along with the narrative
		}
		if next, rest, ok := heading(line); ok {
			flush()
			name = next
			line = rest
			named = true
		}
		if len(notes) >= maxNotes {
			return nil, fmt.Errorf("it has more than %d slots, and a report has about 20", maxNotes)
		}
		body.WriteString(line + "\n")
	}
	flush()
	if !named {
		return nil, errors.New(`no slots in it: start each slot's text with a line such as "@@ summary"`)
	}
	return notes, nil
}

// heading splits a line such as "@@ summary: text" into the name and the text.
func heading(line string) (name, rest string, ok bool) {
	rest, ok = strings.CutPrefix(line, "@@")
	if !ok {
		rest, ok = strings.CutPrefix(line, "＠＠")
	}
	if !ok {
		return "", "", false
	}
	rest = strings.TrimSpace(rest)
	end := strings.IndexFunc(rest, func(r rune) bool { return unicode.IsSpace(r) || r == ':' || r == '：' })
	if end < 0 {
		end = len(rest)
	}
	name = strings.ReplaceAll(strings.ToLower(rest[:end]), "_", "-")
	rest = strings.TrimSpace(strings.TrimLeft(rest[end:], ":："))
	if rest == "@@" || strings.HasPrefix(rest, "(") && strings.HasSuffix(rest, ")") {
		rest = "" // as in a diff, or the hint that the brief puts there
	}
	return name, rest, true
}
