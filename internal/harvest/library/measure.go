package library

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"cc-canary/internal/harvest/note"
	"cc-canary/internal/harvest/role"
)

// RuleBudget is the most characters that the rules which load in every session
// may come to: about 3,000 tokens on each request that anyone makes.
const RuleBudget = 12_000

// AlwaysLoaded returns the size in characters of the rules without a scope.
func (lib *Library) AlwaysLoaded() int {
	size := 0
	for path, text := range lib.Texts {
		if role.IsRule(path) && len(note.Scope(text)) == 0 {
			size += utf8.RuneCountInString(text)
		}
	}
	return size
}

// Japanese reports whether most notes are in Japanese.
func (lib *Library) Japanese() bool {
	count := 0
	for _, n := range lib.Notes {
		if strings.ContainsFunc(n.Text, func(r rune) bool { return r >= utf8.RuneSelf && unicode.In(r, unicode.Hiragana, unicode.Katakana) }) {
			count++
		}
	}
	return 2*count > len(lib.Notes)
}
