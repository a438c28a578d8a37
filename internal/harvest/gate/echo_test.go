package gate_test

import (
	"testing"

	"cc-canary/internal/harvest/gate"
	"cc-canary/internal/harvest/note"
)

// The English notes are what different roles, played by models, wrote about one session.
func TestEcho(t *testing.T) {
	const (
		pushCISO = "## Push protection scans every commit in a push, and rejects realistic fake tokens too\nA fixture with a real prefix and length looks live to the host. " +
			"Removing it in a later commit is not enough: rewrite the branch so that no commit holds it. Join fake tokens from pieces at run time, from the first commit on."
		pushCTO = "## A push rejected for a fake token needs the branch rewritten, not a follow-up commit\nThe host's push protection takes a test fixture with a real prefix and length " +
			"for a live token. It scans every commit in the push, so removing the fixture in a new commit is not enough. Rewrite the commits that hold it. " +
			"To avoid this, join such fixtures from pieces at run time, from the first commit on."
		networkCLO = "## The helpers make no network call except git to the user's own remote\nPeople take the tool to be offline, so it must not send their data to a third party. " +
			"An online check that a detected key is live was turned down for this reason, although it would cut false positives."
		networkCPO = "## The helpers make no network call except git to the user's own remote\nPeople take the tool to be offline, and any new feature has to stay within that. " +
			"An online check that a key is live would cut false positives, but was turned down because it sends the key to a third party."
		overrideCISO = "## The secret check has no override\nThe harvest runs unattended, so a model would just pass a flag such as --allow-secret. " +
			"Reword a note that is refused by mistake: a pushed key cannot be taken back."
		overrideCPO = "## A proposal refused for holding a secret cannot be forced through\nThere is no override for false positives; an `--allow-secret` flag was turned down. " +
			"The tool runs unattended, so the model would simply pass the flag. The remedy is to reword the note: a refused note can be rewritten, but a pushed key cannot be taken back."
		licence = "## No copyleft code is linked into the helpers\nThe helpers ship as prebuilt binaries under MIT, so nothing copyleft is ever linked into them. " +
			"Vendoring trufflehog's detectors was turned down because it is AGPL, and its patterns must not be copied either. Copyleft tools that are only run in CI are fine."
		japanese = "## 秘密情報の検査に上書きフラグは設けない\n無人で実行されるため、モデルがフラグを渡してしまう。拒否された知見は書き直せるが、送信した鍵は取り消せない。"
	)
	for _, c := range []struct {
		name, first, second, path string
		want                      bool
	}{
		{"other words", pushCISO, pushCTO, "a.md", true},
		{"the same heading", networkCLO, networkCPO, "a.md", true},
		{"a shorter note", overrideCPO, overrideCISO, "a.md", true},
		{"Japanese", japanese, "## 秘密情報の検査は上書きできない\n無人で実行されるのでモデルがフラグを渡してしまう。拒否された知見は書き直せばよく、送信した鍵は取り消せない。", "a.md", true},
		{"another lesson on the same subject", networkCPO, overrideCPO, "a.md", false},
		{"another subject", networkCLO, licence, "a.md", false},
		{"a figure of its own", networkCLO, networkCPO + " It took 40 seconds.", "a.md", false},
		{"a rule", networkCLO, networkCPO, ".claude/rules/a.md", false},
	} {
		g := gate.Gate{Peers: []note.Note{{Role: "ciso", Text: c.first}}}
		if err := g.Echo(note.Note{Path: c.path, Text: c.second}); (err != nil) != c.want {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}
