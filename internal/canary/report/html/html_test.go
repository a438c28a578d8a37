package html_test

import (
	stdhtml "html"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/canary/demo"
	"cc-canary/internal/canary/narrative"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/report/html"
	"cc-canary/internal/canary/report/text"
)

// texts returns every sentence and cell of a report.
func texts(r *report.Report) []text.Message {
	all := append([]text.Message{r.Title, r.Subtitle, r.Verdict.Label, r.Footer}, r.Notices...)
	facts := func(list []report.Fact) {
		for _, f := range list {
			all = append(all, f.Label, f.Text)
		}
	}
	facts(r.Answers)
	for _, s := range append(r.Sections, r.Appendices...) {
		all = append(append(all, s.Title), s.Notes...)
		facts(s.Items)
		for _, f := range s.Findings {
			all = append(all, f.Title)
			facts(f.Facts)
			for _, c := range f.Causes {
				all = append(all, c.Name, c.Share.Text)
			}
		}
		for _, table := range s.Tables {
			all = append(all, table.Caption)
			for _, row := range table.Rows {
				for _, cell := range row {
					all = append(all, cell.Text)
				}
			}
		}
	}
	if r.Draft != nil {
		all = append(append(all, r.Draft.Intro), r.Draft.Lines...)
	}
	return all
}

func TestPages(t *testing.T) {
	tags := regexp.MustCompile(`(?s)<style>.*?</style>|<script>.*?</script>|<[^>]*>`)
	anchors := regexp.MustCompile(` id="([^"]*)"`)
	links := regexp.MustCompile(` href="#([^"]*)"`)
	for name, r := range samples(t) {
		t.Run(name, func(t *testing.T) {
			page := render(t, r)
			if page != render(t, r) {
				t.Error("the same report gave two different pages")
			}
			if len(page) >= 300_000 {
				t.Errorf("the page has %d bytes, and must stay under 300 KB", len(page))
			}
			t.Logf("%d bytes", len(page))

			shown := stdhtml.UnescapeString(tags.ReplaceAllString(page, ""))
			for _, m := range texts(r) {
				if !strings.Contains(shown, narrative.OneLine(m.String())) {
					t.Errorf("the page lacks %q", m)
				}
			}
			for _, fault := range []string{"<img", "NaN", "Inf%", `Inf"`, "ZgotmplZ", " style="} {
				if strings.Contains(page, fault) {
					t.Errorf("the page has %q", fault)
				}
			}

			targets := map[string]int{}
			for _, m := range anchors.FindAllStringSubmatch(page, -1) {
				targets[m[1]]++
			}
			for _, m := range links.FindAllStringSubmatch(page, -1) {
				if targets[m[1]] != 1 {
					t.Errorf("the link to #%s has %d targets", m[1], targets[m[1]])
				}
			}

			if len(r.Slots()) == 0 {
				return
			}
			saved, err := narrative.Open([]byte(page))
			if err != nil {
				t.Fatal(err)
			}
			var slots []string
			for _, s := range r.Slots() {
				slots = append(slots, s.Name)
			}
			if diff := cmp.Diff(slots, saved.Names()); diff != "" {
				t.Errorf("slots (-report +page):\n%s", diff)
			}
		})
	}
}

func TestEachSectionHasItsPicture(t *testing.T) {
	page := render(t, build(history(t, demo.Options{})))
	if lead, _, _ := strings.Cut(page, "<section"); strings.Count(lead, `class="plot"`) != 2 {
		t.Error("the first screen lacks the health chart, or that of the leading finding")
	}
	for _, id := range []report.SectionID{
		report.HeadlineSection, report.FindingsSection, report.WeeksSection, report.VersionsSection,
		report.MetricsSection, report.HoursSection, report.WordsSection, report.VisibilitySection, report.ToolsSection,
	} {
		_, rest, _ := strings.Cut(page, `<section id="`+string(id)+`">`)
		section, _, _ := strings.Cut(rest, "</section>")
		if !strings.Contains(section, `class="plot"`) && !strings.Contains(section, `class="strip"`) {
			t.Errorf("section %s has no picture", id)
		}
	}
}

func TestTheBusiestPageHasRoomForNarrative(t *testing.T) {
	saved, err := narrative.Open([]byte(render(t, busiest(t))))
	if err != nil {
		t.Fatal(err)
	}
	// Several times what the brief asks for, in a script of three bytes a character.
	var slots []narrative.Slot
	for _, name := range saved.Names() {
		slots = append(slots, narrative.Slot{Name: name, Text: strings.Repeat("読む量が減りました。", 40)})
	}
	filled := saved.Fill(slots, nil)
	if len(filled.Refused) > 0 || len(filled.Saved) >= 300_000 {
		t.Errorf("the page has %d bytes, and must stay under 300 KB; refused: %v", len(filled.Saved), filled.Refused)
	}
	t.Logf("%d bytes", len(filled.Saved))
}

func TestEachChartOfADipExplainsItsLines(t *testing.T) {
	r := build(history(t, demo.Options{Scenario: demo.Dip}))
	parts := strings.Split(render(t, r), "<section")
	charted := 0
	for _, part := range parts {
		if !strings.Contains(part, `class="split"`) {
			continue
		}
		charted++
		if want := "the recovery, on " + text.ShortDate(r.Charts.SplitEnd.Time()).String(); !strings.Contains(part, want) {
			t.Errorf("the part that starts %.20q lacks %q", part, want)
		}
	}
	if charted != 4 {
		t.Errorf("%d parts mark the split, want the first screen, the weeks and both sets of metrics", charted)
	}
}

func TestAnUnscoredFindingIsNotCalledBetter(t *testing.T) {
	for scored, want := range map[bool]string{true: "better from", false: "changed from"} {
		r := &report.Report{
			Sections: []report.Section{{Findings: []report.Finding{{Metric: "m", Band: report.Green, Date: 20514}}}},
			Charts:   report.Charts{Metrics: []report.Metric{{ID: "m", Scored: scored}}},
		}
		if !strings.Contains(render(t, r), want) {
			t.Errorf("with Scored %v, the page lacks %q", scored, want)
		}
	}
}

func TestOneDayHasNoChartByDay(t *testing.T) {
	if page := render(t, build(lastDays(history(t, demo.Options{}), 1))); strings.Contains(page, "data-from=") {
		t.Error("the page has a chart of a single day")
	}
}

func BenchmarkRender(b *testing.B) {
	r := busiest(b)
	for b.Loop() {
		if err := html.Render(io.Discard, r, text.English()); err != nil {
			b.Fatal(err)
		}
	}
}
