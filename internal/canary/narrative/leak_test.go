package narrative_test

import (
	"testing"

	"cc-canary/internal/canary/narrative"
)

func TestWhereNamesAreUnknownTheirShapesAreRefused(t *testing.T) {
	doc, err := narrative.Open(saved(narrative.Markdown, holding))
	if err != nil {
		t.Fatal(err)
	}
	for note, refused := range map[string]bool{
		"Expect shallower plans in project A on Tuesday, with Opus 4.6 and Claude Code.": false,
		"Expect patches that miss callers or duplicate an existing helper.":              false,
		"Long debugging sessions left open over lunch are the likely habit.":             false,
		"Verás parches que olvidan llamadas o repiten funciones existentes.":             false,
		"リファクタリングが中心なので、Claude Codeのバージョンを固定するとよいでしょう。":                                  false,

		"Mostly initech-billing.":   true,
		"Mostly InitechBilling.":    true,
		"Mostly at Initech.":        true,
		"Initech's work is slow.":   true,
		"The initech repo is slow.": true,
		"It is the Project Initech": true,
		"En el proyecto initech.":   true,
		"En el Proyecto initech.":   true,
		"In project initech.":       true,
		"initechで起きました。":            true,
	} {
		got := doc.Fill([]narrative.Note{{Slot: "summary", Text: note}}, narrative.Rules{NamesLost: true})
		if (len(got.Refused) > 0) != refused {
			t.Errorf("%q: refusals %v, want a refusal: %v", note, got.Refused, refused)
		}
	}
}

func TestAddresses(t *testing.T) {
	for _, tt := range []struct{ note, refused string }{
		{"Run /effort high or /model, e.g. today, and edit ~/.claude/settings.json or CLAUDE.md.", ""},
		{"File it on anthropics/claude-code, with --split. See ~/.claude.", ""},
		{"Use /plan, and mention Node.js in AGENTS.md.", ""},

		{"See https://example.com/fix.", "https://example.com/fix"},
		{"See example.com.", "example.com"},
		{"See ｅｘａｍｐｌｅ．ｃｏｍ", "example.com"},
		{"Ask ana@example.com.", "ana@example.com"},
		{"See /home/ana/work.", "/home/ana/work"},
		{"See ~/.claude/projects/-home-ana-app.", "-home-ana-app"},
		{"See -home-ana-app.", "-home-ana-app"},
		{`See C:\Users\ana.`, `c:\\users\\ana`},
		{"See clients/acme.", "clients/acme"},
		{"See /acme.", "/acme"},
		{"See main.c.", "main.c"},
		{"仕事/請求", "/"},
		{"Session abcdefab-abcd-abcd-abcd-abcdefabcdef.", "abcdefab"},
	} {
		checkNote(t, holding, tt.note, tt.refused)
	}
}

func TestNamesHoweverTheyAreWritten(t *testing.T) {
	private := []string{"/home/dev/zebra-billing", "/srv/acme/api", `C:\work\MoonShot`, "/home/dev/tools", "/home/dev/請求管理", "/home/dev/Señal", "a", ""}
	for _, tt := range []struct{ note, refused string }{
		{"Your work on the API at home is in project A.", ""},
		{"The tools are fine, and so is the moonshotter.", ""}, // the report's own word, and a longer one

		{"Most of the work was on Zebra Billing.", "zebra"},
		{"It is in zebra_billing.", "zebra"},
		{"It is in ZebraBilling.", "zebrabilling"},
		{"It is in Z E B R A.", "zebra"},
		{"It is in ze\u200bbra.", "zebra"},
		{"It is the billing project.", "billing"},
		{"It is Acme's.", "acme"},
		{"It is in moon shot.", "moon"},
		{"ｍｏｏｎｓｈｏｔだけです。", "moonshot"},
		{"請求 管理で起きました。", "請求管理"},
		{"Solo en senal.", "senal"},
	} {
		checkNote(t, holding, tt.note, tt.refused, private...)
	}
}
