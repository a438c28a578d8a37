package render

import (
	"cmp"
	"slices"
	"strings"

	"cc-canary/internal/harvest"
	"cc-canary/internal/harvest/library"
	"cc-canary/internal/harvest/note"
	"cc-canary/internal/plaintext"
)

// screen is how many lines a status has, unless all of it is asked for.
const screen = 24

// Status reports what is waiting, and what needs attention.
func (p *Printer) Status(s *harvest.Status, all bool) {
	cut := false
	shown := func(length, most int) int {
		if all || length <= most {
			return length
		}
		cut = true
		return most
	}
	p.say("Notes: %d, of which %d are waiting for %s", "知見: %[1]d 件（うち %[2]d 件が %[3]s への反映待ち）", s.Notes, len(s.Waiting), s.Base)
	p.mention("A hook failed, and let the session go on without its notes: %s", "フックが失敗し、知見なしでセッションが続きました: %s", s.Hooks.Failure)
	p.mention("No hook runs, as disableAllHooks is set in %s.", "%s で disableAllHooks が設定されているため、フックは実行されません。", s.Hooks.DisabledBy)
	if s.Hooks.Outdated {
		p.say("The hooks are an earlier release's, and hold no call: run `setup` again.", "フックが旧版のままで、呼び出しを保留できません。`setup` をもう一度実行してください。")
	}
	p.say("Unpushed commits: %d", "未 push の commit: %d 件", len(s.Unpushed))
	for _, commit := range s.Unpushed[:shown(len(s.Unpushed), 1)] {
		p.line("  %s", plaintext.Clip(commit, 100))
	}
	for _, u := range s.Unshared[:shown(len(s.Unshared), 1)] {
		p.say("Notes of run %s that are not shared yet: %d. To share them:\n  %s", "実行 %s の未共有の知見: %d 件。共有するには:\n  %s", u.Run, u.Notes, u.Next)
	}
	p.say("Carried over: %d tokens", "繰越: %d トークン", s.Carried)
	p.say("Always-loaded rules: %d of %d characters", "常時読み込まれるルール: %d / %d 文字", s.RuleSize, s.RuleBudget)
	p.say("Notes about files, flags, functions or commands which are gone: %d", "参照先のファイル・フラグ・関数・コマンドがなくなった知見: %d 件", len(s.Stale))
	for _, stale := range s.Stale[:shown(len(s.Stale), 3)] {
		p.line("  %s", plaintext.Clip(stale.Path+": "+stale.Title()+" ("+strings.Join(stale.Gone, ", ")+")", 300))
	}
	p.say("Notes that are not working, as their mistake was made again: %d", "同じ誤りが繰り返され、効いていない知見: %d 件", len(s.Repeated))
	for _, r := range s.Repeated[:shown(len(s.Repeated), 2)] {
		p.say("  %s: %s (%s; repeats: %d, last on %s)", "  %s: %s（%s、再発 %d 回、最終 %s）", plaintext.Printable(r.Path), r.Title(), plaintext.Printable(r.ID), r.Times, r.Last)
		p.say("    Next: %s", "    次の一手: %s", p.remedy(r.Next))
	}
	if len(s.Usage) > 0 {
		p.say("\nID          Delivered  Again  State    Note", "\nID               配信   再発  状態     知見")
	}
	for _, u := range s.Usage[:shown(len(s.Usage), screen-1-p.lines)] {
		state := either(u.Private, p.pick("private", "非公開 "), either(u.Waiting, p.pick("waiting", "反映待 "), p.pick("merged ", "反映済 ")))
		p.line("%-10s  %9d  %5d  %s  %s", plaintext.Clip(u.ID, 10), u.Delivered, u.Repeats, state, plaintext.Clip(u.Title, 60))
	}
	if cut {
		p.say("`status --all` lists the rest.", "残りは `status --all` で表示できます。")
	}
}

// remedy words the next step for a note that is not working.
func (p *Printer) remedy(r harvest.Remedy) string {
	switch r {
	case harvest.MakeRule:
		return p.pick("make it a rule in .claude/rules/, or give it a trigger, so that it comes unasked.", "自動で届くよう、.claude/rules/ のルールにするか、トリガーを付ける。")
	case harvest.MakeTest:
		return p.pick("agents are told this already, so write a test or a lint check that fails on the mistake.", "指示は読み込まれています。この誤りで失敗するテストか lint を書く。")
	}
	return p.pick("agents are told this already, so give it a trigger, or add a hook or a test.", "指示は読み込まれています。トリガーを付けるか、hook かテストを追加する。")
}

// evidence lists what a note cites, with the turns beside the conversation.
func evidence(n library.Note) string {
	cited := slices.Clone(n.Evidence)
	at := slices.Index(cited, note.Conversation)
	if at >= 0 && len(n.Turns) > 0 {
		cited[at] += " (turn " + strings.Join(n.Turns, ", ") + ")"
	}
	return strings.Join(cited, ", ")
}

// Recall shows the notes that were found, best first.
func (p *Printer) Recall(notes []library.Note) {
	if len(notes) == 0 {
		p.say("No note matches.", "該当する知見はありません。")
	}
	for i, n := range notes {
		p.line("%s%d. %s", either(i > 0, "\n", ""), i+1, n.Title())
		facts := []string{n.Path, strings.ToUpper(cmp.Or(n.Role, "-")), cmp.Or(n.Date, p.pick("undated", "日付なし")), n.ID}
		if n.Waiting || n.Private {
			facts = append(facts, either(n.Private, p.pick("private", "非公開"), p.pick("in the buffer, unreviewed", "反映待ち（未レビュー）")))
		}
		p.line("   %s", plaintext.Clip(strings.Join(facts, " · "), 400))
		p.mention("   evidence: %s", "   根拠: %s", plaintext.Clip(evidence(n), 800))
		p.mention("   comes at: %s", "   トリガー: %s", plaintext.Clip(strings.Join(slices.Concat(n.Commands, n.Paths, n.BeforeDone), ", "), 800))
		p.mention("   the user said: %s", "   ユーザーの発言: %s", plaintext.Clip(n.Quote, 800))
		body := plaintext.Clip(n.Body(), 800)
		if strings.TrimLeft(body, "-*+ ") != n.Title() && body != "" {
			p.line("   %s", body)
		}
	}
}
