// Package render words what harvest did, in English or Japanese. It decides
// nothing, and does no I/O.
package render

import (
	"fmt"
	"strings"

	"cc-canary/internal/harvest"
)

// A Language is English, or Japanese.
type Language struct{ Japanese bool }

// A page is text in the making.
type page struct {
	Language
	strings.Builder
}

func (l Language) pick(english, japanese string) string {
	if l.Japanese {
		return japanese
	}
	return english
}

// say adds a line in the page's language.
func (p *page) say(english, japanese string, args ...any) {
	p.WriteString(fmt.Sprintf(p.pick(english, japanese), args...) + "\n")
}

// line adds a line that is the same in every language.
func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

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

// Plan tells the model what to do next. Its labels are the ones that the
// skill names, and so are never translated.
func (l Language) Plan(plan *harvest.Plan) string {
	p := page{Language: l}
	switch {
	case plan.Off:
		p.say("Skipped: session-harvest is off here (preset: minimal in .claude/vibecorp.yml).",
			"Skipped: preset: minimal（.claude/vibecorp.yml）のため session-harvest は無効 (off) です。")
	case plan.Kept != nil:
		p.say("Skipped: nothing new to harvest. These notes were kept from an earlier run.\n", "Skipped: 新しい変更はありません。以下は前回から保持していた知見です。\n")
		p.WriteString(l.Result(plan.Kept))
	case plan.Skipped:
		p.say("Skipped: nothing new to harvest.", "Skipped: 新しい変更はありません。")
	default:
		p.line("Run: %s\nMaterial: about %d tokens", plan.Run, plan.EstTokens)
		p.line("Cost: %s", either(plan.Metered, "metered, as ANTHROPIC_API_KEY is set", "counts against the subscription"))
		p.line("Teams: %s", either(plan.Teams, "on", "off"))
		for _, d := range plan.Delegations {
			p.line("\nRole: %s\nAgent: %s\nPrompt: %s", d.Role, d.Agent, d.Prompt)
		}
		p.line("\nWait: %s\nFinish: %s", plan.Wait, plan.Finish)
	}
	return p.String()
}

// Receipt tells a role what was accepted.
func Receipt(r *harvest.Receipt) string {
	var p page
	for _, n := range r.Accepted {
		p.line("accepted: %s: %s", n.Path, n.Title())
		if n.Supersedes != "" {
			p.line("  it replaces the note %s", n.Supersedes)
		}
	}
	for _, file := range r.Unscoped {
		p.line(`%s keeps its front matter and loads in every session, so "paths:" has no effect there.`, file)
	}
	if r.Declined > 0 {
		p.line("noted: %d with the decision none", r.Declined)
	}
	if r.Late && len(r.Accepted) > 0 {
		p.line("The run has already finished, so these are kept for the next harvest.")
	}
	if len(r.Refused) == 0 {
		p.line("Done.")
	}
	return p.String()
}

// Refusals tells a role what to change.
func Refusals(r *harvest.Receipt) string {
	var p page
	for _, remark := range r.Refused {
		p.line("refused: %s\n  %s", remark.Summary, remark.Reason)
	}
	if len(r.Refused) > 0 {
		p.line(`Anything accepted is kept. Submit again with the refused proposals corrected, or with "@@ none" and a title to drop that one.`)
	}
	return p.String()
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
