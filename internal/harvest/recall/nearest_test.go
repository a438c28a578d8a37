package recall

import (
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestNearest(t *testing.T) {
	// What different roles, played by models, wrote about one session.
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
	const (
		key   = "## The cache key must include GOFLAGS\nBuilds with other flags shared one entry, so CI served stale binaries."
		mocks = "## Mocks\nNever mock the database in integration tests."
		retry = "## Retry uploads 3 times\nThe storage gateway drops idle connections."
		keyJa = "## キャッシュキーには環境変数を含める\n含めないと、古いビルド結果が再利用される。"
	)
	article := "Logs rotate daily. " + prose(rand.New(rand.NewPCG(3, 0)), 200, english) + " Backups are encrypted at rest."
	about := func(name string) string {
		return "## Retry policy for " + name + "\nThe " + name + " service needs retries with backoff, as its upstream drops connections under load."
	}
	for _, c := range []struct {
		note, text string
		want       string
	}{
		{key, "## The cache key must include GOFLAGS\r\n\r\nBuilds with other flags shared one entry, so CI served stale binaries.", "same"},
		{mocks, "### mocks\n\nNever mock the database\nin integration tests", "same"},
		{"# Tools\n- Use pnpm.\n- Pin Node.", "* Use pnpm.", "same"},
		{mocks, "Never mock the database in integration tests.", "same"},

		{"Use Redis for the queue", "Use Postgres for the queue", "similar"},
		{"Delete with git branch -d", "Delete with git branch -D", "similar"},
		{"Keep n < 3 in the pool", "Keep n > 3 in the pool", "similar"},
		{key, "cache keys should include `GOFLAGS`!", "similar"},
		{key, "Include GOFLAGS in the cache key: builds with different flags shared one entry and CI served outdated binaries.", "similar"},
		{mocks, "Don't mock databases in integration tests.", "similar"},
		{mocks, "## Database mocks\nThe database must never be mocked in\nintegration tests.", "similar"},
		{"Use pnpm instead of npm", "Use pnpm, not npm.", "similar"},
		{keyJa, "キャッシュキーに環境変数を含めること。含めないと古いビルド結果が再利用されます。", "similar"},
		{"# Tools\n- Use pnpm.\n- Pin Node.", "- Always use pnpm.", "similar"},
		{article, "- Backups are encrypted at rest", "similar"},

		{mocks, "## Mocks\nAlways mock the database in integration tests.", "similar"},
		{"## Mocks\nAlways mock the database in integration tests.", mocks, "similar"},
		{mocks, "Mock the database in tests, because a container takes a minute to start on every laptop.", "similar"},
		{"## Mocking the database\nDo not mock the database.", "## Mocking the database\nDo mock the database.", "similar"},
		{key, "The cache key must not include GOFLAGS", "similar"},
		{"Use pnpm instead of npm", "Use npm instead of pnpm", "similar"},
		{"- Use pnpm, never npm, to install packages.\n- Pin Node.", "Use npm, never pnpm, to install packages.", "similar"},
		{keyJa, "キャッシュキーには環境変数を含めない", "similar"},

		{pushCISO, pushCTO, "similar"},
		{networkCLO, networkCPO, "similar"},
		{overrideCPO, overrideCISO, "similar"},
		{japanese, "## 秘密情報の検査は上書きできない\n無人で実行されるのでモデルがフラグを渡してしまう。拒否された知見は書き直せばよく、送信した鍵は取り消せない。", "similar"},
		{key, "## Put GOFLAGS into the key of the build cache\nOtherwise two builds whose flags differ get the same entry and an old binary.", "similar"},
		{key, key + " Eviction happens weekly overnight.", "similar"},

		{key, "The cache key must include GOARCH. Builds with other flags shared one entry, so CI served stale binaries.", "similar"},
		{retry, "Retry uploads 5 times: the storage gateway drops idle connections.", "similar"},
		{"Run schema migrations before the deploy starts.", "Run schema migrations after the deploy starts.", "similar"},
		{about("billing"), about("search"), "similar"},
		{overrideCISO, overrideCISO + " Rewording took 40 seconds.", "similar"},

		{networkCLO, licence, ""},
		{mocks, retry, ""},
		{key, "", ""},
	} {
		got := ""
		switch {
		case Same(c.text, c.note):
			got = "same"
		case len(Similar([]doc{{Body: c.note}}, c.text)) > 0:
			got = "similar"
		}
		if got != c.want {
			t.Errorf("%q, want %q, of\n%s\nto\n%.200s", got, c.want, c.text, c.note)
		}
	}
}

func TestRecurring(t *testing.T) {
	got := Recurring([]Remark{
		{"Fix the login form. Don't add a co-author line to the commit.", "monday"},
		{"The export is slow for large tenants", "monday"},
		{"The export is slow for large tenants", "monday"},
		{"ok", "monday"},
		{"ok", "tuesday"},
		{"do not add the co-author line to commits!", "tuesday"},
		{"Add a line to the changelog", "tuesday"},
		{"Again: never add co-author lines in a commit", "friday"},
	})
	diff := cmp.Diff([]*Recurrence{{Remarks: []int{0, 5, 7}, Occasions: 3}}, got, cmpopts.IgnoreUnexported(Recurrence{}))
	if diff != "" {
		t.Error(diff)
	}
}
