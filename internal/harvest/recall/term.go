package recall

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Terms returns what a text is searched by: the stems of its words, but for
// those too common to tell anything.
func Terms(text string) []string {
	terms := make([]string, 0, len(text)/4)
	text = fold(text) + " " // which ends the last run
	start := 0
	current := separator
	for i, r := range text {
		next := scriptOf(r)
		switch {
		case next == current:
			continue
		case current == spaced:
			terms = appendIdentifier(terms, text[start:i])
		case current != separator:
			terms = appendBigrams(terms, []rune(text[start:i]), current)
		}
		start = i
		current = next
	}
	return terms
}

// fold gives one form to letters that people type in several: full-width or
// not, with an accent or without. It drops apostrophes, so "don't" is one word.
func fold(text string) string {
	plain := strings.Map(func(r rune) rune {
		if r == '\'' || r == '’' || 0x300 <= r && r <= 0x36f {
			return -1
		}
		return r
	}, norm.NFKD.String(text))
	return norm.NFC.String(plain)
}

// A script is a writing system, as far as finding words in it goes.
type script uint8

const (
	separator script = iota
	spaced           // words stand between spaces
	kanji            // Han characters, each of which can be a word, and their endings in hiragana
	syllabic         // katakana, Hangul, Thai, Lao, Myanmar and Khmer
)

func scriptOf(r rune) script {
	switch {
	case r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) && (r < utf8.RuneSelf || !unicode.IsMark(r)):
		return separator
	case r < 0xe00: // where Thai begins
		return spaced
	case unicode.In(r, unicode.Han, unicode.Hiragana):
		return kanji
	case r == 'ー', unicode.In(r, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Myanmar, unicode.Khmer):
		return syllabic
	}
	return spaced
}

// appendBigrams appends the terms of a run of characters in a script that has no
// spaces between its words: every pair of neighbours, and every Han character.
// Hiragana is mostly grammar, and is in no term.
func appendBigrams(terms []string, runes []rune, s script) []string {
	for i, r := range runes {
		if unicode.Is(unicode.Hiragana, r) {
			continue
		}
		if s == kanji {
			terms = append(terms, string(r))
		}
		if i+1 < len(runes) && !unicode.Is(unicode.Hiragana, runes[i+1]) {
			terms = append(terms, string(runes[i:i+2]))
		}
	}
	return terms
}

// appendIdentifier appends a word's parts and its whole, so that cacheKey is
// found by "cache key" and by "cachekey".
func appendIdentifier(terms []string, word string) []string {
	start := 0
	for i := range len(word) {
		if startsPart(word, i) {
			terms = appendWord(terms, word[start:i])
			start = i
		}
	}
	terms = appendWord(terms, word[start:])
	if start > 0 {
		terms = appendWord(terms, word)
	}
	return terms
}

// startsPart finds the joints of snake_case, camelCase and HTTPServer.
func startsPart(word string, i int) bool {
	upper := func(at int) bool { return 'A' <= word[at] && word[at] <= 'Z' }
	lower := func(at int) bool { return at < len(word) && 'a' <= word[at] && word[at] <= 'z' }
	return i > 0 && (word[i] == '_' || upper(i) && (!upper(i-1) || lower(i+1) && lower(i+2)))
}

func appendWord(terms []string, word string) []string {
	word = strings.ToLower(strings.ReplaceAll(word, "_", ""))
	if isStopWord(word) {
		return terms
	}
	return append(terms, stem(word))
}

func isStopWord(word string) bool {
	switch word {
	case "", "a", "an", "the", "and", "or", "as", "if", "then", "than", "also", "but", "so", "because", "since",
		"of", "to", "in", "on", "at", "by", "for", "from", "with", "into", "when", "which", "what", "how", "why",
		"is", "are", "was", "were", "be", "been", "do", "does", "did", "has", "have", "had",
		"must", "should", "shall", "will", "would", "can", "could", "need", "needs", "always", "please",
		"we", "you", "i", "our", "your", "its", "their", "there", "use", "uses", "used", "using",
		"it", "this", "that", "these", "those", "they", "them",
		"not", "no", "never", "without", "avoid", "instead", "rather", "cannot",
		"dont", "doesnt", "didnt", "isnt", "arent", "wasnt", "cant", "wont", "mustnt", "shouldnt":
		return true
	}
	return false
}

// stem cuts the endings off an English word, so that cache, caches, cached and
// caching are one term. A final y goes too, as "retries" has none.
func stem(word string) string {
	if !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us") {
		word = cut(word, "s")
	}
	switch {
	case len(word) > len("action") && strings.HasSuffix(word, "tion"):
		return cut(word, "ion")
	case strings.HasSuffix(word, "ing"):
		word = cut(word, "ing")
	case strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "eed"):
		word = cut(word, "ed")
	default:
		word = cut(word, "e")
	}
	last := len(word) - 1
	if last > 2 && word[last] == word[last-1] && 'a' <= word[last] && word[last] <= 'z' {
		return word[:last] // "running"; and "call" too, or it would differ from "calling"
	}
	return cut(cut(word, "y"), "i")
}

// cut removes the ending if at least three letters remain.
func cut(word, ending string) string {
	if len(word)-len(ending) < 3 {
		return word
	}
	return strings.TrimSuffix(word, ending)
}
