package library

import (
	"strings"

	"cc-canary/internal/harvest/recall"
	"cc-canary/internal/harvest/role"
)

// Index returns an index whose documents are notes, in order.
func (lib *Library) Index(notes []Note) *recall.Index {
	docs := make([]recall.Doc, len(notes))
	scopes := map[string][]string{}
	for i, n := range notes {
		docs[i] = recall.Doc{Body: n.Body(), Keywords: strings.Join(n.Keywords, ", "), Files: n.Files()}
		if len(docs[i].Body) != len(n.Text) {
			docs[i].Title, _, _ = strings.Cut(n.Text, "\n")
		}
		if role.IsRule(n.Path) {
			if _, known := scopes[n.Path]; !known {
				scopes[n.Path] = lib.Scope(n)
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
