package narrative_test

import (
	"testing"

	"cc-canary/internal/canary/narrative"
)

func TestWhereNamesAreUnknownStrangeWordsAreRefused(t *testing.T) {
	doc, err := narrative.Open(saved(narrative.Markdown, holding))
	if err != nil {
		t.Fatal(err)
	}
	const (
		never = iota
		ifListed
		always
	)
	for note, refused := range map[string]int{
		"Expect shallower plans in project A on Tuesday, with Opus 4.6 and Claude Code.": never,
		"This fits what you noticed: edits made before the callers were read.":           never,
		"It stopped earlier, tried harder and carelessly skipped the checks.":            never,
		"Prueba otra vez en marzo: encaja con lo que notaste.":                           never,
		"更新の直後から、ファイルを読む頻度が低下しました。":                                                      never,

		"Most of it was initech work.": ifListed,
		"Mostly billing.":              ifListed,
		"Mostly the nightly tracker.":  ifListed,
		"moonshot was slow.":           ifListed,
		"Sobre todo en facturas.":      ifListed,
		"ムーンショットで起きました。":               ifListed,
		"経理台帳で起きました。":                  ifListed,
		"Mostly ракета.":               ifListed,

		"Mostly initech-billing.":   always,
		"Mostly InitechBilling.":    always,
		"Mostly at Initech.":        always,
		"Initech's work is slow.":   always,
		"The initech repo is slow.": always,
		"It is the Project Initech": always,
		"En el proyecto initech.":   always,
		"En el Proyecto initech.":   always,
		"In project initech.":       always,
		"initechで起きました。":            always,
	} {
		for _, doc.Listed = range []bool{true, false} {
			got := doc.Fill([]narrative.Note{{Slot: "summary", Text: note}}, narrative.Rules{Strange: true})
			if (len(got.Refused) > 0) != (refused == always || refused == ifListed && doc.Listed) {
				t.Errorf("%q, listed %v: %v", note, doc.Listed, got.Refused)
			}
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
