package pool

import (
	"io"
	"strings"
	"testing"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report/document"
	"cc-canary/internal/canary/report/html"
	"cc-canary/internal/canary/report/markdown"
)

// pages returns a report as Markdown and as HTML.
func pages(t testing.TB, r *document.Document) []string {
	t.Helper()
	var all []string
	for _, render := range []func(io.Writer, *document.Document, *catalog.Language) error{markdown.Render, html.Render} {
		var page strings.Builder
		err := render(&page, r, catalog.English())
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, page.String())
	}
	return all
}

func TestBuild(t *testing.T) {
	for _, tt := range []struct {
		name string
		in   Input
		want []string
	}{
		{
			"a shared date", Input{People: team{people: 5, days: 40, fall: 4}.read(t)},
			[]string{"CONFIRMED REGRESSION", "worse across this group from 2026-03-22", "for 5 of 5 people", "Together", "Person E"},
		},
		{
			"a shared client", Input{People: team{people: 6, days: 40, fall: 2, staggered: true}.read(t)},
			[]string{"from client version 2.1.90", "the move from client version 2.1.80 to 2.1.90", "As each person switched"},
		},
		{
			"an improvement", Input{People: team{people: 5, days: 40, fall: -2}.read(t)},
			[]string{"There is no sign that Claude Code got worse for these 5 people", "Read share rose by"},
		},
		{
			"no change", Input{People: team{people: 5, days: 40}.read(t)},
			[]string{"the verdict is HOLDING for 5", "No metric changed beyond chance", "The smallest shared change"},
		},
		{
			"some can't be tested", Input{People: append(team{people: 5, days: 40}.read(t), team{people: 2, days: 2}.read(t)...)},
			[]string{"only 5 of the 7 people could be tested together"},
		},
		{
			"too few", Input{People: team{people: 1, days: 40}.read(t), Repeats: 1, Rejected: 2},
			[]string{"INCONCLUSIVE", "reports from 1 person", "2 files that could not be read", "1 report of someone who is counted already"},
		},
		{
			"no days", Input{People: team{people: 3}.read(t)},
			[]string{"fewer than 3 people have enough days", "3 reports without daily scores"},
		},
		{
			"many", Input{People: team{people: 30, days: 20, fall: 1}.read(t)},
			[]string{"Person AD, from"},
		},
	} {
		for _, page := range pages(t, Build(tt.in)) {
			for _, want := range tt.want {
				if !strings.Contains(page, want) {
					t.Errorf("%s: the page that starts %.9q lacks %q", tt.name, page, want)
				}
			}
			if !strings.Contains(page, "Next step") || !strings.Contains(page, "`") && !strings.Contains(page, "<code>") {
				t.Errorf("%s: the page lacks a next step with its command", tt.name)
			}
			if strings.Contains(page, "<!--") {
				t.Errorf("%s: the page has a slot or a stamp, but can't be filled", tt.name)
			}
		}
	}
}

func draftOf(d *document.Document) document.Section {
	last := d.Appendices[len(d.Appendices)-1]
	if last.ID != "draft" {
		return document.Section{}
	}
	return last
}

func TestDraft(t *testing.T) {
	d := draftOf(Build(Input{People: team{people: 5, days: 40, fall: -2}.read(t)}))
	if !d.IsZero() {
		t.Errorf("an improvement has the draft %q", d.Code)
	}
	d = draftOf(Build(Input{People: team{people: 6, days: 40, fall: 2, staggered: true}.read(t), Version: "1.2.3"}))
	if d.IsZero() {
		t.Fatal("a shared regression has no draft")
	}
	var lines strings.Builder
	for _, line := range d.Code {
		lines.WriteString(line.String() + "\n")
	}
	draft := lines.String()
	for _, want := range []string{
		"across 6 people, from client version 2.1.90\n",
		"Verdict: CONFIRMED REGRESSION, by cc-canary 1.2.3\n",
		"Logs: 2026-03-02 to 2026-04-10: 6 people",
		"Model: claude-opus-4-6\n",
		"Client version: 2.1.80 before; 2.1.90 after\n",
		"- Read share, from client version 2.1.90: -",
		"Ruled out:",
	} {
		if !strings.Contains(draft, want) {
			t.Errorf("the draft lacks %q:\n%s", want, draft)
		}
	}
}

func TestASharedRegressionIsNotShadedPastItsRecovery(t *testing.T) {
	var all []*Person
	for _, doc := range (team{people: 5, days: 60, fall: 4}).documents() {
		days := doc.Evidence.Days
		for d := 45; d < len(days); d++ {
			days[d].Scores = days[d-45].Scores
		}
		all = append(all, read(t, encode(t, doc)))
	}
	period := Build(Input{People: all}).Charts[0].Period
	first, last := metric.Date(period.First), metric.Date(period.Last)
	if first != firstDay+30 || last != firstDay+44 {
		t.Errorf("the chart shades %s to %s, want %s to %s", first, last, firstDay+30, firstDay+44)
	}
}

func TestRegressionsThatAreNotShared(t *testing.T) {
	for alarmed, want := range map[int]string{
		0: "There is no sign that Claude Code got worse",
		1: "They are no evidence of a shared one",
		4: "Regressions show for 4 of these 5 people alone, but none that they share",
	} {
		all := team{people: 5, days: 40}.read(t)
		for _, p := range all[:alarmed] {
			p.Verdict = drift.Confirmed
		}
		page := pages(t, Build(Input{People: all}))[0]
		if !strings.Contains(page, want) || strings.Contains(page, "by chance alone") != (alarmed > 0) {
			t.Errorf("with %d regressions, want %q, and a word on chance only if there are any:\n%s", alarmed, want, page)
		}
	}
}

func TestTextFromAReportStaysTextOrStaysOut(t *testing.T) {
	const secret = "PRIVATE"
	var all []*Person
	for _, doc := range (team{people: 6, days: 40, fall: 2, staggered: true, newClient: "<img src=x>|\n# \x1b[2J"}).documents() {
		doc.Summary, doc.Window.Zone, doc.Verdict = secret, secret, "SUSPECTED REGRESSION"
		doc.Findings = []drift.Finding{{Metric: metric.ID(secret), Class: secret, Date: firstDay, Decisive: true}}
		all = append(all, read(t, encode(t, doc)))
	}
	for _, page := range pages(t, Build(Input{People: all})) {
		if !strings.Contains(page, "&lt;img") {
			t.Errorf("the page that starts %.9q doesn't show the version", page)
		}
		for _, leak := range []string{secret, "\x1b", "\n# "} {
			if strings.Contains(page, leak) {
				t.Errorf("the page that starts %.9q has %q", page, leak)
			}
		}
		// In Markdown the draft is in a code fence, where markup is text as it is.
		unfenced, _, _ := strings.Cut(page, "```text\nTitle: ")
		if strings.Contains(unfenced, "<img") {
			t.Errorf("the page that starts %.9q has markup from a report", page)
		}
	}
}

// BenchmarkThousand goes from the bytes of 1,000 reports of 60 days to both pages.
func BenchmarkThousand(b *testing.B) {
	var files [][]byte
	for _, doc := range (team{people: 1000, days: 60, fall: 0.5, staggered: true}).documents() {
		files = append(files, encode(b, doc))
	}
	for b.Loop() {
		all := make([]*Person, len(files))
		for i, data := range files {
			all[i] = read(b, data)
		}
		for i, original := range Originals(all) {
			if original != i {
				b.Fatalf("report %d is taken for a repeat of %d", i, original)
			}
		}
		pages(b, Build(Input{People: all}))
	}
}
