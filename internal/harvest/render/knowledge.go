package render

import (
	"cmp"
	"strings"

	"cc-canary/internal/harvest"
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
