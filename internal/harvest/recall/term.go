package recall

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A term is a word's stem or a pair of characters, hashed. Among 100,000 terms,
// one in 40,000 shares its hash with another, which costs a stray hit.
type term struct {
	id    uint32
	marks mark
}

// A mark tells Nearest how to weigh a term. Search treats all terms alike.
type mark uint8

const (
	hint   mark = 1 << iota // helps to find a note, but adds nothing to what it says
	exact                   // has no synonym: a number, an identifier, "before"
	denied                  // is what a "not" or "never" applies to
	figure                  // has a digit in it
	opens                   // is the first of its clause
)

// FNV-1a.
const (
	hashStart = 2166136261
	hashPrime = 16777619
)

func hash(word []byte) uint32 {
	h := uint32(hashStart)
	for _, c := range word {
		h = (h ^ uint32(c)) * hashPrime
	}
	return h
}

func isDigit(c byte) bool { return c-'0' < 10 }
func isUpper(c byte) bool { return c-'A' < 26 }
func isLower(c byte) bool { return c-'a' < 26 }

func startsLower(text string) bool { return text != "" && isLower(text[0]) }

// A tokenizer turns text into terms, reusing its buffers from word to word.
type tokenizer struct {
	terms     []term
	word      []byte // the word being read; ASCII letters keep their case
	lower     []byte
	negate    bool // a negation waits for its term
	midClause bool // the clause has a term already
	inCode    bool // between backticks
}

func tokenize(text string) []term {
	var t tokenizer
	t.add(text)
	return t.terms
}

// add appends the terms of text.
func (t *tokenizer) add(text string) {
	t.negate = false
	t.inCode = false
	t.midClause = false
	for i := 0; i < len(text); {
		start := i
		for i < len(text) && (isLower(text[i]|0x20) || isDigit(text[i]) || text[i] == '_') {
			i++
		}
		t.word = append(t.word, text[start:i]...)
		if i < len(text) && text[i] == ' ' {
			t.endWord()
			i++
		} else if i < len(text) {
			i += t.addOther(text[i:])
		}
	}
	t.endWord()
}

// addOther takes what text starts with, which is no plain letter, and returns its length.
func (t *tokenizer) addOther(text string) int {
	r, size := utf8.DecodeRuneInString(text)
	if scriptOf(r) != spaced {
		t.endWord()
		return t.addUnspaced(text)
	}
	switch r = fold(r); {
	case unicode.IsLetter(r), unicode.IsDigit(r):
		t.word = utf8.AppendRune(t.word, r)
	case r >= 0x300 && r <= 0x36f: // an accent written apart from its letter
	case r >= utf8.RuneSelf && unicode.IsMark(r):
		t.word = utf8.AppendRune(t.word, r)
	case (r == '\'' || r == '’') && len(t.word) > 0 && size < len(text) && isLower(text[size]):
		// "don't" is one word.
	default:
		t.endWord()
		t.inCode = t.inCode != (r == '`') && r != '\n'
		// A full stop inside a word, as in key.go, ends nothing.
		if strings.ContainsRune(",;:!?。、", r) || r == '.' && (size == len(text) || text[size] <= ' ') {
			t.negate = false
			t.midClause = false
		}
		// A line that starts in lower case goes on with a sentence that was wrapped.
		if r == '\n' && !startsLower(strings.TrimLeft(text[size:], " ")) {
			t.midClause = false
		}
	}
	return size
}

// fold gives one form to letters that people type in several.
func fold(r rune) rune {
	const unaccented = "aaaaaaæceeeeiiiiðnooooo÷ouuuuyþy" // from à to ÿ
	switch {
	case r < utf8.RuneSelf:
		return r
	case r >= '！' && r <= '～':
		return r - '！' + '!'
	}
	r = unicode.ToLower(r)
	if r >= 'à' && r <= 'ÿ' {
		return []rune(unaccented)[r-'à']
	}
	return r
}

// endWord emits the word that was being read. An identifier gives its parts
// and its whole, so that cacheKey is found by "cache key" and by "cachekey".
func (t *tokenizer) endWord() {
	word := t.word
	if len(word) == 0 {
		return
	}
	t.word = word[:0]
	t.lower = t.lower[:0]
	var marks mark
	if t.inCode {
		marks = exact
	}
	part := 0
	for i, c := range word {
		if !isLower(c) {
			if isDigit(c) || i > 0 && isUpper(c) || c == '_' && i > 0 && i < len(word)-1 {
				marks |= exact
			}
			if isDigit(c) {
				marks |= figure
			}
			if startsPart(word, i) && part < len(t.lower) {
				t.emit(t.lower[part:], marks)
				part = len(t.lower)
			}
			if c == '_' {
				continue
			}
			if isUpper(c) {
				c |= 0x20
			}
		}
		t.lower = append(t.lower, c)
	}
	if part < len(t.lower) {
		t.emit(t.lower[part:], marks)
		if part > 0 {
			t.emit(t.lower, hint)
		}
	}
}

// startsPart finds the joints of snake_case, camelCase and HTTPServer.
func startsPart(word []byte, i int) bool {
	switch c := word[i]; {
	case c == '_':
		return true
	case i == 0 || !isUpper(c):
		return false
	}
	endsAcronym := i+2 < len(word) && isLower(word[i+1]) && isLower(word[i+2])
	return !isUpper(word[i-1]) || endsAcronym
}

// emit appends the term for a word in lower case.
func (t *tokenizer) emit(word []byte, marks mark) {
	switch classify(word) {
	case stopWord:
		return
	case conjunction:
		t.midClause = false
		return
	case pronoun:
		t.negate = false // "without it" denies nothing that follows
		return
	case negation:
		t.negate = true
		return
	case decisive:
		marks |= exact
	case content:
	}
	if t.negate {
		marks |= denied
		t.negate = false
	}
	t.push(hash(stem(word)), marks)
}

func (t *tokenizer) push(id uint32, marks mark) {
	if marks&hint == 0 && !t.midClause {
		marks |= opens
		t.midClause = true
	}
	t.terms = append(t.terms, term{id, marks})
}
