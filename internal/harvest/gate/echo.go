package gate

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"cc-canary/internal/harvest/article"
	"cc-canary/internal/harvest/role"
	"cc-canary/internal/recall"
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
func (g Gate) Echo(n article.Note) error {
	peers := slices.DeleteFunc(slices.Clone(g.Peers), func(peer article.Note) bool { return role.IsRule(peer.Path) })
	if role.IsRule(n.Path) || len(peers) == 0 {
		return nil // a rule may restate a decision, as only rules are loaded unasked
	}
	var docs []recall.Doc
	for _, note := range append(peers, n) {
		docs = append(docs, recall.Doc{Body: note.Text})
	}
	index := recall.NewIndex(docs)
	shared, differs := make([]int, len(docs)), make([]bool, len(docs))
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
			return fmt.Errorf("the %s has just recorded %q in %s: if yours is that lesson, drop it; if it is another, submit it again unchanged",
				strings.ToUpper(peer.Role), peer.Title(), peer.Path)
		}
	}
	return nil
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
