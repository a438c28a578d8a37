package slot

import (
	"strings"
	"unicode"
)

// OneLine returns text with single spaces for its line breaks, and without the
// characters that steer a terminal or turn the direction of the text round.
func OneLine(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r), r == '\uFEFF':
			return -1
		}
		return r
	}, text)
	return strings.Join(strings.Fields(text), " ")
}

// escapeMarkdown escapes only what could be markup where it stands, as the
// file is also read raw.
func escapeMarkdown(text string) string {
	var b strings.Builder
	runes := []rune(text)
	at := func(i int) rune {
		if i < 0 || i >= len(runes) {
			return ' '
		}
		return runes[i]
	}
	digits := len(text) - len(strings.TrimLeft(text, "0123456789"))
	tildes := strings.Count(text, "~")
	for i, r := range runes {
		before, after := at(i-1), at(i+1)
		escape := false
		switch r {
		case '<':
			// An entity, so that no text can hold a slot's marker.
			if !unicode.IsDigit(after) && after != '$' {
				b.WriteString("&lt;")
				continue
			}
		case '\\', '`', '*', '[', ']', '|':
			escape = true
		case '~':
			escape = tildes > 1 // it takes two to strike text out
		case '_':
			escape = !isAlphanumeric(before) || !isAlphanumeric(after)
		case '&':
			escape = after == '#' || unicode.IsLetter(after)
		case '$':
			// GitHub reads $x$ as mathematics; a price never closes such a pair.
			escape = !unicode.IsDigit(after)
		case '#':
			escape = before == ' '
		case '>', '=':
			escape = i == 0
		case '-', '+':
			escape = i == 0 && !unicode.IsDigit(after)
		case ':':
			escape = after == '/' // a bare address would become a link
		case '.', ')':
			startsList := i > 0 && i == digits && after == ' '
			escape = startsList || r == '.' && i >= 3 && strings.EqualFold(string(runes[i-3:i]), "www")
		}
		if escape {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
