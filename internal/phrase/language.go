package phrase

import (
	"math/bits"
	"slices"
)

// A language has its phrase lists in a file of its name. All lists are tried on
// every text, as people mix languages; the language of a text decides only whether
// a count of zero means anything.
type language uint8

// Those before uncovered are told by their markers, and those after it by their script.
const (
	english language = iota
	spanish
	german
	french
	portuguese
	uncovered // any other
	japanese
	chinese
	korean
)

var languageNames = [...]string{"english", "spanish", "german", "french", "portuguese", "uncovered", "japanese", "chinese", "korean"}

// A languageSet has a bit for each language.
type languageSet uint16

// A wordCounts counts the words of a text by script and by the languages they mark.
type wordCounts struct {
	scripts [hangul + 1]int32
	marks   [1 << (uncovered + 1)]int32 // by languageSet
}

func (c *wordCounts) length() int {
	n := &c.scripts
	return int(n[ascii] + n[accented] + n[foreign] + (n[han]+n[kana]+1)/2 + (n[hangul]+2)/3)
}

// language returns the language of the text.
func (c *wordCounts) language() language {
	n := &c.scripts
	var scores [uncovered + 1]int32
	for set, words := range &c.marks {
		for ; set != 0 && words != 0; set &= set - 1 {
			scores[bits.TrailingZeros(uint(set))] += words
		}
	}
	scores[uncovered] += n[foreign]
	best := slices.Index(scores[:], slices.Max(scores[:]))
	// Technical words are English in every language, so other scripts are weighed
	// against the markers only.
	words := n[ascii] + n[accented] + n[foreign]
	eastern := n[han] + n[kana] + n[hangul]
	switch {
	case eastern <= scores[best]:
	case 2*n[hangul] > eastern:
		return korean
	case n[kana] > 0 || eastern <= 4: // a word or two, such as 完了, could be either
		return japanese
	default:
		return chinese
	}
	const terse = 5     // words that need no marker
	const sparsest = 12 // words to a marker
	if scores[best]*sparsest >= words || words <= terse && words == n[ascii] {
		return language(best)
	}
	return uncovered
}
