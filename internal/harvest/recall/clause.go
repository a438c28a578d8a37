package recall

import "slices"

// A clause is the distinct terms between two marks of punctuation.
type clause []term

// clauses splits terms that have no hints among them.
func clauses(terms []term) []clause {
	var all []clause
	for _, t := range terms {
		if t.marks&opens != 0 || len(all) == 0 {
			all = append(all, nil)
		}
		last := &all[len(all)-1]
		if at := last.find(t); at >= 0 {
			(*last)[at].marks |= t.marks
		} else if len(*last) < maxClause {
			*last = append(*last, t)
		}
	}
	return all
}

// maxClause keeps text without punctuation from costing the square of its length.
const maxClause = 40

func (c clause) find(t term) int {
	return slices.IndexFunc(c, func(own term) bool { return own.id == t.id })
}

func (c clause) shared(other clause) int {
	n := 0
	for _, t := range c {
		if other.find(t) >= 0 {
			n++
		}
	}
	return n
}

// contradict reports whether either text denies something that the other says
// in nearly the same words, and nowhere denies. share is how much of the first
// the second has: in texts that are otherwise apart, two words meet by chance.
func contradict(a, b []clause, share float64) bool {
	least := 3
	if share >= similarShare {
		least = 2
	}
	return deniesAny(a, b, least) || deniesAny(b, a, least)
}

func deniesAny(a, b []clause, least int) bool {
	for _, c := range a {
		for _, t := range c {
			if t.marks&denied != 0 && onlyAffirm(b, c, t, least) {
				return true
			}
		}
	}
	return false
}

// onlyAffirm reports whether some of the clauses restate c with its term t, and
// none of those denies t.
func onlyAffirm(clauses []clause, c clause, t term, least int) bool {
	affirmed := false
	for _, other := range clauses {
		at := other.find(t)
		if at < 0 {
			continue
		}
		shared := c.shared(other)
		if other[at].marks&denied != 0 && shared >= 2 {
			return false
		}
		// "X is not allowed" and "never X" put the negation on different words.
		if slices.ContainsFunc(other, func(o term) bool { return o.marks&denied != 0 && c.find(o) < 0 }) {
			continue
		}
		restates := shared >= least && 4*shared >= 3*min(len(c), len(other)) && 2*shared >= max(len(c), len(other))
		affirmed = affirmed || restates
	}
	return affirmed
}

// SameSubject returns the position of the title that subject most likely
// restates, or -1. Of the shorter of the two, over half must be in the other.
func SameSubject(subject string, titles []string) int {
	own := clause(withoutHints(tokenize(subject)))
	found := -1
	top := 0.5
	for i, title := range titles {
		if title == subject {
			return i
		}
		other := clause(withoutHints(tokenize(title)))
		if share := float64(own.shared(other)) / float64(max(min(len(own), len(other)), 2)); share > top {
			found = i
			top = share
		}
	}
	return found
}
