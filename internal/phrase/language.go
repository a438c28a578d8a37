package phrase

import (
	"math/bits"
	"strings"
)

// A language holds one language's lists. All lists are tried on every text, as
// people mix languages; the language of a text decides only whether a count of
// zero means anything.
type language struct {
	// markers are common words that tell the languages in Latin letters apart.
	markers string

	frustration, corrections                  list // of prompts
	loops, admissions, concessions, shortcuts list // of replies
	stops                                     map[StopKind]list
}

// languages starts with those that are told by their markers.
var languages = [...]*language{&english, &spanish, &german, &french, &portuguese, &japanese, &chinese, &korean}

// A languageSet has bit i for languages[i], and bit uncovered for all others.
type languageSet uint8

// uncovered is the number of languages with markers, and so the bit after theirs.
const uncovered = 5

// uncoveredMarkers are common words of languages in Latin letters that have no list.
var uncoveredMarkers = [...]string{
	// Italian
	"il di che non per una sono questo questa della gli anche ancora perché fai cosa nel con la le un del funziona è ho ti detto grazie sì adesso puoi",
	// Dutch
	"het een niet ik je dat van voor maar nog naar deze dit wat waarom werkt is in de en die maak kun graag nee weer heb zijn moet",
	// Swedish, Danish and Norwegian
	"och att det inte jag som ikke jeg og til av har kan med den en er nej fortfarande varför tack",
	// Polish, Czech and Croatian
	"nie jest czy dla jak tak ale tego dlaczego nadal popraw dodaj zrób to na do se je jsem pro prosím proč nefunguje nije kako ovo",
	// Romanian, Catalan, Hungarian and Finnish
	"nu este pentru sau care amb aquest això els és az egy hogy nem meg ez ei että tämä se mutta miksi korjaa vielä ole toimi",
	// Turkish
	"bir bu ve için ile ama neden hala lütfen evet daha yap olarak",
	// Indonesian, Tagalog, Swahili and Vietnamese
	"yang dan ini itu tidak untuk dengan saya tolong masih sudah bisa ke ang mga ng hindi kwa hii không tôi và cho này",
	// Hindi in Latin letters
	"hai nahi karo kya aur mein yeh raha",
}

func (l *lexicon) addMarkers() {
	mark := func(words string, bit int) {
		for w := range strings.FieldsSeq(words) {
			l.markerOf[l.intern(readWord(w).hash)] |= 1 << bit
		}
	}
	for i, lang := range languages[:uncovered] {
		mark(lang.markers, i)
	}
	for _, words := range uncoveredMarkers {
		mark(words, uncovered)
	}
}

// A wordCounts counts the words of a text by script and by the languages they mark.
type wordCounts struct {
	scripts [hangul + 1]int32
	marks   [1 << (uncovered + 1)]int32 // by languageSet
}

func (c *wordCounts) add(s script, of languageSet) {
	c.scripts[s]++
	c.marks[int(of)%len(c.marks)]++
}

func (c *wordCounts) length() int {
	n := &c.scripts
	return int(n[ascii] + n[accented] + n[foreign] + (n[han]+n[kana]+1)/2 + (n[hangul]+2)/3)
}

// language returns the language of the text, or nil if it has no list.
func (c *wordCounts) language() *language {
	n := &c.scripts
	var scores [uncovered + 1]int32
	for set := 1; set < len(c.marks); set++ {
		for rest := uint(set); rest != 0 && c.marks[set] != 0; rest &= rest - 1 {
			scores[bits.TrailingZeros(rest)] += c.marks[set]
		}
	}
	scores[uncovered] += n[foreign]
	best := 0
	for i, score := range scores {
		if score > scores[best] {
			best = i
		}
	}
	// Technical words are English in every language, so other scripts are weighed
	// against the markers only.
	words := n[ascii] + n[accented] + n[foreign]
	switch eastern := n[han] + n[kana] + n[hangul]; {
	case eastern <= scores[best]:
	case 2*n[hangul] > eastern:
		return &korean
	case n[kana] > 0 || eastern <= 4: // a word or two, such as 完了, could be either
		return &japanese
	default:
		return &chinese
	}
	const terse = 5     // words that need no marker
	const sparsest = 12 // words to a marker
	switch {
	case best == uncovered:
		return nil
	case scores[best]*sparsest >= words, words <= terse && words == n[ascii]:
		return languages[best]
	}
	return nil
}
