package secret

import (
	_ "embed" // for the tables
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A rule is one way in which a secret is written. As in gitleaks, its regular
// expression is tried only where one of its keywords stands: most are then
// never compiled, and a large diff is passed over quickly.
type rule struct {
	kind    string
	pattern func() *regexp.Regexp
	block   bool // a match may span lines
	token   bool // it goes by shape, which a picture of a token has too
	accept  test
	// A rule for names has this second test, for a value that may not be the name's.
	acceptNear test
}

// A test judges whether a value is a secret.
type test func(value) bool

// tests are by the names that the tables give them.
var tests = map[string]test{
	"any": func(value) bool { return true }, "token": value.isToken, "block": value.hasKeyMaterial,
	"key": value.isKey, "long key": value.isLongKey, "plain key": value.isPlainKey, "key or word": value.isKeyOrWord, "pairs": value.assignsKey,
	"password": value.isPassword, "argument": value.isArgument, "prose": value.isPasswordInProse, "url": value.isPasswordInURL,
	"unlikely": value.isUnlikelyWord, "long word": value.isLongUnlikelyWord, "string": value.isUnlikelyString,
	"login": value.isLogin, "basic": value.isBasicAuth,
}

var (
	//go:embed shapes.tsv
	shapeTable string
	//go:embed places.tsv
	placeTable string
	//go:embed names.tsv
	nameTable string
)

// A ruleSet has the rules in order from the most specific, and their keywords by the first byte.
type ruleSet struct {
	rules    []*rule
	keywords [256][]keyword
}

type keyword struct {
	text string
	rule *rule
}

var builtIn = sync.OnceValue(func() *ruleSet {
	set := new(ruleSet)
	for line := range strings.Lines(shapeTable + placeTable + nameTable) {
		cells := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		switch len(cells) { // a comment or a blank line has one
		case 3: // a shape
			set.add(cells[0], "token", cells[1], "{start}(?<value>{keyword}"+cells[2]+")")
		case 4:
			set.add(cells[0], cells[1], cells[2], cells[3])
		}
	}
	return set
})

func (set *ruleSet) add(kind, testNames, keywords, pattern string) {
	compile := func() *regexp.Regexp {
		return regexp.MustCompile(strings.NewReplacer(
			"{keyword}", "(?:"+strings.ReplaceAll(regexp.QuoteMeta(keywords), `\|`, "|")+")",
			// "task-..." is not "sk-...". Logs hold escaped text, where a word can follow the n of \n.
			"{start}", `(?:\b|_|\\\w)`,
			"{value}", "(?<value>)",
			"{...}", "(?:[^;|&`\n]|[;|&][^ &\n])*?",
			"{_}", `[-_. ]*`,
			"{BEGIN}", `-----BEGIN [^-]{0,29}PRIVATE KEY[^-]*-----`,
			"{base64}", `[[:alnum:]+/=]{20,}`,
			"{arg}", `(?: +-\S*)* +[^\s-]\S*`,
		).Replace(pattern))
	}
	first, second, _ := strings.Cut(testNames, "/")
	r := &rule{
		kind: kind, pattern: sync.OnceValue(compile), block: strings.HasPrefix(pattern, "(?s)"),
		token: first == "token", accept: tests[first], acceptNear: tests[second],
	}
	set.rules = append(set.rules, r)
	for text := range strings.SplitSeq(strings.ToLower(keywords), "|") {
		set.keywords[text[0]] = append(set.keywords[text[0]], keyword{text, r})
	}
}

// candidates returns the parts of text on which each rule is worth trying: the lines
// that have its keywords, and of a long line, such as minified code, only what is near them.
func (set *ruleSet) candidates(text string) map[*rule][]span {
	found := map[*rule][]span{}
	end := 0
	for line := range strings.Lines(text) {
		start := end
		end += len(line)
		line = lowerAligned(line)
		for i := range len(line) - 1 {
			for _, k := range set.keywords[line[i]] {
				if line[i+1] == k.text[1] && strings.HasPrefix(line[i:], k.text) {
					found[k.rule] = extend(found[k.rule], k.rule.around(text, start+i, span{start: start, end: end}))
				}
			}
		}
	}
	return found
}

// around returns the part of text that a match can cover, if it has a keyword at i in some line.
func (r *rule) around(text string, i int, line span) span {
	const longestName = 32
	before, after := longestLine, longestValue
	switch {
	case r.block:
		return span{end: len(text)}
	case r.acceptNear != nil:
		before, after = longestName, longestName
	}
	return span{start: max(line.start, i-before), end: min(line.end, i+after)}
}

// lowerAligned returns text in lower case, with every character where it was.
func lowerAligned(text string) string {
	lowered := []byte(text)
	for i, r := range text {
		small := unicode.ToLower(r)
		if small != r && utf8.RuneLen(small) == utf8.RuneLen(r) {
			utf8.EncodeRune(lowered[i:], small)
		}
	}
	return string(lowered)
}

// matches returns the values that the rule's pattern marks in some parts of text, or
// for a pattern that marks none, all that it matches.
func (r *rule) matches(text string, parts ...span) (values []value) {
	for _, part := range parts {
		group := max(r.pattern().SubexpIndex("value"), 0)
		for _, m := range r.pattern().FindAllStringSubmatchIndex(text[part.start:part.end], -1) {
			start := part.start + m[2*group]
			end := part.start + m[2*group+1]
			switch {
			case start < part.start: // the group took no part, so this is an exception
			case !r.block && m[2*group]-m[0] > longestLine:
				// Prose names a program, and much later has another's option. It may name the program again.
				values = append(values, r.matches(text, span{start: start - longestLine, end: part.start + m[1]})...)
			case start < end:
				values = append(values, value{source: text, start: start, text: strings.TrimRight(text[start:end], "."), literal: true})
			default:
				values = append(values, valueAt(text, start))
			}
		}
	}
	return values
}
