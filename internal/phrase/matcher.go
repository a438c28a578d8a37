package phrase

import (
	"embed"
	"math"
	"strings"
	"unicode/utf8"
)

// A pattern is a run of words, in which case, accents and apostrophes don't
// matter, and of these signs:
//
//	(a|b c|)  one of the alternatives; the last here is empty
//	^ $       the start and the end of a sentence
//	,         a pause: a comma, colon, semicolon, dash, bracket or ellipsis
//	?         a question mark
//	‽         an outburst of marks, such as ?! or ???
//	*         up to maxGap words or pauses
const maxGap = 6

//go:embed lists/*.txt
var listFiles embed.FS

// tags is a set of the things that a sentence can be a case of.
type tags uint16

// A list tags the sentences that have one of its patterns. Its exceptions veto tags.
type list struct{ hit, veto tags }

// A matcher holds some lists as one acyclic automaton over tokens.
type matcher struct {
	// The lexicon is a hash table, as a map makes the whole search a quarter slower.
	slots   [1 << slotBits]uint16 // an index of entries, or 0 where empty
	entries []entry

	languages languageSet // those that it has a list in
}

const slotBits = 12

// An entry is what is known of a token: the patterns that start with it, and
// the languages that it marks. The first one is empty, and stands for any other token.
type entry struct {
	token    token
	markerOf languageSet
	state
}

// A state is how far some patterns have matched.
type state struct {
	list        // of the patterns that end here
	word  uint8 // or their place in the vocabulary, from 1
	edges []edge

	// Most words begin a pattern that the next word rules out. So that one test
	// shows this, the bit t%64 is set for each token t that can follow. Any token
	// can follow a gap or a pattern's end.
	filter uint64
}

type edge struct {
	on token
	to *state
}

// newMatcher returns a matcher for the lists of the given names, in every language.
func newMatcher(lists map[string]list) *matcher {
	m := &matcher{entries: make([]entry, 1, 1<<slotBits/2)} // States point into it, so it must not move.
	for lang, file := range languageNames {
		content, _ := listFiles.ReadFile("lists/" + file + ".txt") // every test reads them all
		name := ""
		for line := range strings.Lines(string(content)) {
			line = strings.TrimSpace(line)
			l, wanted := lists[name]
			switch {
			case line == "" || line[0] == '#':
			case line[0] == '[':
				name = strings.Trim(line, "[]")
			case name == "markers":
				for w := range strings.FieldsSeq(line) {
					m.entry(readWord(w).token).markerOf |= 1 << lang
				}
			case !wanted:
			case line[0] == '!':
				for _, end := range m.add(line[1:]) {
					end.veto |= l.veto
				}
			default:
				for _, end := range m.add(line) {
					end.hit |= l.hit
				}
				m.languages |= 1 << lang
			}
		}
	}
	return m
}

// find returns a token's slot, or the empty one where it would go.
func (m *matcher) find(t token) *uint16 {
	for i := t * scatter >> (64 - slotBits); ; i++ {
		slot := &m.slots[i%(1<<slotBits)]
		// One test for both, as a processor can't foresee which words are known.
		found := m.entries[*slot].token
		if min(found^t, found) == 0 {
			return slot
		}
	}
}

// entry returns a token's own entry. It panics if the lists have too many words.
func (m *matcher) entry(t token) *entry {
	slot := m.find(t)
	if *slot == 0 {
		*slot = uint16(len(m.entries))
		m.entries = m.entries[:*slot+1]
		m.entries[*slot].token = t
	}
	return &m.entries[*slot]
}

// add adds a pattern, and returns the states in which it can end.
func (m *matcher) add(pattern string) []*state {
	ends, _ := m.sequence(pattern, []*state{nil})
	for _, end := range ends {
		end.filter = math.MaxUint64
	}
	return ends
}

// sequence compiles a pattern up to the end of its alternative, so that it follows
// each state in from, where nil is the pattern's start.
func (m *matcher) sequence(pattern string, from []*state) (ends []*state, rest string) {
	for pattern != "" && pattern[0] != '|' && pattern[0] != ')' {
		switch pattern[0] {
		case ' ':
			pattern = pattern[1:]
		case '(':
			var union []*state
			for pattern[0] != ')' {
				ends, pattern = m.sequence(pattern[1:], from)
				union = append(union, ends...)
			}
			from = union
			pattern = pattern[1:]
		default:
			w := readWord(pattern)
			if w.size == 0 {
				sign, size := utf8.DecodeRuneInString(pattern)
				w = word{token: token(sign), size: size}
			}
			from = m.step(from, w.token)
			pattern = pattern[w.size:]
		}
	}
	return from, pattern
}

// step adds an edge on t to each state in from, and returns where those lead.
func (m *matcher) step(from []*state, t token) []*state {
	ends := []*state{{}}
	for _, s := range from {
		if s == nil {
			ends = append(ends, &m.entry(t).state)
			continue
		}
		s.edges = append(s.edges, edge{t, ends[0]})
		s.filter |= 1 << (t % 64)
		if t == gap {
			s.filter = math.MaxUint64
		}
	}
	return ends
}

// A search is a matcher's way through one text.
type search struct {
	*matcher

	counts wordCounts
	words  []uint8 // of the vocabulary, so far
	found  list    // in the sentence at hand
}

// read calls visit with the tags of each sentence of a text's prose.
func (s *search) read(text string, visit func(tags)) {
	sentence := make([]token, 0, 128)
	for line, rest := nextProse(text); line != ""; line, rest = nextProse(rest) {
		for line != "" {
			sentence, line = cutSentence(sentence, line, &s.counts)
			if len(sentence) > 2 { // It has more than a start and an end.
				visit(s.match(sentence))
			}
		}
	}
}

func (s *search) match(sentence []token) tags {
	s.found = list{}
	for i, next := range sentence[1:] {
		e := &s.entries[*s.find(sentence[i])]
		s.counts.marks[e.markerOf]++
		if e.filter&(1<<(next%64)) != 0 {
			s.walk(&e.state, sentence[i+1:])
		}
	}
	return s.found.hit &^ s.found.veto
}

// walk follows every way on from a state, through the rest of a sentence.
func (s *search) walk(at *state, rest []token) {
	s.found.hit |= at.hit
	s.found.veto |= at.veto
	if at.word > 0 {
		s.words = append(s.words, at.word-1)
	}
	if len(rest) == 0 || at.filter&(1<<(rest[0]%64)) == 0 {
		return
	}
	for _, e := range at.edges {
		switch e.on {
		case rest[0]:
			s.walk(e.to, rest[1:])
		case gap:
			for skip := range min(maxGap+1, len(rest)) {
				s.walk(e.to, rest[skip:])
			}
		}
	}
}

// covered reports whether the matcher has a list in the language of the text so far.
func (s *search) covered() bool { return s.languages&(1<<s.counts.language()) != 0 }
