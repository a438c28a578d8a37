package recall

import (
	"strings"
	"unicode/utf8"
)

// A script is a writing system, as far as finding words in it goes.
type script uint8

const (
	spaced    script = iota // words stand between spaces
	han                     // one character can be a word
	hiragana                // mostly grammar
	syllables               // katakana, Hangul, Thai, Lao, Myanmar and Khmer
)

func scriptOf(r rune) script {
	switch {
	case r < 0x0e00:
		return spaced
	case r >= 0x3041 && r <= 0x3096:
		return hiragana
	case r >= 0x3400 && r <= 0x9fff, r == '々', r >= 0x20000 && r <= 0x323af:
		return han
	case r >= 0x30a1 && r <= 0x30ff && r != '・', r >= 0xac00 && r <= 0xd7a3,
		r <= 0x0eff, r >= 0x1000 && r <= 0x109f, r >= 0x1780 && r <= 0x17ff:
		return syllables
	}
	return spaced
}

// addUnspaced takes the run of such scripts that text starts with, and returns
// its length. Without a dictionary the words are unknown, so every pair of
// neighbours is a term, and so is every Han character.
func (t *tokenizer) addUnspaced(text string) int {
	var last rune
	lastScript := spaced
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		s := scriptOf(r)
		if s == spaced {
			return i
		}
		if deniesWhatPrecedes(r, text[i:]) {
			t.denyLast()
		}
		// A pair across two scripts spans two words, but for a kanji and its ending.
		if s == lastScript || lastScript == han && s == hiragana {
			marks := hint
			if s == syllables {
				marks = 0
			}
			t.push(hashPair(last, r), marks)
		}
		if s == han {
			t.push(hashPair(0, r), hanMarks(r))
		}
		last = r
		lastScript = s
		i += size
	}
	return len(text)
}

func hashPair(a, b rune) uint32 {
	const golden = 0x9e3779b97f4a7c15
	return uint32((uint64(a)<<21 | uint64(b)) * golden >> 32)
}

func hanMarks(r rune) mark {
	switch r {
	case '前', '後', '不', '非', '無', '未', '禁':
		return exact
	case '必', '要': // "must", which every other rule says
		return hint
	}
	return 0
}

// deniesWhatPrecedes finds the Japanese negations, which follow their word.
func deniesWhatPrecedes(r rune, text string) bool {
	return r == 'な' && (strings.HasPrefix(text, "ない") || strings.HasPrefix(text, "なく")) ||
		r == 'ま' && strings.HasPrefix(text, "ません")
}

func (t *tokenizer) denyLast() {
	const reach = 12 // the hints that one verb ending can make
	for i := len(t.terms) - 1; i >= max(0, len(t.terms)-reach); i-- {
		if t.terms[i].marks&hint == 0 {
			t.terms[i].marks |= denied
			return
		}
	}
}
