package recall

import (
	"math"
	"slices"
	"strings"
)

// Same reports whether text is old again, or its body, or one of its lines. Only
// spacing, Markdown's markers and the letter case of prose may differ: words alone
// can't tell a rewording from a reversal.
func Same(text, old string) bool {
	text = flatten(text)
	_, body, _ := strings.Cut(old, "\n")
	passages := append(strings.Split(old, "\n"), old, body)
	return slices.ContainsFunc(passages, func(passage string) bool { return flatten(passage) == text })
}

func flatten(text string) string {
	var words []string
	for word := range strings.FieldsSeq(text) {
		switch {
		case strings.Trim(word, "#-*+") == "":
		case word[0] == '-', word[0] == '`': // "git branch -d" is not "git branch -D"
			words = append(words, word)
		default:
			words = append(words, strings.ToLower(word))
		}
	}
	return strings.TrimRight(strings.Join(words, " "), ".。")
}

// similarShare is the overlap coefficient from which two texts may be about one
// thing. It is low, as a reader judges what is found, and a conflict often shares
// little more than its subject.
const similarShare = 0.3

// Similar returns the docs that text may reword or contradict, the closest first.
func Similar[D Doc](docs []D, text string) []D {
	own := termSet(text)
	return slices.DeleteFunc(Search(docs, text), func(doc D) bool {
		title, body, keywords := doc.SearchText()
		return overlap(own, termSet(title+"\n"+body+"\n"+keywords)) < similarShare
	})
}

// Closest returns the position of the passage that is most like text, or -1 if
// none shares a term. The measure is the cosine, so that length alone wins nothing.
func Closest(passages []string, text string) int {
	own := termSet(text)
	at, _ := best(passages, func(passage string) float64 {
		terms := termSet(passage)
		return shared(own, terms) / math.Sqrt(float64(max(len(terms), 1)))
	})
	return at
}

// SameSubject returns the position of the title that subject most likely
// restates, or -1. Of the shorter of the two, over half must be in the other.
func SameSubject(subject string, titles []string) int {
	own := termSet(subject)
	at, share := best(titles, func(title string) float64 { return overlap(own, termSet(title)) })
	if share <= 0.5 || slices.Contains(titles, subject) {
		return slices.Index(titles, subject)
	}
	return at
}

// best returns the position of the item that scores highest, and its score; -1 if none scores.
func best[T any](items []T, score func(T) float64) (at int, top float64) {
	at = -1
	for i, item := range items {
		points := score(item)
		if points > top {
			at = i
			top = points
		}
	}
	return at, top
}

// termSet returns the distinct terms of text, sorted.
func termSet(text string) []string { return slices.Compact(slices.Sorted(slices.Values(Terms(text)))) }

// overlap returns the share of the smaller set that the other has. One word
// alone is never more than half.
func overlap(a, b []string) float64 { return shared(a, b) / float64(max(min(len(a), len(b)), 2)) }

// shared counts the terms that two sets have in common.
func shared(a, b []string) (n float64) {
	for _, term := range a {
		_, found := slices.BinarySearch(b, term)
		if found {
			n++
		}
	}
	return n
}

// A Remark is a text, and the occasion on which it was said.
type Remark struct{ Text, Occasion string }

// A Recurrence is something that was said on several occasions.
type Recurrence struct {
	Remarks   []int // those that say it, by position
	Occasions int
	leader    []string // the terms of the first clause that said it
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
func Recurring(remarks []Remark) []*Recurrence {
	var clusters []*Recurrence
	ledWith := map[string][]*Recurrence{}
	clusterOf := func(terms []string) *Recurrence {
		var near []*Recurrence
		for _, term := range terms {
			near = append(near, ledWith[term][:min(len(ledWith[term]), maxLeaders)]...)
		}
		at, jaccard := best(near, func(c *Recurrence) float64 {
			n := shared(terms, c.leader)
			return n / (float64(len(terms)+len(c.leader)) - n)
		})
		if jaccard >= recurShare {
			return near[at]
		}
		c := &Recurrence{leader: terms}
		clusters = append(clusters, c)
		for _, term := range terms {
			ledWith[term] = append(ledWith[term], c)
		}
		return c
	}
	for i, r := range remarks {
		for _, clause := range clauses(r.Text) {
			terms := termSet(clause)
			if len(terms) < recurTerms {
				continue
			}
			c := clusterOf(terms)
			if !slices.ContainsFunc(c.Remarks, func(earlier int) bool { return remarks[earlier].Occasion == r.Occasion }) {
				c.Occasions++
			}
			c.Remarks = append(c.Remarks, i)
		}
	}
	clusters = slices.DeleteFunc(clusters, func(c *Recurrence) bool { return c.Occasions < 2 })
	slices.SortStableFunc(clusters, func(a, b *Recurrence) int { return b.Occasions - a.Occasions })
	return clusters
}

// clauses splits text at its punctuation. A full stop inside a word, as in
// key.go, ends nothing.
func clauses(text string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(text, ". ", "\n"), func(r rune) bool { return strings.ContainsRune(",;:!?。、！？\n", r) })
}
