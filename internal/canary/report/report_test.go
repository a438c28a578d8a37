package report_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/report/brief"
	"cc-canary/internal/canary/report/document"
	"cc-canary/internal/canary/report/markdown"
	"cc-canary/internal/canary/scan"
	"cc-canary/internal/canary/spend"
	"cc-canary/internal/canary/timeline"
)

var update = flag.Bool("update", false, "rewrite the golden file")

func render(t *testing.T, story *report.Story) string {
	t.Helper()
	var b strings.Builder
	err := markdown.Render(&b, report.Build(story), catalog.English())
	if err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestGolden(t *testing.T) {
	const name = "testdata/regression.md"
	got := render(t, report.NewStory(example()))
	if *update {
		err := os.WriteFile(name, []byte(got), 0o644)
		if err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	diff := cmp.Diff(string(want), got)
	if diff != "" {
		t.Errorf("%s (-want +got; -update rewrites it):\n%s", name, diff)
	}
}

// The reference names these slots, so a skill may send a note to any of them.
func TestEverySlotKeepsItsName(t *testing.T) {
	for _, verdict := range []drift.Verdict{drift.Confirmed, drift.Holding} {
		in := example()
		if verdict == drift.Holding {
			calm(in, verdict, "")
		}
		slots := report.Build(report.NewStory(in)).Slots()
		for name := range strings.FieldsSeq(`verdict-line summary finding-1 root-cause what-would-help incidents weeks timeline
			versions limits metrics hours words visibility rates phrases tools sources method`) {
			first := slices.Index(slots, name)
			if first < 0 || slices.Contains(slots[first+1:], name) {
				t.Errorf("%s: want the slot %s once among %q", verdict, name, slots)
			}
		}
	}
}

func TestSignaturesOfOtherModelsAreNotDrawn(t *testing.T) {
	in := example()
	other := &in.Scan.Days[0].Cells[1]
	other.Model, other.Counts[record.SignatureChars] = "claude-sonnet-4-6", 1e6
	row(in, metric.ThinkingLength).Model = "claude-opus-4-6"
	got := report.NewStory(in).Measure(metric.ThinkingLength).Card(in.Scan.Days).Points[0].Y
	if got != 1500 {
		t.Errorf("the first day's thinking is %v, want 1500", got)
	}
}

// The days before the window once counted for a word's uses, but not for the prompts.
func TestARateHasOneSetOfDays(t *testing.T) {
	in := example()
	want := report.NewStory(in).Rates[0]
	in.Scan.Earlier, in.Scan.Days = in.Scan.Days[:5], in.Scan.Days[5:]
	got := report.NewStory(in).Rates[0]
	if got.Group != report.Words || got.Before != want.Before || got.Before.Den != 60 {
		t.Errorf("with days before the window, the %s's rate before is %v, want %v", got.Group, got.Before, want.Before)
	}
}

func TestEveryProjectHasItsOwnLetters(t *testing.T) {
	var day metric.Day
	for i := range 28 {
		day.Cells = append(day.Cells, metric.Cell{Context: record.Context{Project: fmt.Sprint("/p", i)}, Counts: metric.Counts{record.Replies: int64(100 - i)}})
	}
	in := &report.Input{Scan: scan.Result{Days: []metric.Day{day}}, Spend: &spend.Summary{}}
	in.Analysis = drift.Analyze(in.Scan.Days, drift.Options{})
	in.Spend.ByProject = []spend.Project{{Folder: "/p0"}, {Folder: "/scripted"}}
	projects := report.NewStory(in).Projects
	got := fmt.Sprint(projects.Alias("/p25"), projects.Alias("/p26"), projects.Alias("/scripted"))
	want := "project Z project AA project AC"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyWhatWasTestedHasAColour(t *testing.T) {
	for _, tt := range []struct {
		verdict    drift.Verdict
		status     drift.Status
		detectable float64
		want       document.Band
	}{
		{drift.Holding, drift.StatusSteady, 0.5, document.Green},
		{drift.Holding, drift.StatusSteady, 0.1, document.NoBand},
		{drift.Holding, drift.StatusWorseByChance, 0.5, document.Yellow},
		{drift.Holding, drift.StatusUntested, 0, document.NoBand},
		{drift.Holding, drift.StatusUnscored, 0.5, document.NoBand},
		{drift.Holding, drift.StatusClientChanged, 0, document.NoBand},
		{drift.Inconclusive, drift.StatusSteady, 0.5, document.NoBand},
	} {
		in := example()
		calm(in, tt.verdict, "")
		r := row(in, metric.ReadEdit)
		r.Status, r.Detectable = tt.status, tt.detectable
		got := report.NewStory(in).Measure(metric.ReadEdit).Band
		if got != tt.want {
			t.Errorf("%s under %s is %q, want %q", tt.status, tt.verdict, got, tt.want)
		}
	}
}

func TestAStepCountsInThePlural(t *testing.T) {
	in := example()
	calm(in, drift.Inconclusive, drift.TooFewDays)
	in.Analysis.MoreDays = 3
	got := report.NewStory(in).Steps[0].Label.String()
	if !strings.HasSuffix(got, "3 more active days") {
		t.Errorf("the step is %q", got)
	}
}

func TestOneDayHasNoChart(t *testing.T) {
	in := example()
	in.Scan.Days = in.Scan.Days[:1]
	in.Analysis = drift.Analyze(in.Scan.Days, drift.Options{})
	page := render(t, report.NewStory(in))
	if strings.ContainsAny(page, "█▁🟢🟡🔴") {
		t.Errorf("the report of one day has a chart or a colour:\n%s", page)
	}
}

func briefOf(in *report.Input, private ...catalog.Message) *brief.Brief {
	story := report.NewStory(in)
	return &brief.Brief{Story: story, Document: report.Build(story), Path: "report.md", Language: catalog.English(), Private: append(brief.Projects(story), private...)}
}

func TestBriefAsksForARerunOnlyIfItCouldHelp(t *testing.T) {
	for reason, want := range map[drift.Reason]bool{drift.ShortWindow: true, drift.TooFewDays: false} {
		in := example()
		calm(in, drift.Inconclusive, reason)
		got := briefOf(in).ForModel()
		if strings.Contains(got, "\nRERUN") != want {
			t.Errorf("%s: want a rerun: %v, got:\n%s", reason, want, got)
		}
	}
}

func TestBriefStaysSmallAndWhole(t *testing.T) {
	in, long := example(), strings.Repeat("長い", 300)
	private := catalog.Names("/my  logs/")
	for i := range 12 {
		f := in.Analysis.Findings[0]
		f.Date += metric.Date(i)
		f.Trigger = &timeline.Event{Kind: timeline.ModelChange, From: long, To: long}
		in.Analysis.Findings = append(in.Analysis.Findings, f)
		private = append(private, catalog.Plain("/logs/\n@@ forged\n"+long))
	}
	b := briefOf(in, private...)
	got := b.ForModel()
	if len(got) > brief.MaxBytes || strings.Contains(got, "\n@@ forged") {
		t.Errorf("the brief has %d bytes:\n%s", len(got), got)
	}
	_, slots, _ := strings.Cut(got, "\nSLOTS")
	for _, name := range b.Document.Slots() {
		if !strings.Contains(slots, " "+name) {
			t.Errorf("the brief lacks the slot %s", name)
		}
	}
	for _, want := range []string{"project A is /home/ana/billing", "/my  logs/", "`claude install 2.1.63`"} {
		if !strings.Contains(got, want) || !strings.Contains(b.ForPerson(), want) {
			t.Errorf("a brief lacks %q", want)
		}
	}
}
