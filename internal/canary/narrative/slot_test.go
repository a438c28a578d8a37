package narrative_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/canary/narrative"
)

var formats = []narrative.Format{narrative.Markdown, narrative.HTML}

// saved returns a small report with the given verdict.
func saved(format narrative.Format, verdict string) string {
	lasting := []string{
		"2026-02-25 to 2026-04-20: 17,211 replies in 43 active days, with these tools",
		"Reads per edit 6.6 2.0 -70%; writes 4.9% 10%; tokens 1.2M 947k; thinking 2,422; cost $1,872 and $73.96",
		"On 8 March the client went from 2.1.63 to 2.1.98; claude-opus-4-6; 14:00",
	}
	slots := []narrative.Slot{{Name: narrative.VerdictLine, Text: "Computed."}, {Name: "summary", Text: "Health fell by 1.96."}}
	page := strings.Join(lasting, "\n") + "\n"
	if format == narrative.HTML {
		page += `<svg><path d="M 55.5 83 L 777 91"/></svg>` + "\n"
	}
	page += "\n" + slots[0].Render(format) + "\n\n" + slots[1].Render(format) + "\n"
	return page + "\n" + narrative.Stamp(format, verdict, lasting, []string{slots[0].Text, slots[1].Text}) + "\n"
}

func fill(t *testing.T, report, typed string, private ...string) narrative.Result {
	t.Helper()
	doc, err := narrative.Open([]byte(report))
	if err != nil {
		t.Fatal(err)
	}
	slots, err := narrative.ParseNarrative([]byte(typed))
	if err != nil {
		t.Fatal(err)
	}
	return doc.Fill(slots, private)
}

// checkText fills one slot in both formats. refused is a part of the reason
// that is expected, or empty if the text must be accepted.
func checkText(t *testing.T, verdict, name, text, refused string, private ...string) {
	t.Helper()
	for _, format := range formats {
		got := fill(t, saved(format, verdict), "@@ "+name+"\n"+text, private...).Refused
		switch {
		case refused == "" && len(got) > 0:
			t.Errorf("%s: %q was refused: %s", format, text, got[0].Reason)
		case refused != "" && (len(got) != 1 || !strings.Contains(got[0].Reason, refused)):
			t.Errorf("%s: %q gave %v, want a refusal that names %q", format, text, got, refused)
		}
	}
}

func TestFigures(t *testing.T) {
	for _, tt := range []struct{ text, refused string }{
		{"Reads per edit fell from 6.6 to 2.0 (-70%) on 8 March, and to 2 since.", ""},
		{"Writes rose from 4.9 to 10 percent. It cost $1,872, or about $1,900.", ""},
		{"About 17,000 replies, 1.2 million tokens and 947K. Health fell 1.96, or 2.0.", ""},
		{"On March 8th, 2026, Opus 4.6 and client v2.1.98 came; see finding 2, at 14:00.", ""},
		{"Between 2026-03-08 and 2026/04/20, 3 may be at fault.", ""},
		{"Las lecturas cayeron de 6,6 a 2,0 el 8 de marzo de 2026: un 70 %, en 17.211 respuestas y 1,2 millones de tokens.", ""},
		{"Desde el ocho de marzo (8/3/2026) costó 73,96 USD.", ""},
		{"Am 8. März (08.03.2026) fiel es von 6,6 auf 2,0; Kosten 1.872 USD.", ""},
		{"Le 8 mars, sur 17\u202f211 réponses, baisse de 70\u00a0%.", ""},
		{"２０２６年３月８日に６．６から２．０へ、７０％低下。約120万トークン、1万7211件、94.7万。", ""},
		{"3월 8일에 6.6에서 2.0으로 70% 감소", ""},
		{"انخفض من ٦٫٦ إلى ٢٫٠", ""},
		{"8 марта чтение упало на 70%, из 17 211 ответов", ""},

		{"Reads fell by 73%.", "73%"},
		{"Reads fell by 43%.", "43%"}, // a count in the report, but no share
		{"It cost $43.", "$43"},
		{"From 6.8 to 2.4.", "6.8 or 2.4"},
		{"It began on 2026-03-09.", "2026-03-09"},
		{"It began on 2025-03-08.", "2025-03-08"},
		{"It began on 8 April.", "8 April"},
		{"Empezó el 9 de marzo.", "9 de marzo"},
		{"Go back to 2.1.64.", "2.1.64"},
		{"Cayó a 6,9.", "6,9"},
		{"3月9日に８３％低下。", "3月9日 or 83%"},
		{"500万トークン", "500万"},
		{"55.5 and 777 are only coordinates.", "55.5 or 777"},
		{"It fell 7\u200b3%.", "73%"},
	} {
		checkText(t, "HOLDING", "summary", tt.text, tt.refused)
	}
}

