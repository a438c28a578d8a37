package phrase

import (
	"strings"
	"sync"
)

// PromptHits is what one typed prompt holds.
type PromptHits struct {
	// Covered reports whether the language has lists. If not, the next two are
	// false and mean unknown.
	Covered    bool
	Frustrated bool
	// Corrects reports whether the prompt tells the model that it got something
	// wrong, calmly or not.
	Corrects bool
	// Unmeasured reports that the language has lists, but that nobody has measured
	// how much they miss. That is every language but English.
	Unmeasured bool
	// Words holds an index into [Vocabulary] for each occurrence, in order.
	Words []uint8
	// Length is the number of words of prose. Two Chinese or Japanese
	// characters, or three Korean syllables, count as one word.
	Length int
}

// vocabulary is fixed so that no report can repeat a word of the user's own. Each word
// is followed by the other forms in which it counts. Stored counts refer to it by
// index: add at the end, and never reorder.
var vocabulary = []string{
	"please|pls|plz", "thanks|thank you|thx", "great", "good", "perfect", "nice", "yes", "sorry",
	"no", "wrong", "again", "still", "stop", "why", "don't|do not", "never",
	"already", "instead", "actually", "just", "simplest", "lazy", "terrible", "broken",
	"bug|bugs", "error|errors", "fail|fails|failed|failing", "fix|fixes|fixed", "revert|undo", "missing", "test|tests", "read",
	"check", "verify", "review", "plan", "think", "explain", "continue", "commit",
	"por favor", "gracias", "perfecto", "mal", "otra vez", "todavía", "arregla", "prueba|pruebas",
	"ください|下さい", "ありがとう", "違う|違います|ちがう", "まだ", "なぜ|なんで", "修正", "確認", "テスト",
}

// Vocabulary returns the words that [PromptHits.Words] indexes.
func Vocabulary() []string {
	words := make([]string, len(vocabulary))
	for i, forms := range vocabulary {
		words[i], _, _ = strings.Cut(forms, "|")
	}
	return words
}

var promptMatcher = sync.OnceValue(func() *matcher {
	m := newMatcher(map[string]list{
		"frustration": {tagFrustration, tagFrustration},
		"corrections": {tagCorrection, tagCorrection},
	})
	for i, forms := range vocabulary {
		for _, end := range m.add("(" + forms + ")") {
			end.word = uint8(i + 1)
		}
	}
	return m
})

// Prompt searches what a person typed.
func Prompt(text string) PromptHits {
	// People speak their mind at the start of a prompt or in its last sentence.
	// Past this many words, the middle is mostly pasted.
	const opening = 80
	var hits PromptHits
	var early, last tags
	s := search{matcher: promptMatcher()}
	s.read(text, func(found tags) {
		last = found
		if hits.Length < opening {
			early |= last
		}
		hits.Length = s.counts.length()
	})
	hits.Words = s.words
	if s.covered() {
		hits.Covered = true
		hits.Unmeasured = s.counts.language() != english
		hits.Frustrated = (early|last)&tagFrustration != 0
		hits.Corrects = hits.Frustrated || early&tagCorrection != 0
	}
	return hits
}
