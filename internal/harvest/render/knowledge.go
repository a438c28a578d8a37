package render

import (
	"cmp"
	"strings"

	"cc-canary/internal/harvest"
	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/library"
	"cc-canary/internal/plaintext"
)

// Status reports what is waiting, and what needs attention.
func (l Language) Status(s *harvest.Status) string {
	p := page{Language: l}
	p.say("Notes: %d, of which %d are waiting for %s", "知見: %[1]d 件（うち %[2]d 件が %[3]s への反映待ち）", s.Notes, len(s.Waiting), s.Base)
	p.byFile(s.Waiting, "\n%s", func(n library.Note) string { return "  " + either(n.Date != "", n.Date+"  ", "") + n.Title() })
	p.say("\nUnpushed commits: %d", "\n未 push の commit: %d 件", len(s.Unpushed))
	for _, commit := range s.Unpushed {
		p.line("  %s", commit)
	}
	for _, u := range s.Unshared {
		p.say("Notes of run %s that are not shared yet: %d. To share them:\n  %s", "実行 %s の未共有の知見: %d 件。共有するには:\n  %s", u.Run, u.Notes, u.Next)
	}
	p.say("Carried over: %d tokens", "繰越: %d トークン", s.Carried)
	p.say("Always-loaded rules: %d of %d characters", "常時読み込まれるルール: %d / %d 文字", s.RuleSize, s.RuleBudget)
	p.say("Notes that cite files which are gone: %d", "参照先のファイルがなくなった知見: %d 件", len(s.Stale))
	for _, stale := range s.Stale {
		p.line("  %s: %s (%s)", stale.Path, stale.Title(), strings.Join(stale.Gone, ", "))
	}
	return p.String()
}

// byFile lists notes under the names of their files.
func (p *page) byFile(notes []library.Note, heading string, entry func(library.Note) string) {
	for i, n := range notes {
		if i == 0 || notes[i-1].Path != n.Path {
			p.line(heading, n.Path)
		}
		p.line("%s", entry(n))
	}
}

// Recall shows the notes that were found, best first.
func (l Language) Recall(notes []library.Note) string {
	p := page{Language: l}
	if len(notes) == 0 {
		p.say("No note matches.", "該当する知見はありません。")
	}
	for i, n := range notes {
		if i > 0 {
			p.line("")
		}
		p.line("%d. %s", i+1, n.Title())
		facts := []string{n.Path, strings.ToUpper(cmp.Or(n.Role, "-")), cmp.Or(n.Date, l.pick("undated", "日付なし")), n.ID}
		if n.Waiting {
			facts = append(facts, l.pick("in the buffer", "反映待ち"))
		}
		p.line("   %s", strings.Join(facts, " · "))
		if len(n.Evidence) > 0 {
			p.say("   evidence: %s", "   根拠: %s", strings.Join(n.Evidence, ", "))
		}
		if body := plaintext.Clip(n.Body(), 800); strings.TrimLeft(body, "-*+ ") != n.Title() && body != "" {
			p.line("   %s", body)
		}
	}
	return p.String()
}

// Description is the text of the pull request that promotes notes.
func (l Language) Description(notes []library.Note) string {
	p := page{Language: l}
	p.say("Notes that models wrote from coding sessions. Check each against its evidence, and correct what does not hold. "+
		"To turn one down, delete it on `%s` as well, or it will be offered again.",
		"セッションからモデルが抽出した知見です。根拠と照らし合わせ、誤りは修正してください。"+
			"採用しない知見は `%s` からも削除してください。残すと次回も提案されます。", buffer.Branch)
	p.byFile(notes, "\n### `%s`\n", func(n library.Note) string {
		facts := strings.TrimSpace(strings.ToUpper(n.Role) + " " + n.Date)
		if len(n.Evidence) > 0 {
			facts += "; `" + strings.Join(n.Evidence, "`, `") + "`"
		}
		if n.Supersedes != "" {
			facts += l.pick("; replaces an earlier note", "; 以前の知見を置換")
		}
		return "- " + text(n.Title()) + " (" + text(facts) + ")"
	})
	return p.String()
}

// Promotion says how to turn the branch into a pull request.
func (l Language) Promotion(pr *harvest.Promotion) string {
	p := page{Language: l}
	if pr.Branch == "" {
		p.say("No notes are waiting for %s.", "%s への反映を待っている知見はありません。", pr.Base)
		return p.String()
	}
	p.say("The branch %s is one commit on %s. Notes in it: %d.\nDescription: %s", "ブランチ %s を %s から作成しました（知見 %d 件）。\n説明文: %s",
		pr.Branch, pr.Base, len(pr.Notes), pr.Description)
	if len(pr.Commands) == 0 {
		p.say("The repository has no remote: review the branch and merge it yourself.", "remote がありません。内容を確認してからマージしてください。")
	} else {
		p.say("Nothing was pushed or merged. To open the pull request:\n", "push もマージもしていません。PR を作成するには:\n")
		p.line("  %s", strings.Join(pr.Commands, " &&\n  "))
	}
	return p.String()
}