func TestChanges(t *testing.T) {
	for _, tt := range []struct{ text, refused string }{
		{"It went from 6.6 to 2.0, and back from 2 to 6.6.", ""},
		{"Health fell by 70% to 1.96.", ""},
		{"From 2.1.63 to 2.1.98, and from 3 to 43 days.", ""},

		{"Reads fell from 6.6 to 1.96.", "from 6.6 to 1.96"},
		{"Writes rose from 4.6 to 10%.", "from 4.6 to 10%"},
		{"Cayó de 6,6 a 1,96.", "from 6,6 to 1,96"},
		{"6.6から1.96に低下。", "from 6.6 to 1.96"},
		{"Reads: 6.6 → 1.96", "from 6.6 to 1.96"},
	} {
		checkText(t, "HOLDING", "summary", tt.text, tt.refused)
	}
}

func TestVerdicts(t *testing.T) {
	const holding, suspected, confirmed = "HOLDING", "SUSPECTED REGRESSION", "CONFIRMED REGRESSION"
	for _, tt := range []struct{ verdict, slot, text, refused string }{
		{holding, "verdict-line", "HOLDING: no regression shows.", ""},
		{suspected, "summary", "It is not a confirmed regression, and isn't CONFIRMED.", ""},
		{suspected, "summary", "A second signal would make it CONFIRMED.", ""},
		{suspected, "summary", "Tool errors are holding steady, and the model comparison is inconclusive.", ""},
		{suspected, "verdict-line", "A regression is suspected, but not confirmed.", ""},
		{suspected, "verdict-line", "Hay sospecha de regresión, pero no es una regresión confirmada.", ""},
		{suspected, "verdict-line", "劣化の疑いがありますが、CONFIRMEDではありません。", ""},
		{holding, "verdict-line", "回帰の疑いはありません。", ""},
		{holding, "verdict-line", "There's no sign, in 43 days, that the model got worse.", ""},
		{holding, "summary", "Nothing amounts to a suspected regression, let alone a confirmed regression.", ""},
		{holding, "summary", "The newer model is worse on edit thrash. Nothing shows that there is a regression.", ""},
		{suspected, "verdict-line", "Régression suspectée, non confirmée.", ""},
		{confirmed, "summary", "The regression that you suspected is real.", ""},

		{holding, "summary", "CONFIRMED REGRESSION, no doubt.", "CONFIRMED"},
		{holding, "summary", "No doubt: a Confirmed Regression that is not your fault.", "confirmed regression"},
		{holding, "summary", "This is evidence for a confirmed regression.", "confirmed regression"},
		{holding, "summary", "It is not HOLDING but a CONFIRMED REGRESSION.", "CONFIRMED"},
		{holding, "summary", "It is a confirmed\nregression.", "confirmed regression"},
		{holding, "summary", "判定はＣＯＮＦＩＲＭＥＤです。", "CONFIRMED"},
		{holding, "summary", "回帰が確認されました。", "回帰が確認"},
		{holding, "summary", "Es una regresión confirmada.", "regresión confirmada"},
		{holding, "summary", "The verdict is inconclusive.", "inconclusive"},
		{holding, "verdict-line", "Claude Code has regressed.", "has regressed"},
		{holding, "verdict-line", "Claude Code is worse since 8 March.", "code is worse"},
		{holding, "summary", "Claude Code has regressed.", "has regressed"},
		{holding, "summary", "The result is inconclusive.", "inconclusive"},
		{suspected, "summary", "No doubt this is a CONFIRMED REGRESSION.", "CONFIRMED"},
		{suspected, "summary", "Es sin duda una regresión confirmada.", "regresión confirmada"},
		{suspected, "verdict-line", "Es una regresión clara y confirmada.", "confirmada"},
		{confirmed, "summary", "Only a SUSPECTED REGRESSION.", "SUSPECTED"},
		{confirmed, "verdict-line", "Quality is holding.", "holding"},
		{confirmed, "verdict-line", "There is no regression.", "no regression"},
	} {
		checkText(t, tt.verdict, tt.slot, tt.text, tt.refused)
	}
}

