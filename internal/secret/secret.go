// Package secret finds credentials in text, so that they can be refused or
// masked. It never hands one back, opens no file, and knows nothing of git.
//
// A credential is known by its own shape (a provider's prefix, a key block, a word
// that mixes capitals, small letters and digits at random) or by where it stands:
// beside a name such as DB_PASSWORD, in a URL, in a header, among the arguments of a
// command that logs in. Hexadecimal digits alone are no evidence: honest notes are
// full of commit hashes and UUIDs.
//
// Shapes, places and names are rules, in three tables. What a regular expression can't
// tell, whether a value is a word of the language or one made up, is judged in value.go.
package secret

import (
	"slices"
	"strings"
)

// Redacted is what Mask puts in place of a secret.
const Redacted = "[redacted]"

// Match says where a secret is. It leaves out the value, so it is safe to print.
type Match struct {
	Kind string // such as "GitHub token" or "password"
	Line int    // counted from 1
}

// Find returns the secrets in text, in order.
func Find(text string) []Match {
	var matches []Match
	line, counted := 1, 0
	for _, s := range merge(slices.DeleteFunc(scan(text), func(s span) bool { return s.standIn })) {
		line += strings.Count(text[counted:s.start], "\n")
		counted = s.start
		matches = append(matches, Match{Kind: s.kind, Line: line})
	}
	return matches
}

// Mask returns text with Redacted in place of each secret that Find reports,
// and of tokens that only look made up, as hiding one costs nothing.
func Mask(text string) string {
	var masked strings.Builder
	copied := 0
	for _, s := range merge(scan(text)) {
		masked.WriteString(text[copied:s.start])
		masked.WriteString(Redacted)
		copied = s.end
	}
	return masked.String() + text[copied:]
}

// A span is a part of a text, mostly one secret: text[start:end].
type span struct {
	start, end int
	kind       string
	standIn    bool // it is a picture of a token, such as ghp_xxxxxxxx
}

// scan returns all that is taken for a secret, by the most specific rule first.
func scan(text string) []span {
	// A command goes on after a backslash. The blanks keep everything in its place.
	joined := strings.ReplaceAll(strings.ReplaceAll(text, "\\\n", "  "), "\\\r\n", "   ")
	parts := builtIn().candidates(joined)
	var spans []span
	names := map[int]*rule{} // by their end
	for _, r := range builtIn().rules {
		values := r.matches(joined, parts[r]...)
		if r.acceptNear != nil {
			spans = append(spans, r.named(values, names)...)
			continue
		}
		for _, v := range values {
			if r.accept(v) {
				spans = append(spans, span{v.start, v.end(), r.kind, r.token && v.isStandIn()})
			}
		}
	}
	return slices.Concat(spans, kubernetesSecrets(text), tableCells(text, names), lonePasswords(text))
}

// merge returns disjoint spans in order. Of two with one start, the first names the kind.
func merge(spans []span) (merged []span) {
	slices.SortStableFunc(spans, func(a, b span) int { return a.start - b.start })
	for _, s := range spans {
		merged = extend(merged, s)
	}
	return merged
}

// extend adds s to disjoint spans that start no later, as part of the last if they overlap.
func extend(spans []span, s span) []span {
	last := len(spans) - 1
	if last < 0 || s.start >= spans[last].end {
		return append(spans, s)
	}
	spans[last].end = max(spans[last].end, s.end)
	return spans
}
