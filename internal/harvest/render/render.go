// Package render words what harvest did, in English or Japanese. It decides
// nothing, and does no I/O.
package render

import (
	"fmt"
	"strings"
)

// A Language is English, or Japanese.
type Language struct{ Japanese bool }

// A page is text in the making.
type page struct {
	Language
	strings.Builder
}

func (l Language) pick(english, japanese string) string { return either(l.Japanese, japanese, english) }

// say adds a line in the page's language.
func (p *page) say(english, japanese string, args ...any) {
	p.line(p.pick(english, japanese), args...)
}

// line adds a line that is the same in every language.
func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// detail is line for one value, and adds nothing if that is "" or 0.
func (p *page) detail(format string, value any) {
	if value != "" && value != 0 {
		p.line(format, value)
	}
}

// mention is detail in the page's language.
func (p *page) mention(english, japanese string, value any) {
	p.detail(p.pick(english, japanese), value)
}

// Prefix starts every line that harvest writes to stderr of its own accord.
const Prefix = "[session-harvest] "

// notice returns one of the lines that scripts match, which are the same in
// every language, and its translation.
func (l Language) notice(japanese, english string) string {
	return Prefix + japanese + "\n" + l.pick(Prefix+english+"\n", "")
}

// NoChanges is the notice of a run that is skipped.
func (l Language) NoChanges() string {
	return l.notice("差分・コミットなし — スキップ", "No new changes or commits: skipped. --force harvests the conversation alone.")
}

// OverBudget is the notice of material that was cut.
func (l Language) OverBudget() string {
	return l.notice("コンテキスト超過のため古い差分を次回に繰越", "The material is over the budget: the older part is carried over to the next run.")
}

// PushFailed is the notice of a commit that could not be pushed.
func (l Language) PushFailed() string {
	return l.notice("push 失敗。commit は worktree に保持", "The push failed. The commit is kept in the worktree, and the next run pushes it.")
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// text keeps what a role wrote from becoming HTML, a link or a mention where
// Markdown is rendered. Code spans are safe as they are.
func text(s string) string {
	parts := strings.Split(s, "`")
	for i := range parts {
		if i%2 == 0 || i == len(parts)-1 {
			parts[i] = strings.NewReplacer("<", `\<`, "](", `]\(`, "@", "@\u200b").Replace(parts[i])
		}
	}
	return strings.Join(parts, "`")
}