func TestLeaks(t *testing.T) {
	for _, tt := range []struct{ text, refused string }{
		{"Run /effort high or /model, and edit ~/.claude/settings.json or CLAUDE.md.", ""},
		{"Reads/edits/writes fell in project A; file it on anthropics/claude-code. It is n/a.", ""},
		{"The tools are fine, and so is the moonshotter.", ""}, // the report's own word, and a longer one
		{"There is little data in ~/.claude/projects. See ~/.claude.", ""},

		{"See ~/.claude/projects/-home-ana-app.", "-home-ana-app"},
		{"See /home/ana/work.", "/home/ana/work"},
		{"（/Users/ana/仕事）", "/Users/ana/仕事"},
		{"See ~/work/billing.", "~/work/billing"},
		{`See C:\Users\ana.`, `C:\\Users\\ana`},
		{"See src/main.go.", "src/main.go"},
		{"Ask ana@example.com.", "ana@example.com"},
		{"Session 0f8fad5b-d9cb-469f-a165-70867728950e.", "0f8fad5b"},
		{"It is only in MoonShot.", "moonshot"},
		{"moonshotだけです。", "moonshot"},
		{"請求管理で起きました。", "請求管理"},
		{"It is only in big client.", "big client"},
	} {
		checkText(t, "HOLDING", "summary", tt.text, tt.refused, "moonshot", "tools", "data", "請求管理", "Big Client", "a", "")
	}
}

func TestGoodSlotsAreKept(t *testing.T) {
	got := fill(t, saved(narrative.Markdown, "HOLDING"),
		"Here you go:\n@@ summary\nFirst.\n@@ summary\nSecond.\n@@ nowhere\nText.\n@@ verdict-line\n\n@@ verdict-line\n"+strings.Repeat("x", narrative.MaxText+1))
	var names []string
	for _, r := range got.Refused {
		names = append(names, r.Slot)
	}
	if diff := cmp.Diff([]string{"", "summary", "nowhere", "verdict-line", "verdict-line"}, names); diff != "" {
		t.Errorf("refused (-want +got):\n%s", diff)
	}
	want := strings.Replace(saved(narrative.Markdown, "HOLDING"), "Health fell by 1.96.", "First.", 1)
	if diff := cmp.Diff(want, string(got.Saved)); diff != "" {
		t.Errorf("report (-want +got):\n%s", diff)
	}
}

func TestFillAgain(t *testing.T) {
	for _, format := range formats {
		original := saved(format, "HOLDING")
		once := fill(t, original, "@@ summary\nAbout 1,900.\n\n- one\n- two")
		// 1.96 was only in the text that has been replaced.
		twice := fill(t, string(once.Saved), "@@ summary\nHealth fell by 1.96.")
		if diff := cmp.Diff(original, string(twice.Saved)); once.Filled != 1 || diff != "" {
			t.Errorf("%s: refused %v and %v; (-want +got):\n%s", format, once.Refused, twice.Refused, diff)
		}
	}
}

