package note

import (
	"slices"
	"strings"
	"unicode"
)

// Names returns the words of code that the note names: those between backticks,
// and elsewhere a --flag or a call(). A flag loses its dashes, as code often
// defines it without them. Words under four characters are too common to tell.
func (n Note) Names() []string {
	var names []string
	for i, part := range strings.Split(n.Text, "`") {
		for field := range strings.FieldsSeq(part) {
			if strings.Contains(field, "/") {
				continue // one of its Paths
			}
			code := field
			if i%2 == 0 && !strings.HasPrefix(strings.TrimLeft(field, `("'`), "--") {
				called, _, isCall := strings.Cut(field, "()")
				if !isCall {
					continue
				}
				code = called
			}
			for _, word := range Words(code) {
				if len(word) >= 4 && unicode.IsLetter(rune(word[0])) && !slices.Contains(names, word) {
					names = append(names, word)
				}
			}
		}
	}
	return names
}

// Words splits code into its names: runs of ASCII letters, digits, _ and inner dashes.
func Words(code string) []string {
	words := strings.FieldsFunc(code, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-'
	})
	for i, word := range words {
		words[i] = strings.Trim(word, "-")
	}
	return words
}

// Paths returns what looks like a file's path between the note's backticks.
func (n Note) Paths() []string {
	var paths []string
	for i, part := range strings.Split(n.Text, "`") {
		for field := range strings.FieldsSeq(part) {
			if i%2 == 1 && strings.Contains(field, "/") && !strings.ContainsAny(field, ":*$<") {
				paths = append(paths, strings.TrimSuffix(strings.TrimPrefix(field, "./"), "/"))
			}
		}
	}
	return paths
}
