package gate

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"cc-canary/internal/harvest/note"
	"cc-canary/internal/harvest/recall"
	"cc-canary/internal/harvest/role"
)

// A note echoes another if it has enough terms to tell, and shares this part of them.
const (
	echoTerms = 12
	echoShare = 0.55
)

// Echo reports a note of another role, in the same run, that n seems to put in
// other words. Roles that read the same session share far more words than
// chance gives, so this is looser than the check for duplicates, and may be
// wrong: a role that insists should be believed.
func (g Gate) Echo(n note.Note) error {
	peers := slices.DeleteFunc(slices.Clone(g.Peers), func(peer note.Note) bool { return role.IsRule(peer.Path) })
	if role.IsRule(n.Path) || len(peers) == 0 {
		return nil // a rule may restate a decision, as only rules are loaded unasked
	}
	var docs []recall.Doc
	for _, note := range append(peers, n) {
		docs = append(docs, recall.Doc{Body: note.Text})
	}
	index := recall.NewIndex(docs)
	shared := make([]int, len(docs))
	differs := make([]bool, len(docs))
	for _, term := range terms(n.Text) {
		hits := index.Search(term, 0)
		for i := range docs {
			if slices.ContainsFunc(hits, func(hit recall.Hit) bool { return hit.Doc == i }) {
				shared[i]++
			} else if strings.ContainsFunc(term, unicode.IsDigit) {
				differs[i] = true // a figure of its own makes it another lesson
			}
		}
	}
	own := shared[len(peers)]
	for i, peer := range peers {
		if own >= echoTerms && !differs[i] && float64(shared[i]) >= echoShare*float64(own) {
			return refuse("the %s has just recorded %q in %s", strings.ToUpper(peer.Role), peer.Title(), peer.Path).
				so("if yours is that lesson, drop it; if it is another, submit it again unchanged")
		}
	}
	return nil
}

// SameSubject returns the position of the title that subject most likely
// restates, or -1. Of the shorter of the two, over half must be in the other.
func SameSubject(subject string, titles []string) int {
	own := terms(subject)
	best := -1
	top := 0.5
	for i, title := range titles {
		if title == subject {
			return i
		}
		other := terms(title)
		shared := 0
		for _, term := range own {
			if slices.Contains(other, term) {
				shared++
			}
		}
		if share := float64(shared) / float64(max(min(len(own), len(other)), 2)); share > top {
			best = i
			top = share
		}
	}
	return best
}

// terms returns the distinct words of text; pairs of characters, for a script
// that has no spaces.
func terms(text string) []string {
	var all []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if runes := []rune(word); len(word) > 2*utf8.RuneCountInString(word) {
			for pair := range slices.Chunk(runes, 2) {
				all = append(all, string(pair))
			}
		} else {
			all = append(all, word)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}