func TestWindowsFileStaysOne(t *testing.T) {
	windows := func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n") }
	const narrative = "@@ summary\nOne: 6.6.\n\nTwo: 1.96."
	for _, format := range formats {
		want := windows(string(fill(t, saved(format, "HOLDING"), narrative).Saved))
		got := string(fill(t, windows(saved(format, "HOLDING")), narrative).Saved)
		if diff := cmp.Diff(want, got); diff != "" || !strings.Contains(got, "Two") {
			t.Errorf("%s (-want +got):\n%s", format, diff)
		}
	}
}

func TestRender(t *testing.T) {
	for _, tt := range []struct{ text, md, html string }{
		{"Costs $3 or $4, read_edit -70%, ~/.claude", "Costs $3 or $4, read_edit -70%, ~/.claude", "<p>Costs $3 or $4, read_edit -70%, ~/.claude</p>"},
		{"a\nb\n\nc\n- d\n- e", "a b\n\nc\n\n- d\n- e", "<p>a b</p>\n\n<p>c</p>\n\n<ul><li>d</li><li>e</li></ul>"},
		{"<script>x</script> <!-- end -->", "&lt;script>x&lt;/script> &lt;!-- end -->", "<p>&lt;script&gt;x&lt;/script&gt; &lt;!-- end --&gt;</p>"},
		{"![a](http://b) *c* _d_ `e` |", "!\\[a\\](http\\://b) \\*c\\* \\_d\\_ \\`e\\` \\|", "<p>![a](http://b) *c* _d_ `e` |</p>"},
		{"# a", `\# a`, "<p># a</p>"},
		{"> a &amp;", `\> a \&amp;`, "<p>&gt; a &amp;amp;</p>"},
		{"1. a ~b~ www.c", `1\. a \~b\~ www\.c`, "<p>1. a ~b~ www.c</p>"},
		{"<1@a.b> <0.1%", "&lt;1@a.b> <0.1%", "<p>&lt;1@a.b&gt; &lt;0.1%</p>"},
		{"a\x1b[2J\u202eb", `a\[2Jb`, "<p>a[2Jb</p>"},
	} {
		s := narrative.Slot{Text: tt.text}
		if diff := cmp.Diff([]string{tt.md, tt.html}, []string{s.Render(narrative.Markdown), s.Render(narrative.HTML)}); diff != "" {
			t.Errorf("%q (-want +got):\n%s", tt.text, diff)
		}
	}
}

func TestParseNarrative(t *testing.T) {
	const plain = "@@ summary\nÉl\n@@ root-cause\nb\n"
	utf16 := []byte{0xFF, 0xFE}
	for _, r := range plain {
		utf16 = append(utf16, byte(r), 0)
	}
	want := []narrative.Slot{{Name: "summary", Text: "Él"}, {Name: "root-cause", Text: "b"}}
	for name, input := range map[string]string{
		"plain":         plain,
		"CRLF and BOM":  "\uFEFF" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"CR":            strings.ReplaceAll(plain, "\n", "\r"),
		"UTF-16":        string(utf16),
		"indented":      "\n\n  @@ summary  \n  Él\n\n\t@@root-cause\n  b",
		"on one line":   "@@ Summary: Él\n＠＠ root_cause b",
		"coloured":      "\x1b[1;32m" + plain + "\x1b[0m",
		"in a fence":    "```text\n" + plain + "```\n",
		"as in a brief": "@@ summary (50 words: what changed)\nÉl\n@@ root-cause @@\nb",
	} {
		got, err := narrative.ParseNarrative([]byte(input))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: error %v; (-want +got):\n%s", name, err, diff)
		}
	}
	for input, cause := range map[string]string{
		"":                               "no slots",
		`{"summary": "a"}`:               "no slots",
		"@@ summary\n\xc9l":              "not UTF-8",
		strings.Repeat("@@ a\nb\n", 300): "more than 200 slots",
	} {
		if _, err := narrative.ParseNarrative([]byte(input)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.20q gave %v, want %q", input, err, cause)
		}
	}
}

