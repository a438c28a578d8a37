package html_test

import (
	stdhtml "html"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/demo"
	"cc-canary/internal/canary/narrative"
	"cc-canary/internal/canary/report/document"
	"cc-canary/internal/canary/report/html"
)

// maxBytes keeps even the page of 180 busy days light enough to attach to anything.
const maxBytes = 400_000

// texts returns every sentence, cell and command of a document.
func texts(d *document.Document) []catalog.Message {
	first := document.Section{Title: d.Title, Slot: d.Line, Items: slices.Concat(d.Answers, d.Actions), Charts: d.Charts, Notes: d.Notices}
	return append(sectionTexts(slices.Concat([]document.Section{first}, d.Sections, d.Appendices)), d.Subtitle, d.Verdict.Label, d.Summary.Text, d.Footer)
}

func sectionTexts(sections []document.Section) []catalog.Message {
	var all []catalog.Message
	for _, s := range sections {
		all = slices.Concat(all, []catalog.Message{s.Title, s.Slot.Text}, s.Code, s.Notes, sectionTexts(s.Parts))
		for _, f := range s.Items {
			all = append(all, f.Label, f.Text, catalog.Plain(f.Command))
		}
		for _, c := range s.Charts {
			all = append(all, c.Title, c.Subtitle, c.Value, c.Status, c.Note)
		}
		for _, table := range s.Tables {
			all = append(all, table.Caption)
			for _, cell := range slices.Concat(table.Rows...) {
				all = append(all, cell.Text)
			}
		}
	}
	return all
}

func TestPages(t *testing.T) {
	tags := regexp.MustCompile(`(?s)<style>.*?</style>|<script>.*?</script>|<[^>]*>`)
	anchors := regexp.MustCompile(` id="([^"]*)"`)
	links := regexp.MustCompile(` href="#([^"]*)"`)
	for name, r := range samples(t) {
		t.Run(name, func(t *testing.T) {
			page := render(t, r, catalog.English())
			if page != render(t, r, catalog.English()) {
				t.Error("the same report gave two different pages")
			}
			if len(page) >= maxBytes {
				t.Errorf("the page has %d bytes, and must stay under %d", len(page), maxBytes)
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
			saved, err := narrative.Open(page)
			if err != nil {
				t.Fatal(err)
			}
			diff := cmp.Diff(r.Slots(), saved.Slots)
			if diff != "" {
				t.Errorf("slots (-report +page):\n%s", diff)
			}
		})
	}
}

func TestEachSectionHasItsPicture(t *testing.T) {
	page := render(t, build(history(t, demo.Options{})), catalog.English())
	lead, _, _ := strings.Cut(page, "<section")
	if strings.Count(lead, `class="plot"`) != 3 {
		t.Error("the first screen lacks the health chart, or those of the leading findings")
	}
	for _, id := range []string{"headline", "weeks", "versions", "hours", "spend"} {
		_, rest, _ := strings.Cut(page, `<section id="`+id+`">`)
		section, _, _ := strings.Cut(rest, "</section>")
		if !strings.Contains(section, "<svg") {
			t.Errorf("section %s has no picture", id)
		}
	}
}

func TestTheBusiestPageHasRoomForNarrative(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes 240 days of logs")
	}
	saved, err := narrative.Open(render(t, busiest(t), catalog.English()))
	if err != nil {
		t.Fatal(err)
	}
	// In every slot, the most that the brief asks for in one, in a script of three bytes a character.
	var slots []narrative.Note
	for _, name := range saved.Slots[1:] {
		slots = append(slots, narrative.Note{Slot: name, Text: strings.Repeat("読む量が減りました。", 12)})
	}
	filled := saved.Fill(slots, narrative.Rules{})
	if len(filled.Refused) > 0 || len(saved.Bytes()) >= maxBytes {
		t.Errorf("the page has %d bytes, and must stay under %d; refused: %v", len(saved.Bytes()), maxBytes, filled.Refused)
	}
	t.Logf("%d bytes", len(saved.Bytes()))
}

func TestOneDayHasNoChartByDay(t *testing.T) {
	page := render(t, build(lastDays(history(t, demo.Options{Days: 1}), 1)), catalog.English())
	if strings.Contains(page, `class="lead"`) {
		t.Error("the page has a health chart of a single day")
	}
}

// Without an English word left, the page's own words are all in the catalogue. Words
// that other languages share, such as "Jan", are for the command's test to tell apart.
func TestThePageIsInItsLanguage(t *testing.T) {
	r := build(history(t, demo.Options{Days: 30}))
	hidden := regexp.MustCompile(`(?s)<style>.*?</style>|<script>.*?</script>|<!--.*?-->`)
	english := regexp.MustCompile(`(?i)[ >"](the|and|before|after|days?|with|copy|copied)[ <".,]`)
	for _, lang := range languages(t) {
		page := hidden.ReplaceAllString(render(t, r, lang), "")
		if !strings.Contains(page, `<html lang="`+lang.Tag()+`">`) {
			t.Errorf("the page in %s does not say so", lang.Tag())
		}
		found := english.FindAllString(page, 5)
		if (len(found) > 0) != (lang == catalog.English()) {
			t.Errorf("the page in %s has the English %q", lang.Tag(), found)
		}
	}
}

func BenchmarkRender(b *testing.B) {
	r := busiest(b)
	for b.Loop() {
		err := html.Render(io.Discard, r, catalog.English())
		if err != nil {
			b.Fatal(err)
		}
	}
}
