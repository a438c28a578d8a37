package markdown

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/report/document"
)

func TestTextStaysTextInEveryPlace(t *testing.T) {
	odd := catalog.Plain("a|b\n# <i>`")
	table := document.NewTable(catalog.Message{}, odd, odd)
	table.AddRow(odd, odd)
	section := document.Section{
		Title: odd, Items: []document.Fact{{Label: odd, Text: odd, Command: "x `y` <!-- end -->"}},
		Tables: []document.Table{table}, Code: catalog.Names("```", "<!-- slot x -->"),
	}
	var page strings.Builder
	err := Render(&page, &document.Document{Sections: []document.Section{section}}, catalog.English())
	if err != nil {
		t.Fatal(err)
	}
	for _, markup := range []string{"a|b", "\n# <", "<i>", "<!--", "`y`"} {
		if strings.Contains(page.String(), markup) {
			t.Errorf("the page has %q:\n%s", markup, &page)
		}
	}
	fences := strings.Count(page.String(), "```")
	if fences != 2 {
		t.Errorf("the page has %d code fences, want 2", fences)
	}
}

func TestTerminal(t *testing.T) {
	table := document.NewTable(catalog.Message{}, catalog.Plain("名前"), catalog.Plain("n"), catalog.Plain("cost"))
	table.AddRow(catalog.Names("a_b", "1", "$8")...)[2].Bar = 8
	table.AddRow(catalog.Names("c", "1000", "$1")...)[2].Bar = 1
	chart := document.Chart{
		Title: catalog.Plain("Level"), Sketch: true, Axis: document.DayAxis(20514, 20517),
		Points: []document.Point{{X: 20514, Y: 7}, {X: 20515}, {X: 20517, Y: 3}},
		Period: document.Span{First: 20515, Last: 20516, Label: catalog.Plain("A dip")},
	}
	var got strings.Builder
	err := Terminal(&got, []document.Section{{}, {Title: catalog.Plain("Title"), Charts: []document.Chart{chart}, Tables: []document.Table{table}}}, catalog.English())
	if err != nil {
		t.Fatal(err)
	}
	want := "## Title\n\n```text\nLevel, 2 Mar to 5 Mar\n█|▁|▄\n| A dip\n```\n" + `
| 名前 |    n | cost        |
| ---- | ---: | ----------- |
| a_b  |    1 | ████████ $8 |
| c    | 1000 | █░░░░░░░ $1 |
`
	diff := cmp.Diff(want, got.String())
	if diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestWidth(t *testing.T) {
	for s, want := range map[string]int{"Señal": 5, "🟢 ⚪": 5, "█░": 2, "ターン（推定）、": 16} {
		got := document.Width(s)
		if got != want {
			t.Errorf("document.Width(%q) = %d, want %d", s, got, want)
		}
	}
}
