// Package render words what harvest did, in English or Japanese. It decides nothing.
package render

import (
	"fmt"
	"io"
	"strings"
)

// A Printer writes lines of text.
type Printer struct {
	Out      io.Writer
	Japanese bool
	lines    int // written so far
}

func (p *Printer) pick(english, japanese string) string { return either(p.Japanese, japanese, english) }

// say adds a line in the printer's language.
func (p *Printer) say(english, japanese string, args ...any) {
	p.line(p.pick(english, japanese), args...)
}

// line adds a line that is the same in every language.
func (p *Printer) line(format string, args ...any) {
	text := fmt.Sprintf(format+"\n", args...)
	p.lines += strings.Count(text, "\n")
	fmt.Fprint(p.Out, text)
}

// detail is line for one value, and adds nothing if that is "" or 0.
func (p *Printer) detail(format string, value any) {
	if value != "" && value != 0 {
		p.line(format, value)
	}
}

// mention is detail in the printer's language.
func (p *Printer) mention(english, japanese string, value any) {
	p.detail(p.pick(english, japanese), value)
}

// Prefix starts every line that harvest writes to stderr of its own accord.
const Prefix = "[session-harvest] "

// notice writes one of the lines that scripts match, which are the same in
// every language, and its translation.
func (p *Printer) notice(japanese, english string) {
	p.line("%s", Prefix+japanese+p.pick("\n"+Prefix+english, ""))
}

// NoChanges is the notice of a run that is skipped.
func (p *Printer) NoChanges() {
	p.notice("差分・コミットなし — スキップ", "No new changes or commits: skipped. --force harvests the conversation alone.")
}

// OverBudget is the notice of material that was cut.
func (p *Printer) OverBudget() {
	p.notice("コンテキスト超過のため古い差分を次回に繰越", "The material is over the budget: the older part is carried over to the next run.")
}

// PushFailed is the notice of a commit that could not be pushed.
func (p *Printer) PushFailed() {
	p.notice("push 失敗。commit は worktree に保持", "The push failed. The commit is kept in the worktree, and the next run pushes it.")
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
