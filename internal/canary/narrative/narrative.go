package narrative

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"cc-canary/internal/plaintext"
)

// maxPieces bounds the work, and the refusals, that a narrative can cause.
const maxPieces = 200

// ParseNarrative reads narrative, in which a line "@@ NAME" starts each slot's
// text. Text that no such line names is returned as a slot without a name.
func ParseNarrative(data []byte) ([]Slot, error) {
	text, err := plaintext.Decode(data)
	if err != nil {
		return nil, err
	}
	// A program that thought it wrote to a terminal may have coloured the text.
	text = regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(text, "")
	var (
		slots []Slot
		name  string
		body  strings.Builder
		named bool
	)
	flush := func() {
		if s := (Slot{name, strings.TrimSpace(body.String())}); s != (Slot{}) {
			slots = append(slots, s)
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
			name, line, named = next, rest, true
		}
		if len(slots) >= maxPieces {
			return nil, fmt.Errorf("it has more than %d slots, and a report has about 20", maxPieces)
		}
		body.WriteString(line + "\n")
	}
	flush()
	if !named {
		return nil, errors.New(`no slots in it: start each slot's text with a line such as "@@ summary"`)
	}
	return slots, nil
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

// plainForms returns text as the checks read it: on one line for each
// paragraph, with ASCII for full-width forms and for the digits of any script,
// and without characters that take no room.
func plainForms(text string) string {
	var lines []string
	for _, b := range blocks(text) {
		for _, part := range b.parts {
			lines = append(lines, OneLine(part))
		}
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf:
			return r
		case r >= '！' && r <= '～':
			return r - '！' + '!'
		case r == '٫':
			return '.'
		case r == '٪':
			return '%'
		case r == '’':
			return '\''
		case r == '‐', r == '‑':
			return '-'
		case unicode.Is(unicode.Cf, r):
			return -1
		case unicode.IsDigit(r):
			// Unicode keeps each script's digits together, from 0 to 9.
			first := r
			for unicode.IsDigit(first - 1) {
				first--
			}
			return '0' + (r-first)%10
		}
		return r
	}, strings.Join(lines, "\n"))
}
