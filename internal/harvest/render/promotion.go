package render

import (
	"strings"

	"cc-canary/internal/harvest"
	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/library"
)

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
		// Windows PowerShell has no &&.
		p.line("  %s", strings.Join(pr.Commands, either(pr.Shell == harvest.PowerShell, "\n  ", " &&\n  ")))
	}
	return p.String()
}
