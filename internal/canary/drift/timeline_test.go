package drift

import (
	"fmt"
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

func TestTimeline(t *testing.T) {
	r := Analyze(tell(30, 0, 1, func(day int, h *habit) {
		h.hidden, h.more = day >= 8, map[record.Counter]int64{}
		if day >= 12 {
			h.Client, h.more[record.ShellReads] = "2.1.117", 50
		}
		if day >= 20 && day != 25 { // a day's return is no event
			h.Model = "claude-opus-4-7"
		}
		if day == 19 {
			h.more[record.ModelChoices] = 1
		}
	}), Options{})
	want := []Event{
		{Date: firstDate + 8, Kind: LoggingChange, Logging: ThinkingHidden, From: "2.1.50", To: "2.1.50"},
		{Date: firstDate + 12, Kind: ClientChange, From: "2.1.50", To: "2.1.117"},
		{Date: firstDate + 12, Kind: LoggingChange, Logging: SearchInShell, From: "2.1.50", To: "2.1.117"},
		{Date: firstDate + 12, Kind: LoggingChange, Logging: ReadsInShell, From: "2.1.50", To: "2.1.117"},
		{Date: firstDate + 20, Kind: ModelChange, From: "claude-opus-4-5", To: "claude-opus-4-7", ByUser: true},
		{Date: firstDate + 20, Kind: LoggingChange, Logging: NewTokenizer, From: "2.1.117", To: "2.1.117"},
	}
	if diff := cmp.Diff(want, r.Timeline); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestVisibility(t *testing.T) {
	for days, want := range map[string][]string{
		"vvvv":    {"visible 4"},
		"vvhvhhh": {"visible 2", "transition 2", "hidden 3"},
		"hhvv":    {"hidden 2", "visible 2"},
		"hvvhh":   {"transition 3", "hidden 2"},
	} {
		var got []string
		for _, p := range Analyze(tell(len(days), 0, 1, func(day int, h *habit) { h.hidden = days[day] == 'h' }), Options{}).Visibility {
			got = append(got, fmt.Sprint(p.Visibility, " ", p.Days))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", days, diff)
		}
	}
}

func TestComparisonHoldsTheWorkFixed(t *testing.T) {
	docs := func(h *habit) { h.Project, h.reads = "/src/docs", 11 }
	newer := func(h *habit) { h.Model = "claude-opus-4-6" }
	compare := func(stories ...story) (Comparison, Difference) {
		c := Analyze(tell(40, 0.1, 1, stories...), Options{}).Comparisons[0]
		for _, d := range c.Differences {
			if d.Metric == metric.ReadEdit {
				return c, d
			}
		}
		return c, Difference{}
	}
	if c, d := compare(from(20, newer), from(20, newer, docs), from(0, docs, func(h *habit) { h.Project = "/src/old" })); !c.Comparable ||
		d.Direction != "" || d.Adjusted.Low > 1 || d.Adjusted.High < 1 {
		t.Errorf("the same habits on other work: %+v", c)
	}
	if _, d := compare(from(20, newer, incident)); d.Direction != Worse || math.Abs(d.Adjusted.Factor-1.0/3) > 0.05 {
		t.Errorf("a third of the reads on the same work: %+v", d)
	}
	if c, _ := compare(from(20, newer, docs)); c.Comparable || c.Differences != nil {
		t.Errorf("no shared work: %+v", c)
	}
}
