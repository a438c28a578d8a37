package recall

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Covers reports whether pattern is file, a folder above it or a glob that
// matches it. Both are from the root of the repository.
func Covers(pattern, file string) bool {
	rest, inside := strings.CutPrefix(file, strings.TrimSuffix(pattern, "/"))
	if inside && (rest == "" || rest[0] == '/') {
		return true
	}
	// Each pair of braces doubles the work of a match.
	const maxBraces = 4
	return strings.Count(pattern, "{") <= maxBraces && doublestar.MatchUnvalidated(pattern, file)
}

// CleanPath gives one spelling to .\a\b.go, a/b.go:12 and a/b.go#L12.
func CleanPath(p string) string {
	i := strings.LastIndexAny(p, ":#")
	if i > 0 && strings.Trim(p[i+1:], "L0123456789-") == "" {
		p = p[:i]
	}
	return path.Clean(strings.ReplaceAll(p, `\`, "/"))
}

// Mentions returns the words of text that may be a file's path or name. A bare
// name that one of the cited files has means that file, and is left out.
func Mentions(text string, cited []string) []string {
	words := strings.FieldsFunc(text, func(r rune) bool { return r != '.' && r != '/' && r != '-' && scriptOf(r) != spaced })
	for i, code := range strings.Split(text, "`") {
		if i%2 == 1 && !strings.Contains(code, "\n") {
			words = append(words, code) // it may have a space, or be in any script
		}
	}
	var names []string
	for _, word := range words {
		word = strings.TrimPrefix(strings.TrimRight(word, "./"), "./")
		likeFile := strings.ContainsAny(word, "./") || strings.HasSuffix(word, "file") // as Makefile is
		if likeFile && !slices.Contains(names, word) && !slices.ContainsFunc(cited, func(c string) bool { return path.Base(c) == word }) {
			names = append(names, word)
		}
	}
	return names
}

// Names reports whether a mention is of file, by its path or by its name alone.
func Names(mention, file string) bool {
	return mention == file || mention == path.Base(file) && strings.Contains(mention, ".")
}
