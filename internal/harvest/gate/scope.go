package gate

import (
	"slices"
	"strings"
	"unicode/utf8"

	"cc-canary/internal/harvest/ledger"
	"cc-canary/internal/harvest/library"
	"cc-canary/internal/harvest/note"
	"cc-canary/internal/harvest/recall"
)

// checkScope makes sure that a rule will load where it is meant to, and that
// the rules which load everywhere stay within their budget. A file that exists
// keeps its front matter.
func (g *Gate) checkScope(e ledger.Entry) error {
	text, exists := g.Library.Texts[e.Path]
	scope := e.Scope
	if exists {
		scope = note.Scope(text)
	}
	if len(scope) > 0 {
		for _, glob := range e.Scope {
			if !slices.ContainsFunc(scope, func(outer string) bool { return outer == glob || recall.Matches(outer, glob) }) {
				return refuse("%s loads only for %s, which leaves out %s", e.Path, strings.Join(scope, ", "), glob).so("put the rule in another file")
			}
		}
		return nil
	}
	growth := utf8.RuneCountInString(note.Add(text, e.Note)) - utf8.RuneCountInString(text)
	if size := g.Library.AlwaysLoaded() + growth; growth > 0 && size > library.RuleBudget {
		return refuse("the rules that load in every session would come to %d characters, over their budget of %d", size, library.RuleBudget).
			so(`put this one in a new file with a "paths:" line, or make it knowledge`)
	}
	return nil
}
