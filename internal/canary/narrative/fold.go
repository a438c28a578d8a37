package narrative

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// fold returns text as the checks compare it, so that no way of writing a thing
// hides it: in lower case, without accents or characters that take no room, and
// with ASCII for full-width forms and for the digits of any script.
func fold(s string) string { return strings.ToLower(plain(s)) }

var signs = strings.NewReplacer("٫", ".", "٪", "%", "‐", "-", "−", "-", "⁄", "/", "∕", "/")

// plain is [fold] that keeps capitals.
func plain(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf:
		case unicode.In(r, unicode.Cf, unicode.Mn, unicode.Co):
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
	}, signs.Replace(norm.NFKD.String(s)))
}

// wordPattern matches a word of a script that puts spaces between them, or a number. In
// the other scripts a word can start or end anywhere, so each character counts as one.
var wordPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\p{Latin}\p{Cyrillic}\p{Greek}]+|\d+|\pL`) })

// words returns the words and numbers of a text, folded.
func words(s string) []string { return wordPattern().FindAllString(fold(s), -1) }
