package narrative

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"cc-canary/internal/canary/catalog"
)

// The figures that are written alike in all languages, in a folded note.
const (
	unitPattern  = `[\d.,]*\d ?([%‰×]|[xkmb]\b)|(\p{Sc}|×|\bx) ?\d[\d.,]*|\d[\d.,]* ?\p{Sc}|%`
	exactPattern = `\d+[.,/]\d+|\B\.\d+|\d{4,}` // a decimal, a fraction, or no small count

	// These numbers name something. The note has its capitals here.
	namePattern = `\d+([./-]\d+){2,}|\b20\d\d\b|#\d+` + // a date or a client's version, a year, an issue
		`|((?i:claude|opus|sonnet|haiku|fable|mythos|version|\bv)[ -]?\d+([.-]\d{1,8})*` + // a model,
		`|[\pL,] [A-Z][A-Za-z]+[ -]\d+\.\d+)` + // or another product, known by its capital within a sentence,
		`(,? ?(and|or|to|y|o|a|と|から) ?[3-9]\.\d\b)?` // and another version of it
)

// figures returns a search for a percentage, sum of money, factor, decimal or large count.
// No program can tell whether a figure is used truly, so a note has none.
func figures() func(note string) string {
	units := regexp.MustCompile(unitPattern + "|" + anyOf(listed(catalog.New("note.words.figures"))))
	names := regexp.MustCompile(namePattern)
	exact := regexp.MustCompile(exactPattern)
	return func(note string) string {
		note = withoutIdioms(note)
		return cmp.Or(units.FindString(fold(note)), exact.FindString(names.ReplaceAllString(note, " ")))
	}
}

// otherVerdicts returns a search for words that would pass for another verdict than a
// report's own: a whole name, or one word of it in capitals. They are reserved, so it
// doesn't matter whether a note asserts or denies them.
func otherVerdicts(own string) func(note string) string {
	names := listed(catalog.New("note.words.verdict"))
	var capitals, ownWords []string
	for _, verdict := range []string{"HOLDING", "SUSPECTED REGRESSION", "CONFIRMED REGRESSION", "INCONCLUSIVE"} {
		label := catalog.New("verdict." + catalog.Slug(verdict) + ".label")
		words := strings.Fields(plain(strings.Join(inEveryLanguage(label), " ")))
		if verdict == own {
			ownWords = words
			continue
		}
		names = append(names, listed(label)...)
		capitals = append(capitals, words...)
	}
	const shortest = 4 // "DE" and "NO" state nothing
	capitals = slices.DeleteFunc(capitals, func(word string) bool { return len(word) < shortest || slices.Contains(ownWords, word) })
	whole := regexp.MustCompile(anyOf(names))
	shouted := regexp.MustCompile(anyOf(capitals))
	return func(note string) string {
		return cmp.Or(whole.FindString(fold(withoutIdioms(note))), shouted.FindString(plain(note)))
	}
}

// idioms look like a figure or a verdict, and are none.
var idioms = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?i)" + anyOf(listed(catalog.New("note.words.idioms"))))
})

// withoutIdioms returns a note on one line, [plain], and without its idioms.
func withoutIdioms(note string) string {
	return idioms().ReplaceAllString(strings.ReplaceAll(plain(note), "\n", " "), " ")
}

// languages are all of the catalogue's, by tag: a note need not be in its report's.
var languages = sync.OnceValue(func() map[string]*catalog.Language {
	all := map[string]*catalog.Language{}
	for _, tag := range catalog.Tags() {
		all[tag] = catalog.Parse(tag, catalog.Source(tag))
	}
	return all
})

func inEveryLanguage(m catalog.Message) (said []string) {
	for _, tag := range catalog.Tags() {
		said = append(said, languages()[tag].Say(m))
	}
	return said
}

// listed returns the phrases of a catalogue's entry in every language, folded.
func listed(entry catalog.Message) []string {
	return strings.Split(fold(strings.Join(inEveryLanguage(entry), ", ")), ", ")
}

// anyOf returns a pattern for some phrases as whole words. In a phrase, # is a number,
// * is the rest of a word, and a space may be a hyphen or, beside a number, nothing.
func anyOf(phrases []string) string {
	number := `(?:\d(?:[\d.,/]*\d)?|` + strings.Join(listed(catalog.New("note.words.numbers")), "|") + `)`
	spell := strings.NewReplacer("# ", number+"[ -]?", " # ", " ?"+number+"[ -]?", " #", " ?"+number, "#", number, " ", "[ -]", `\*`, "[a-z]*")
	isLatin := func(r rune) bool { return unicode.Is(unicode.Latin, r) } // Japanese has no edges to its words
	var patterns []string
	for _, phrase := range phrases {
		pattern := spell.Replace(regexp.QuoteMeta(phrase))
		if strings.IndexFunc(strings.TrimLeft(phrase, "# "), isLatin) == 0 {
			pattern = `\b` + pattern
		}
		if strings.TrimRightFunc(phrase, isLatin) != phrase {
			pattern += `\b`
		}
		patterns = append(patterns, pattern)
	}
	return strings.Join(patterns, "|")
}
