package narrative

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"cc-canary/internal/plaintext"
)

// OneLine returns text with single spaces for its line breaks, and for the
// characters that steer a terminal or turn the direction of the text round.
func OneLine(text string) string {
	return strings.Join(strings.Fields(plaintext.Printable(strings.ToValidUTF8(text, "\uFFFD"))), " ")
}

// escapeMarkdown escapes only what could be markup where it stands, as the
// file is also read raw. text has been through [OneLine], so it is valid UTF-8.
func escapeMarkdown(text string) string {
	var b strings.Builder
	lastClose := strings.LastIndexByte(text, '>')
	struck := strings.Count(text, "~") > 1 // it takes two to strike text out
	for i, r := range text {
		before := text[:i]
		after := text[i+utf8.RuneLen(r):]
		switch {
		case r == '<' && (i < lastClose || digits(strings.TrimPrefix(after, "$")) == ""):
			// An entity, so that no text can hold a slot's marker. "<0.1%" is safe.
			b.WriteString("&lt;")
			continue
		case r == '~' && struck, isMarkup(before, r, after):
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// isMarkup reports whether r could have a meaning between the given texts.
func isMarkup(before string, r rune, after string) bool {
	previous, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	switch r {
	case '\\', '`', '*', '[', ']', '|':
		return true
	case '_':
		return !isAlphanumeric(previous) || !isAlphanumeric(next)
	case '&':
		return next == '#' || unicode.IsLetter(next)
	case '$':
		return !unicode.IsDigit(next) // GitHub reads $x$ as mathematics; a price never closes such a pair
	case '#':
		return before == "" || previous == ' '
	case '>', '=':
		return before == ""
	case '-', '+':
		return before == "" && (after == "" || next == ' ' || next == r) // a list, or a rule
	case ':':
		return next == '/' // a bare address would become a link
	case '.', ')':
		startsList := before != "" && digits(before) == before && (next == ' ' || after == "")
		return startsList || r == '.' && strings.EqualFold(before[max(0, len(before)-3):], "www")
	}
	return false
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// digits returns the run of digits that s starts with.
func digits(s string) string { return s[:len(s)-len(strings.TrimLeft(s, "0123456789"))] }
