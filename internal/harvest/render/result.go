package render

import (
	"strings"

	"cc-canary/internal/harvest"
	"cc-canary/internal/harvest/buffer"
)

// Result reports a finished run.
func (l Language) Result(r *harvest.Result) string {
	p := page{Language: l}
	p.say("## session-harvest result\n", "## session-harvest 結果\n")
	p.state(r)
	if len(r.Hooks) > 0 {
		p.say("Hooks that passed the notes: %s.", "知見を確認した hook: %s。", strings.Join(r.Hooks, ", "))
	}
	if len(r.Skipped) > 0 {
		p.say("Hooks that did not run, as asked: %s.", "指定により実行しなかった hook: %s。", strings.Join(r.Skipped, ", "))
	}
	if r.Next != "" {
		p.say("To share the notes: %s", "共有するには: %s", r.Next)
	}

	p.say("\n### Recorded\n", "\n### 反映内容\n")
	for _, o := range r.Recorded {
		p.line("- %s: `%s` — %s%s", strings.ToUpper(o.Role), o.File, text(o.Summary), either(o.Earlier, l.pick(" (from another run)", "（別の実行分）"), ""))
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
	switch {
	case r.Carried > 0:
		p.say("- Truncated: yes\n- Carried over: about %d tokens, for the next run", "- 切り詰め有無: あり\n- 繰越: 約 %d トークン（次回に処理）", r.Carried)
	case r.Truncated:
		p.say("- Truncated: yes\n- Carried over: none", "- 切り詰め有無: あり\n- 繰越: なし")
	default:
		p.say("- Truncated: no\n- Carried over: none", "- 切り詰め有無: なし\n- 繰越: なし")
	}
	if r.Dropped > 0 {
		p.say("- Dropped: about %d tokens, which no role will read", "- 破棄: 約 %d トークン（どのロールも読みません）", r.Dropped)
	}
	if len(r.Missing) > 0 {
		p.say("- No complete answer from: %s (given this material again next time)", "- 未回答: %s（次回、同じ内容を再度渡します）", strings.ToUpper(strings.Join(r.Missing, ", ")))
	}
	if r.Diff != "" {
		fence := "```"
		for strings.Contains(r.Diff, fence) {
			fence += "`"
		}
		p.line("\n%sdiff\n%s%s", fence, r.Diff, fence)
	}
	return p.String()
}

func (p *page) state(r *harvest.Result) {
	switch commit := r.Commit.Short(); {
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
}
