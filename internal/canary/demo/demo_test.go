package demo

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/phrase"
	"cc-canary/internal/shell"
	"cc-canary/internal/transcript"
)

var until = time.Date(2026, time.April, 20, 15, 0, 0, 0, time.UTC)

// visit writes a history and reads it back.
func visit(t *testing.T, o Options, until time.Time, f func(*transcript.Event)) {
	t.Helper()
	dir := t.TempDir()
	err := o.Write(dir, until)
	if err != nil {
		t.Fatal(err)
	}
	paths, err := filepath.Glob(filepath.Join(dir, "*", "*.jsonl"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no logs: %v", err)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		faults, err := transcript.Read(bytes.NewReader(data), f)
		if err != nil || faults.FirstBad != 0 || len(faults.Unknown) > 0 {
			t.Fatalf("%s: %+v, %v", path, faults, err)
		}
	}
}

// period sums the main thread's work.
type period struct{ reads, edits, signatures, blocks float64 }

func (p *period) add(b transcript.Block) {
	actions := shell.Analyze(b.Call.Tool, b.Call.Command).Actions
	switch {
	case b.Kind == transcript.ThinkingBlock:
		p.signatures += float64(b.Signature)
		p.blocks++
	case b.Call.Tool == "Read", len(actions) > 0 && actions[0].Kind == shell.Read:
		p.reads++
	case b.Call.Tool == "Edit", len(actions) > 0 && actions[0].Kind == shell.Edit:
		p.edits++
	}
}

func TestScenariosChangeWhatTheySay(t *testing.T) {
	trend := func(factor float64) string {
		switch {
		case factor < 0.75:
			return "falls"
		case factor > 1/0.75:
			return "rises"
		}
		return "holds"
	}
	for scenario, want := range map[Scenario][2]string{ // reading, thinking
		Regression:   {"falls", "falls"},
		Steady:       {"holds", "holds"},
		Improvement:  {"rises", "rises"},
		Dip:          {"falls", "falls"},
		ProjectShift: {"falls", "holds"},
	} {
		if testing.Short() && scenario > Steady {
			continue
		}
		o := Options{Scenario: scenario, Days: 30}
		var before, after period
		visit(t, o, until, func(e *transcript.Event) {
			for _, b := range e.Message.Blocks {
				day := o.Days - 1 - (until.YearDay() - e.Time.YearDay())
				switch {
				case e.Agent:
				case !o.reached(changeAt, day):
					before.add(b)
				case !o.reached(recoveryAt, day):
					after.add(b)
				}
			}
		})
		got := [2]string{
			trend(after.reads / after.edits / (before.reads / before.edits)),
			trend(after.signatures / after.blocks / (before.signatures / before.blocks)),
		}
		if got != want {
			t.Errorf("scenario %d: reading and thinking %v, want %v", scenario, got, want)
		}
	}
}

func TestHistoryIsTheSameWheneverItEnds(t *testing.T) {
	type line struct {
		UUID, Text string
		Left       time.Duration // until the end of the last day
		Usage      transcript.Usage
	}
	lines := func(until time.Time) (all []line) {
		y, m, d := until.Date()
		end := time.Date(y, m, d+1, 0, 0, 0, 0, until.Location())
		visit(t, Options{Days: 3}, until, func(e *transcript.Event) {
			if e.Time.IsZero() {
				return
			}
			left := end.Sub(e.Time)
			if left <= 0 || left > 3*24*time.Hour {
				t.Fatalf("%v is not in the three days before %v", e.Time, end)
			}
			all = append(all, line{strings.Clone(e.UUID), strings.Clone(e.Text), left, e.Message.Usage})
		})
		return all
	}
	other := time.Date(2027, time.January, 1, 0, 5, 0, 0, time.FixedZone("", 9*60*60))
	diff := cmp.Diff(lines(until), lines(other))
	if diff != "" {
		t.Error(diff)
	}
}

func TestWordingMeansWhatItIsFiledUnder(t *testing.T) {
	for _, tt := range []struct {
		texts []string
		is    func(string) bool
	}{
		{complaints, func(s string) bool { return phrase.Prompt(s).Frustrated }},
		{loops, func(s string) bool { return phrase.Reply(s).Loops == 1 }},
		{admissions, func(s string) bool { return phrase.Reply(s).AdmittedErrors == 1 }},
		{shortcuts, func(s string) bool { return phrase.Reply(s).Shortcuts == 1 }},
		{stops, func(s string) bool { return phrase.Reply(s).Stop != phrase.NoStop }},
		{summaries, func(s string) bool { return phrase.Reply(s) == phrase.ReplyHits{Covered: true} }},
	} {
		for _, text := range tt.texts {
			if !tt.is(text) {
				t.Errorf("%q is read as something else", text)
			}
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	dir := b.TempDir()
	for b.Loop() {
		err := Write(dir, until)
		if err != nil {
			b.Fatal(err)
		}
	}
}
