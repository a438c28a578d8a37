// Package recall compares texts by their words: it ranks notes against a query,
// finds those that are like a new one, and tells which files a note is about.
// It does no I/O and knows nothing of where notes are kept.
//
// A command asks a question or two and exits, so there is no index: one pass
// over the notes costs less than building one would.
package recall

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// A Doc is what can be searched. Its keywords are other words for what it says.
type Doc interface {
	SearchText() (title, body, keywords string)
}

const (
	saturation    = 1.2  // BM25's k1
	lengthBias    = 0.75 // BM25's b
	titleWeight   = 3    // a term in the title counts as this many in the body
	keywordWeight = 2    // and one among the keywords
	weakestHit    = 0.15 // of the best score; below it, a hit shares only a common word
)

// Search returns the docs that answer query, the best first by BM25. The query
// may be a few words or a whole conversation.
func Search[D Doc](docs []D, query string) []D {
	terms := map[string]*term{}
	for _, text := range Terms(query) {
		if terms[text] == nil {
			terms[text] = &term{text: text, inDocs: map[int]float64{}}
		}
		terms[text].inQuery++
	}
	lengths := make([]float64, len(docs))
	meanLength := 0.0
	for i, doc := range docs {
		count := func(text string, weight float64) {
			for _, found := range Terms(text) {
				lengths[i]++
				if terms[found] != nil {
					terms[found].inDocs[i] += weight
				}
			}
		}
		title, body, keywords := doc.SearchText()
		count(title, titleWeight)
		count(body, 1)
		count(keywords, keywordWeight)
		meanLength += lengths[i] / float64(len(docs))
	}
	scores := map[int]float64{}
	for _, t := range keyTerms(terms, len(docs)) {
		for i, count := range t.inDocs {
			damping := saturation * (1 - lengthBias + lengthBias*lengths[i]/meanLength)
			scores[i] += t.weight * count * (saturation + 1) / (count + damping)
		}
	}
	ranked := slices.SortedFunc(maps.Keys(scores), func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) })
	var hits []D
	for _, i := range ranked {
		if scores[i] > weakestHit*scores[ranked[0]] {
			hits = append(hits, docs[i])
		}
	}
	return hits
}

// A term is one of the query's, with how often the query and each doc have it.
type term struct {
	text    string
	inQuery float64
	inDocs  map[int]float64
	weight  float64
}

// keyTerms weighs the terms, and returns the weightiest. A conversation touches most
// words once, and summing over all of them would only find the longest notes.
func keyTerms(terms map[string]*term, docs int) []*term {
	const most = 200
	ranked := slices.DeleteFunc(slices.Collect(maps.Values(terms)), func(t *term) bool { return len(t.inDocs) == 0 })
	for _, t := range ranked {
		idf := math.Log1p((float64(docs-len(t.inDocs)) + 0.5) / (float64(len(t.inDocs)) + 0.5))
		// What a conversation keeps coming back to matters more, but not in proportion.
		t.weight = idf * (1 + math.Log(t.inQuery))
	}
	slices.SortFunc(ranked, func(a, b *term) int { return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.text, b.text)) })
	return ranked[:min(len(ranked), most)]
}
