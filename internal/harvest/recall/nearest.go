package recall

import "slices"

// A Relation is how a new text stands to a note, as far as words can tell.
type Relation uint8

// The relations, from the loosest to the closest.
const (
	Unrelated Relation = iota
	// Variant has the note's wording with a figure, a name or a subject of its
	// own. It is another fact, which may or may not outdate the note.
	Variant
	// Similar shares so much that it may be the note in other words.
	Similar
	// Opposite denies what the note affirms, or the reverse.
	Opposite
	// Same says nothing that the note does not.
	Same
)

// Two texts are Similar if the shorter has enough terms to tell, and the other has
// this share of them. TestNearest holds paraphrases and neighbouring lessons on either side.
const (
	similarTerms = 6
	similarShare = 0.5
	sameWording  = 0.9 // the share above which a text is an edit of the note
)

// Nearest returns the note that stands closest to text, and how. The score is
// the share of text's terms that the note has.
//
// Only Same is safe to act on without asking, so every doubt falls short of it.
// It needs about four in five of the terms in one passage of the note, and what
// is left must be no number, identifier, negation, subject or clause of its own.
func (ix *Index) Nearest(text string) (Hit, Relation) {
	terms := withoutHints(tokenize(text))
	if len(terms) == 0 {
		return Hit{}, Unrelated
	}
	c := claim{terms: terms, clauses: clauses(terms), words: newVocabulary(terms)}
	c.counts = make([]int, len(c.words.slots))
	var top Hit
	closest := Unrelated
	for doc, e := range ix.entries {
		if _, shared := c.closest(e.terms[:e.bodyEnd], e.bodyEnd); shared < min(3, len(c.counts), (len(c.counts)+1)/2+1) {
			continue
		}
		relation, score := c.relate(withoutHints(e.terms[:e.bodyEnd]), e.terms[e.bodyEnd:e.keywordsEnd])
		if relation > closest || relation == closest && score > top.Score {
			top = Hit{doc, score}
			closest = relation
		}
	}
	return top, closest
}

func withoutHints(terms []term) []term {
	return slices.DeleteFunc(slices.Clone(terms), func(t term) bool { return t.marks&hint != 0 })
}

func countDistinct(terms []term) int {
	ids := map[uint32]bool{}
	for _, t := range terms {
		ids[t.id] = true
	}
	return len(ids)
}

// A claim is the text that is being looked for.
type claim struct {
	terms   []term
	clauses []clause
	words   *vocabulary
	counts  []int // scratch space for closest, by slot
}

func (c *claim) relate(note, keywords []term) (Relation, float64) {
	distinct := len(c.counts)
	// Words scattered over a long article don't say the same thing.
	passage, shared := c.closest(note, 2*len(c.terms)+4)
	score := float64(shared) / float64(distinct)
	nearlyAll := shared >= distinct-max(distinct-2, 0)/4
	if contradict(c.clauses, clauses(note), score) {
		// Two wordings of one lesson often turn a side remark around.
		if score < sameWording && c.sharesDenial(passage) {
			return Similar, score
		}
		return Opposite, score
	}
	// A word or two are in many notes, and are the same only as a clause of their own.
	if distinct < 3 && !slices.ContainsFunc(clauses(note), func(other clause) bool { return len(other) == distinct && other.shared(c.terms) >= distinct }) && countDistinct(note) != distinct {
		return Unrelated, score
	}
	added, dropped := c.changedDenials(passage)
	if nearlyAll && added && dropped {
		return Opposite, score // the same words, with the negation on another
	}
	novel := c.novelty(passage)
	if nearlyAll && !novel.particular && !novel.clause && !added && !dropped {
		return Same, score
	}
	_, shared = c.closest(slices.Concat(passage, keywords), len(passage)+len(keywords))
	shorter := min(distinct, countDistinct(note))
	switch {
	case !nearlyAll && (shorter < similarTerms || float64(shared) < similarShare*float64(shorter)):
		return Unrelated, score
	case novel.figure, novel.particular && novel.count <= 2:
		return Variant, score
	}
	return Similar, score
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

// A novelty describes the terms of a claim that a passage lacks.
type novelty struct {
	count      int
	figure     bool
	particular bool // one has no synonym, or comes twice and so is the subject
	clause     bool // four come in a row, which is more than a synonym
}

func (c *claim) novelty(passage []term) novelty {
	const clauseTerms = 4
	there := c.stances(passage)
	met := make([]bool, len(c.counts))
	var n novelty
	run := 0
	for _, t := range c.terms {
		slot := c.words.slots[t.id]
		if there[slot].uses {
			run = 0
			continue
		}
		run++
		n.clause = n.clause || run >= clauseTerms
		n.figure = n.figure || t.marks&figure != 0
		n.particular = n.particular || t.marks&exact != 0 || met[slot]
		if !met[slot] {
			n.count++
		}
		met[slot] = true
	}
	return n
}

// changedDenials reports whether the claim negates a term that the passage does
// not, and whether it affirms one that the passage opens by negating.
func (c *claim) changedDenials(passage []term) (added, dropped bool) {
	there := c.stances(passage)
	for slot, here := range c.stances(c.terms) {
		added = added || here.denies && !there[slot].denies
		dropped = dropped || there[slot].deniesFirst && !here.denies
	}
	return added, dropped
}

// sharesDenial reports whether the claim and the passage both negate some term.
func (c *claim) sharesDenial(passage []term) bool {
	there := c.stances(passage)
	return slices.ContainsFunc(c.terms, func(t term) bool { return t.marks&denied != 0 && there[c.words.slots[t.id]].denies })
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