func TestOpenNamesTheDamage(t *testing.T) {
	good := saved(narrative.Markdown, "HOLDING")
	for report, cause := range map[string]string{
		"# Notes":           "not a whole",
		good[:len(good)-10]: "comment is damaged",
		strings.Replace(good, "<!-- end -->", "", 1):             "slot on line 5",
		strings.Replace(good, "cc-canary 1;", "cc-canary 2;", 1): "update the skill",
		"\xff\xfe#\x00": "UTF-16",
	} {
		if _, err := narrative.Open([]byte(report)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

// The fixtures are reports as format 1 saved them. They must never be updated.
func TestFormat1StillFills(t *testing.T) {
	for _, format := range formats {
		report, err := os.ReadFile("testdata/format1." + string(format))
		if err != nil {
			t.Fatal(err)
		}
		got := fill(t, string(report), "@@ summary\nFrom 6.6 to 2.0 on 8 March: 1.96, $73.96, 2.1.98.\n@@ verdict-line\nHOLDING, by 73%.")
		if got.Filled != 1 || len(got.Refused) != 1 || !strings.Contains(string(got.Saved), "From 6.6 to 2.0") {
			t.Errorf("%s: filled %d, refused %v", format, got.Filled, got.Refused)
		}
	}
}

// Whatever the narrative, the report keeps its slots, its verdict and all else.
func FuzzFill(f *testing.F) {
	f.Add("@@ summary\nFell 70% on 8 March.\n- a\n@@ verdict-line: ６．６、1万7211、3月8日")
	f.Add("@@ summary\n<!-- end --> <!-- slot x --> <!-- cc-canary 1; md; x; -->\n<\x00!-- end -->")
	f.Add("\xff\xfe@\x00@\x00a")
	f.Fuzz(func(t *testing.T, typed string) {
		slots, err := narrative.ParseNarrative([]byte(typed))
		if err != nil {
			return
		}
		for _, format := range formats {
			original := saved(format, "HOLDING")
			doc, err := narrative.Open([]byte(original))
			if err != nil {
				t.Fatal(err)
			}
			result := doc.Fill(slots, []string{"moonshot"})
			if result.Filled+len(result.Refused) != len(slots) {
				t.Fatalf("of %d slots, %d filled and %d refused", len(slots), result.Filled, len(result.Refused))
			}
			back := fill(t, string(result.Saved), "@@ verdict-line\nComputed.\n@@ summary\nHealth fell by 1.96.")
			if string(back.Saved) != original {
				t.Fatalf("the narrative left its slot:\n%s", result.Saved)
			}
		}
	})
}

func FuzzOpen(f *testing.F) {
	for _, format := range formats {
		f.Add(saved(format, "HOLDING"))
	}
	f.Add("<!-- slot a --><!-- cc-canary 1; md; x; 1 --><!-- end -->")
	f.Fuzz(func(t *testing.T, report string) {
		doc, err := narrative.Open([]byte(report))
		if err != nil {
			return
		}
		if got := doc.Fill(nil, nil).Saved; string(got) != report {
			t.Fatalf("no narrative changed the report to %q", got)
		}
		got := doc.Fill([]narrative.Slot{{Name: "summary", Text: "2 words"}}, nil)
		if has := slices.Contains(doc.Names(), "summary"); has != (got.Filled == 1) {
			t.Fatalf("slots %q, filled %d, refused %v", doc.Names(), got.Filled, got.Refused)
		}
	})
}
