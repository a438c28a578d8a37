package phrase

// A token stands for a sign or for a word of the lexicon.
type token uint16

const (
	tokOther token = iota // any other word, or code, or a quotation
	tokStart
	tokEnd
	tokPause
	tokQuestion
	tokOutburst
	tokFirstWord

	maxTokens = 4096
)

// A lexicon maps words to tokens. It knows a word by its 64-bit hash alone, so
// that text is never copied or lowered to be looked up.
type lexicon struct {
	slots [2 * maxTokens]entry
	words token
}

type entry struct {
	hash     uint64
	token    token
	markerOf languageSet
}

// find returns the slot of hash, or the empty one where it would go.
func (l *lexicon) find(hash uint64) *entry {
	for i := hash * scatter >> 48; ; i++ {
		// One test for both, as a processor can't foresee which words are known.
		if e := &l.slots[i%uint64(len(l.slots))]; min(e.hash^hash, e.hash) == 0 {
			return e
		}
	}
}

func (l *lexicon) intern(hash uint64) *entry {
	e := l.find(hash)
	if e.token == tokOther {
		e.hash = hash
		e.token = tokFirstWord + l.words
		l.words++
	}
	return e
}
