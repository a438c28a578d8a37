package library

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"cc-canary/internal/harvest/article"
	"cc-canary/internal/harvest/role"
	"cc-canary/internal/recall"
)

// Conversation is the evidence of a lesson that only the conversation shows.
const Conversation = "conversation"

// RuleBudget is the most characters that the rules which load in every session
// may come to: about 3,000 tokens on each request that anyone makes.
const RuleBudget = 12_000

// IsCommit reports whether a piece of evidence has the form of a commit's ID.
func IsCommit(evidence string) bool {
	return len(evidence) >= 7 && strings.Trim(evidence, "0123456789abcdef") == ""
}

// Files returns the files that the note cites.
func (n Note) Files() []string {
	return slices.DeleteFunc(slices.Clone(n.Evidence), func(e string) bool { return e == Conversation || IsCommit(e) })
}

// Index returns an index whose documents are notes, in order.
func (lib *Library) Index(notes []Note) *recall.Index {
	docs := make([]recall.Doc, len(notes))
	scopes := map[string][]string{}
	for i, n := range notes {
		docs[i] = recall.Doc{Body: n.Body(), Files: n.Files()}
		if len(docs[i].Body) != len(n.Text) {
			docs[i].Title, _, _ = strings.Cut(n.Text, "\n")
		}
		if role.IsRule(n.Path) {
			if _, known := scopes[n.Path]; !known {
				scopes[n.Path] = article.Scope(lib.Texts[n.Path])
			}
			docs[i].Files = append(docs[i].Files, scopes[n.Path]...)
		}
	}
	return recall.NewIndex(docs)
}

// Pick returns the notes that hits, from the index of notes, refer to.
func Pick(notes []Note, hits []recall.Hit) []Note {
	picked := make([]Note, len(hits))
	for i, hit := range hits {
		picked[i] = notes[hit.Doc]
	}
	return picked
}

// AlwaysLoaded returns the size in characters of the rules without a scope.
func (lib *Library) AlwaysLoaded() int {
	size := 0
	for path, text := range lib.Texts {
		if role.IsRule(path) && len(article.Scope(text)) == 0 {
			size += utf8.RuneCountInString(text)
		}
	}
	return size
}

// Japanese reports whether most notes are in Japanese.
func (lib *Library) Japanese() bool {
	count := 0
	for _, n := range lib.Notes {
		if strings.ContainsFunc(n.Text, func(r rune) bool { return r >= utf8.RuneSelf && unicode.In(r, unicode.Hiragana, unicode.Katakana) }) {
			count++
		}
	}
	return 2*count > len(lib.Notes)
}
