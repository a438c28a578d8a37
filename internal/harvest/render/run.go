package render

import (
	"strings"

	"cc-canary/internal/harvest"
	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/proposal"
)

// Preparation tells the model what to do next. Its labels are the ones that the
// skill names, and so are never translated.
func (p *Printer) Preparation(prep *harvest.Preparation) {
	switch {
	case prep.Off:
		p.say("Skipped: session-harvest is off here (preset: minimal in .claude/vibecorp.yml).",
			"Skipped: preset: minimal（.claude/vibecorp.yml）のため session-harvest は無効 (off) です。")
	case prep.Kept != nil:
		p.say("Skipped: nothing new to harvest. These notes were kept from an earlier run.\n", "Skipped: 新しい変更はありません。以下は前回から保持していた知見です。\n")
		p.Result(prep.Kept)
	case prep.Skipped && prep.Past:
		p.say("Skipped: this repository has no session in that time that is still to be harvested.", "Skipped: その期間に未処理のセッションはありません。")
	case prep.Skipped:
		p.say("Skipped: nothing new to harvest.", "Skipped: 新しい変更はありません。")
	default:
		p.line("Run: %s\nMaterial: about %d tokens", prep.Run, prep.EstTokens)
		p.detail("Sessions: %d", prep.Sessions)
		p.detail("Unread: %d of the user's messages did not fit. Once this run has finished, the same command reads on.", prep.Unread)
		p.line("Cost: %s", either(prep.Metered, "metered, as "+prep.MeteredBy+" is set", "counts against the subscription"))
		p.line("Estimate: %.2f USD at list prices", prep.EstUSD)
		p.line("Teams: %s", either(prep.Teams, "on", "off"))
		for _, d := range prep.Delegations {
			p.line("\nRole: %s\nAgent: %s\nPrompt: %s", d.Role, d.Agent, d.Prompt)
			p.detail("Model: %s", d.Model)
		}
		p.line("\nWait: %s\nFinish: %s", prep.Wait, prep.Finish)
	}
}

// Receipt tells a role what was accepted.
func (p *Printer) Receipt(r *proposal.Receipt) {
	for _, n := range r.Accepted {
		p.line("accepted: %s: %s", n.Path, n.Title())
		p.detail("  it replaces the note %s", n.Supersedes)
		for _, near := range r.Near[n.ID] {
			p.line("  A near note, %s in %s, says\n%s", near.ID, near.Path, near.Excerpt)
		}
		if len(r.Near[n.ID]) > 0 {
			p.line("  If yours outdates a note, submit yours again with \"supersedes:\" and that id. If it only repeats one, "+
				"take it back with \"@@ none\" and \"supersedes: %s\". If they can stand together, do nothing.", n.ID)
		}
	}
	for _, id := range r.Removed {
		p.line("removed: the note %s", id)
	}
	for _, file := range r.Unscoped {
		p.line(`%s keeps its front matter and loads in every session, whatever "paths:" says.`, file)
	}
	p.detail("noted: %d with the decision none", r.Declined)
	if r.Late && len(r.Accepted) > 0 {
		p.line("The run has already finished, so these are kept for the next harvest.")
	}
}

// Refusals tells a role what to change.
func (p *Printer) Refusals(r *proposal.Receipt) {
	for _, remark := range r.Refused {
		p.line("refused: %s\n  %s", remark.Summary, remark.Reason)
	}
	if len(r.Refused) > 0 {
		p.line(`Anything accepted is kept. Submit again with the refused proposals corrected, or with "@@ none" and a title to drop that one.`)
	}
}

// Result reports a finished run.
func (p *Printer) Result(r *harvest.Result) {
	p.say("## session-harvest result\n", "## session-harvest 結果\n")
	p.state(r)

	p.say("\n### Recorded\n", "\n### 反映内容\n")
	for _, o := range r.Recorded {
		p.line("- %s: `%s` — %s%s", strings.ToUpper(o.Role), o.File, text(o.Summary), either(o.Earlier, p.pick(" (from another run)", "（別の実行分）"), ""))
	}
	if len(r.Recorded) == 0 {
		p.say("Nothing.", "なし")
	}

	p.say("\n### Not recorded\n", "\n### 反映不要と判断した知見\n")
	for _, o := range r.NotRecorded {
		p.line("- %s: %s%s", strings.ToUpper(o.Role), text(o.Summary), either(o.Reason != "", " — "+text(o.Reason), ""))
	}
	if len(r.NotRecorded) == 0 {
		p.say("Nothing.", "なし")
	}

	p.say("\n### Context\n", "\n### コンテキスト\n")
	p.say("- Estimated tokens: %d", "- 推定トークン: %d", r.EstTokens)
	p.say("- Truncated: %s", "- 切り詰め有無: %s", either(r.Truncated || r.Carried > 0, p.pick("yes", "あり"), p.pick("no", "なし")))
	if r.Carried > 0 {
		p.say("- Carried over: about %d tokens, for the next run", "- 繰越: 約 %d トークン（次回に処理）", r.Carried)
	} else {
		p.say("- Carried over: none", "- 繰越: なし")
	}
	p.mention("- Dropped: about %d tokens, which no role will read", "- 破棄: 約 %d トークン（どのロールも読みません）", r.Dropped)
	p.mention("- No complete answer from: %s (given this material again next time)", "- 未回答: %s（次回、同じ内容を再度渡します）", strings.ToUpper(strings.Join(r.Missing, ", ")))
	if r.Diff != "" {
		fence := "```"
		for strings.Contains(r.Diff, fence) {
			fence += "`"
		}
		p.line("\n%sdiff\n%s%s", fence, r.Diff, fence)
	}
}

// state says where the notes of a run are now.
func (p *Printer) state(r *harvest.Result) {
	commit := r.Commit.Short()
	switch {
	case r.State == harvest.Previewed:
		p.say("Dry run: nothing was committed or pushed.", "dry-run のため commit も push もしていません。")
	case r.State == harvest.Discarded:
		p.say("The notes that were not shared yet are discarded. Nothing was pushed.", "未共有の知見を破棄しました。push はしていません。")
	case r.State == harvest.PushFailed:
		p.say("Not pushed: commit %s is kept in %s.", "push できませんでした。commit %s は %s に保持しています。", commit, r.KeptIn)
	case r.State == harvest.Committed:
		p.say("Committed %s in %s, and not pushed. The next harvest will push it.", "commit %s を %s に作成しました（未 push。次回の harvest で push されます）。", commit, r.KeptIn)
	case r.State == harvest.Pushed:
		p.say("Pushed %s to %s.", "%s を %s に push しました。", commit, buffer.Branch)
	case len(r.Recorded) == 0:
		p.say("There was nothing to commit.", "commit する変更はありません。")
	case r.State == harvest.NoRemote:
		p.say("Committed %s to %s. The repository has no remote, so nothing was pushed.", "%s を %s に commit しました。remote がないため push していません。", commit, r.Ref)
	default:
		p.say("The notes are already on the remote.", "知見は push 済みです。")
	}
	p.mention("Hooks that passed the notes: %s.", "知見を確認した hook: %s。", strings.Join(r.Hooks, ", "))
	p.mention("Hooks that did not run, as asked: %s.", "指定により実行しなかった hook: %s。", strings.Join(r.Skipped, ", "))
	p.mention("To share the notes: %s", "共有するには: %s", r.Next)
}
