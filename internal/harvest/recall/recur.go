package recall

import "slices"

// A Remark is a text, and the occasion on which it was said.
type Remark struct{ Text, Occasion string }

// A Recurrence is something that was said on several occasions.
type Recurrence struct {
	Remarks   []int // those that say it, by position
	Occasions int
}

// Two clauses say the same if they have at least recurTerms terms, and this
// share of all their terms in common (the Jaccard index).
const (
	recurTerms = 3
	recurShare = 0.6
	// maxLeaders bounds the clauses that are tried for one term. A term that is
	// in more is too common to be what two clauses are about.
	maxLeaders = 100
)

// Recurring finds the clauses that come back on different occasions, the most
// frequent first. It is leader clustering: a clause joins the earlier one that
// it is most like, or else leads a cluster of its own.
func Recurring(remarks []Remark) []Recurrence {
	var leaders []clause
	var members [][]int
	leadersWith := map[uint32][]int{}
	for i, r := range remarks {
		for _, c := range clauses(withoutHints(tokenize(r.Text))) {
			if len(c) < recurTerms {
				continue
			}
			at := mostAlike(c, leaders, leadersWith)
			if at < 0 {
				at = len(leaders)
				leaders = append(leaders, c)
				members = append(members, nil)
				for _, t := range c {
					if len(leadersWith[t.id]) < maxLeaders {
						leadersWith[t.id] = append(leadersWith[t.id], at)
					}
				}
			}
			members[at] = append(members[at], i)
		}
	}
	var hits []Hit
	for at, positions := range members {
		occasions := map[string]bool{}
		for _, i := range positions {
			occasions[remarks[i].Occasion] = true
		}
		if len(occasions) > 1 {
			hits = append(hits, Hit{at, float64(len(occasions))})
		}
	}
	var found []Recurrence
	for _, hit := range best(hits, 0) {
		found = append(found, Recurrence{slices.Compact(members[hit.Doc]), int(hit.Score)})
	}
	return found
}

// mostAlike returns the position of the leader that c says the same as, or -1.
func mostAlike(c clause, leaders []clause, leadersWith map[uint32][]int) int {
	shared := map[int]int{}
	for _, t := range c {
		for _, at := range leadersWith[t.id] {
			shared[at]++
		}
	}
	found := -1
	top := recurShare
	for at, n := range shared {
		if n < 2 {
			continue
		}
		n = c.shared(leaders[at]) // with the terms that are too common to list
		share := float64(n) / float64(len(c)+len(leaders[at])-n)
		if share > top || share == top && (found < 0 || at < found) {
			found = at
			top = share
		}
	}
	return found
}
