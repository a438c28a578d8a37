package render

import (
	"regexp"
	"strings"

	"cc-canary/internal/harvest"
	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/library"
	"cc-canary/internal/harvest/proposal"
	"cc-canary/internal/plaintext"
	"cc-canary/internal/secret"
)

// Remembered reports the lessons that were recorded in one step. result is nil
// if they are private, or if none was shared.
func (p *Printer) Remembered(r *proposal.Receipt, result *harvest.Result, private, hooked bool) {
	p.Receipt(r)
	if result != nil {
		p.state(result)
		for _, o := range result.NotRecorded {
			if o.ID != "" {
				p.say("Not recorded: %s — %s", "未反映: %s — %s", text(o.Summary), text(o.Reason))
			}
		}
	}
	if len(r.Accepted) == 0 {
		return
	}
	if private {
		p.say("Kept in this clone alone: nothing was committed or pushed.", "この clone にのみ保存しました。commit も push もしていません。")
	}
	for _, n := range r.Accepted {
		p.say("To take it back: forget %s (%s)", "取り消すには: forget %s（%s）", n.ID, text(n.Title()))
	}
	if !hooked {
		p.say("No session here gets a note by itself until you run `/session-harvest setup`.",
			"`/session-harvest setup` を実行するまで、ノートはセッションに自動では届きません。")
	}
}

// Forgetting says which notes are gone, and what to delete for the others.
func (p *Printer) Forgetting(f *harvest.Forgetting) {
	for _, n := range f.Forgotten {
		p.say("Forgotten: %s in %s", "取り消しました: %s（%s）", n.ID, plaintext.Clip(n.Path, 200))
		if n.Private { // this was the only copy
			p.say("  It said: %s", "  内容: %s", plaintext.Clip(n.Text, 4000))
		}
	}
	if f.Result != nil {
		p.state(f.Result)
		p.say("What was pushed stays in the branch's history. To purge it, force-push %s without it.",
			"push 済みの内容はブランチの履歴に残ります。完全に消すには、それを除いた %s を force-push してください。", buffer.Branch)
	}
	for _, n := range f.Merged {
		p.say("The note %s is merged, so it was not forgotten. In a commit on %s, delete from %s the section \"%s\", with any comments around it.",
			"知見 %s はマージ済みのため取り消していません。%s への commit で、%s から「%s」の節を前後のコメントごと削除してください。",
			n.ID, f.Base, plaintext.Clip(n.Path, 200), text(n.Title()))
	}
}

// Description returns the text of the pull request that promotes notes.
func (p *Printer) Description(notes []library.Note) string {
	var text strings.Builder
	p = &Printer{Out: &text, Japanese: p.Japanese}
	p.say("Notes that models wrote from coding sessions. Check each against its evidence, and correct what does not hold. "+
		"To turn one down, delete it in this pull request. Keep the file in `%s`, which tells every clone what was reviewed.",
		"セッションからモデルが抽出した知見です。根拠と照らし合わせ、誤りは修正してください。採用しない知見は、この PR で削除してください。"+
			"`%s` のファイルはレビュー済みの知見を各 clone に伝えるため、残してください。", buffer.PromotedDir)
	for i, n := range notes {
		if i == 0 || notes[i-1].Path != n.Path {
			p.line("\n### `%s`\n", inert(n.Path))
		}
		facts := strings.TrimSpace(strings.ToUpper(n.Role) + " " + n.Date)
		if len(n.Evidence) > 0 {
			facts += "; `" + strings.Join(n.Evidence, "`, `") + "`"
		}
		if n.Supersedes != "" {
			facts += p.pick("; replaces an earlier note", "; 以前の知見を置換")
		}
		p.line("- %s (%s)", inert(n.Title()), inert(facts))
	}
	return text.String()
}

// inert keeps s from acting in a pull request: as HTML, a link, a mention, or the
// reference in "fixes #12". A zero-width space breaks each of those, in code spans
// too, as a squash merge may copy the description into a commit's message.
func inert(s string) string {
	return regexp.MustCompile(`(?i)[<@#&!]|\]|:/|\bgh-|\bwww`).ReplaceAllString(plaintext.Clip(s, 1000), "$0\u200b")
}

// Promotion says how to turn the branch into a pull request.
func (p *Printer) Promotion(pr *harvest.Promotion) {
	if pr.Branch == "" {
		p.say("No notes are waiting for %s.", "%s への反映を待っている知見はありません。", pr.Base)
		return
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
}

// Restoration lists the notes that were removed from the buffer and are kept here.
func (p *Printer) Restoration(r *harvest.Restoration) {
	switch {
	case r.Result != nil:
		p.Result(r.Result)
	case r.Forgotten > 0:
		p.say("Notes forgotten: %d. Git's reflogs may hold their text until those expire.", "破棄した知見: %d 件。git の reflog には期限まで残ることがあります。", r.Forgotten)
	case len(r.Kept) == 0:
		p.say("This clone keeps no note that was removed from the buffer.", "buffer から削除された知見は、この clone にありません。")
	}
	if len(r.Kept) == 0 {
		return
	}
	p.say("%sRemoved from the buffer, and kept in this clone: %d", "%sbuffer から削除され、この clone に保持している知見: %d 件", either(p.lines > 0, "\n", ""), len(r.Kept))
	for _, n := range r.Kept {
		p.line("\n%s  %s\n  %s", n.ID, n.Path, plaintext.Clip(secret.Mask(n.Text), 400))
	}
	p.say("\nSomeone may have removed them on purpose: ask the team first.\nTo share some again, add their ids (or --all) to this; to forget them all, add --forget:\n  %s",
		"\n意図して削除された可能性があります。先にチームに確認してください。\n再共有するには id（または --all）を、すべて破棄するには --forget を次のコマンドに付けます:\n  %s", r.Command)
}
