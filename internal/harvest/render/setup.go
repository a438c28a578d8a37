package render

import "cc-canary/internal/harvest"

// Setup says what became of the hooks.
func (p *Printer) Setup(s harvest.Setup) {
	switch {
	case s.On && s.Changed:
		p.say("Added the hooks to %s.", "%s にフックを追加しました。", s.File)
	case s.On:
		p.say("%s has the hooks already.", "%s には既にフックがあります。", s.File)
	case s.Changed:
		p.say("Removed the hooks from %s.", "%s からフックを削除しました。", s.File)
	default:
		p.say("%s has no hooks of harvest's.", "%s に harvest のフックはありません。", s.File)
	}
	if s.DisabledBy != "" {
		p.say("They won't run until you take disableAllHooks out of %s.", "%s から disableAllHooks を外すまでは実行されません。", s.DisabledBy)
	} else if s.On {
		p.say("Each new session here gets an index of the notes, and each note when it applies. A call that a note is about is held once. `setup --remove` undoes this.",
			"新しいセッションにはノートの索引が、該当する場面ではそのノートが渡されます。ノートに関わる呼び出しは一度だけ保留されます。`setup --remove` で元に戻せます。")
	}
	switch {
	case s.Allowed:
		p.say("A rule in permissions.allow lets the skill run its helper unasked.", "permissions.allow のルールにより、スキルは確認なしでヘルパーを実行できます。")
	case s.On:
		p.say("In auto mode the client may ask before it runs the helper. `setup --allow` adds the permissions.allow rule that spares you that.",
			"auto モードでは、ヘルパーの実行前に確認されることがあります。`setup --allow` で permissions.allow のルールを追加すると省けます。")
	}
	if s.Exposed {
		p.say("The file names a path on this computer, and git doesn't ignore it: add .claude/settings.local.json to .gitignore.",
			"このファイルにはこのコンピューターのパスが含まれますが、git に無視されていません。.gitignore に .claude/settings.local.json を追加してください。")
	}
}
