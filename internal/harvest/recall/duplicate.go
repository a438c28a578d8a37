package recall

import "slices"

// Duplicate returns the note that already says what text says, if there is one.
// The score is the share of text's terms that the note has.
//
// A wrong "yes" loses a note and a wrong "no" only repeats one, so every doubt
// is a "no". Text is a duplicate when one passage of a note has about four in
// five of its terms, and what is left is no number, identifier, negation,
// subject or clause of its own.
func (ix *Index) Duplicate(text string) (Hit, bool) {
	terms := withoutHints(tokenize(text))
	if len(terms) == 0 {
		return Hit{}, false
	}
	c := claim{terms: terms, words: newVocabulary(terms)}
	distinct := len(c.words.slots)
	c.counts = make([]int, distinct)
	needed := distinct - max(distinct-2, 0)/4

	var top Hit
	for doc, e := range ix.entries {
		note := e.terms[:e.bodyEnd]
		if _, shared := c.closest(note, len(note)); shared < needed {
			continue
		}
		// Words scattered over a long article don't say the same thing.
		passage, shared := c.closest(withoutHints(note), 2*len(terms)+4)
		score := float64(shared) / float64(distinct)
		if shared >= needed && score > top.Score && !c.addsTo(passage) {
			top = Hit{doc, score}
		}
	}
	return top, top.Score > 0
}

func withoutHints(terms []term) []term {
	return slices.DeleteFunc(slices.Clone(terms), func(t term) bool { return t.marks&hint != 0 })
}

// A claim is the text that is being looked for.
type claim struct {
	terms  []term
	words  *vocabulary
	counts []int // scratch space for closest, by slot
}

// closest returns the passage of at most width terms that shares the most
// distinct terms with the claim, and how many those are.
func (c *claim) closest(note []term, width int) (passage []term, most int) {
	clear(c.counts)
	shared := 0
	for i, t := range note {
		if i >= width {
			if slot, ok := c.words.slot(note[i-width]); ok {
				c.counts[slot]--
				if c.counts[slot] == 0 {
					shared--
				}
			}
		}
		if slot, ok := c.words.slot(t); ok {
			c.counts[slot]++
			if c.counts[slot] == 1 {
				shared++
			}
			if shared >= most {
				passage = note[max(0, i+1-width) : i+1]
				most = shared
			}
		}
	}
	return passage, most
}

// addsTo reports whether the claim differs from a similar passage in substance.
func (c *claim) addsTo(passage []term) bool {
	const clause = 4 // this many new terms in a row are more than a synonym
	here := c.stances(c.terms)
	there := c.stances(passage)
	run := 0
	novel := make([]bool, len(c.counts)) // a new term that comes twice is what the text is about
	for _, t := range c.terms {
		slot := c.words.slots[t.id]
		if here[slot].deniesFirst != there[slot].deniesFirst || here[slot].denies && !there[slot].denies {
			return true
		}
		if there[slot].uses {
			run = 0
		} else {
			run++
			if run >= clause || t.marks&exact != 0 || novel[slot] {
				return true
			}
		}
		novel[slot] = !there[slot].uses
	}
	return false
}

// A stance is how a text uses a term. The first use counts most, as a note
// states its point and then explains it: "Never mock X. A mock hides bugs."
type stance struct{ uses, denies, deniesFirst bool }

// stances returns the stance of terms on each of the claim's terms, by slot.
func (c *claim) stances(terms []term) []stance {
	stances := make([]stance, len(c.counts))
	for _, t := range terms {
		if slot, ok := c.words.slot(t); ok {
			s := stances[slot]
			denies := t.marks&denied != 0
			stances[slot] = stance{true, s.denies || denies, s.deniesFirst || denies && !s.uses}
		}
	}
	return stances
}
