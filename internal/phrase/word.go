package phrase

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A script is the kind of writing that a word is in.
type script uint8

const (
	ascii    script = iota
	accented        // Latin, with letters that the covered languages use
	foreign         // any other alphabet
	han
	kana
	hangul
)

// A word is a run of letters and digits or, in the scripts that attach words to
// each other, a single character.
type word struct {
	token  token // so that text is never copied or lowered to be looked up
	size   int   // in bytes
	script script
}

const scatter = 0x9e3779b97f4a7c15 // 2^64 over the golden ratio: multiplying by it spreads the bits

// with returns the hash of a word with one more letter.
func (t token) with(letter rune) token { return (t ^ token(letter)) * scatter }

// lower maps ASCII letters and digits to lower case, and other bytes to 0.
var lower = func() (t [256]byte) {
	for _, c := range []byte("abcdefghijklmnopqrstuvwxyz0123456789") {
		t[c] = c
		t[unicode.ToUpper(rune(c))] = c
	}
	return t
}()

// readWord reads the word that s starts with; its size is 0 if there is none.
func readWord(s string) (w word) {
	for w.size < len(s) {
		c := lower[s[w.size]]
		if c != 0 {
			w.token = w.token.with(rune(c))
			w.size++
			continue
		}
		c = s[w.size]
		if c < utf8.RuneSelf && c != '\'' {
			break
		}
		r, n := utf8.DecodeRuneInString(s[w.size:])
		own := scriptOf(r)
		switch {
		case (r == '\'' || r == '’') && w.size > 0 && startsWord(s[w.size+n:]):
		case own >= han && w.size == 0:
			return word{w.token.with(r), n, own}
		case own >= han, own == ascii:
			return w
		case 0x300 <= r && r <= 0x36f: // a decomposed accent
		default:
			r, own = fold(r)
			w.token = w.token.with(r)
			w.script = max(w.script, own)
		}
		w.size += n
	}
	return w
}

func startsWord(s string) bool { return s != "" && (lower[s[0]] != 0 || s[0] == 0xc3) }

// scriptOf classes a letter beyond ASCII. For anything else it returns ascii.
func scriptOf(r rune) script {
	switch {
	case r < 0xc0, 0x2000 <= r && r < 0x3005, 0xfe00 <= r && r <= 0xfe0f:
		return ascii
	case 0x3041 <= r && r <= 0x30ff && r != '・':
		return kana
	case 0x3400 <= r && r <= 0x9fff, r == '々':
		return han
	case 0xac00 <= r && r <= 0xd7a3, 0x3131 <= r && r <= 0x318e:
		return hangul
	case unicode.IsLetter(r), unicode.IsMark(r):
		return foreign
	}
	return ascii
}

// fold lowers a letter and drops the accents that people omit when they type fast.
func fold(r rune) (rune, script) {
	const (
		marked = "áàâãäçéèêëíîïóôõöúùûü"
		plain  = "aaaaaceeeeiiioooouuuu"
	)
	r = unicode.ToLower(r)
	i := strings.IndexRune(marked, r)
	if i >= 0 {
		return rune(plain[i/2]), accented // each marked letter takes two bytes
	}
	if r == 'ñ' || r == 'ß' || r == 'œ' {
		return r, accented
	}
	return r, foreign
}
