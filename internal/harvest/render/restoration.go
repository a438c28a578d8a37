package render

import (
	"strings"

	"cc-canary/internal/harvest"
	"cc-canary/internal/plaintext"
	"cc-canary/internal/secret"
)

// Restoration lists the notes that were removed from the remote and are kept here.
func (l Language) Restoration(r *harvest.Restoration) string {
	p := page{Language: l}
	switch {
	case r.Result != nil:
		p.line("%s", strings.TrimSuffix(l.Result(r.Result), "\n"))
	case r.Forgotten > 0:
		p.say("Notes forgotten: %d. Git's reflogs may hold their text until those expire.", "破棄した知見: %d 件。git の reflog には期限まで残ることがあります。", r.Forgotten)
	case len(r.Kept) == 0:
		p.say("This clone keeps no note that was removed from the remote.", "remote から削除された知見は、この clone にありません。")
	}
	if len(r.Kept) == 0 {
		return p.String()
	}
	if r.Result != nil {
		p.line("")
	}
	p.say("Removed from the remote, and kept in this clone: %d", "remote から削除され、この clone に保持している知見: %d 件", len(r.Kept))
	for _, n := range r.Kept {
		p.line("\n%s  %s\n  %s", n.ID, n.Path, plaintext.Clip(secret.Mask(n.Text), 400))
	}
	p.say("\nSomeone may have removed them on purpose: ask the team first.\nTo share some again, add their ids (or --all) to this; to forget them all, add --forget:\n  %s",
		"\n意図して削除された可能性があります。先にチームに確認してください。\n再共有するには id（または --all）を、すべて破棄するには --forget を次のコマンドに付けます:\n  %s", r.Command)
	return p.String()
}
