package spend

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/canary/record"
)

func TestRebuilds(t *testing.T) {
	tests := []struct {
		name  string
		write func(*diary)
		want  Costs[Cause]
	}{
		{"a growing context", func(d *diary) { d.talk(1, 0).replies(5, 100_000, 0) }, Costs[Cause]{}},
		{"a break", func(d *diary) { d.talk(1, 0).reply(100_000, 0).pause(6*time.Minute).reply(5_000, 0) }, Costs[Cause]{Idle: usd(0.575)}},
		{"a break of the long cache", func(d *diary) { d.talk(1, 0).lasting().reply(100_000, 0).pause(2*time.Hour).reply(0, 0) }, Costs[Cause]{Idle: usd(0.95)}},
		{
			"a loss within the long cache's life, after a reply that only read",
			func(d *diary) {
				d.talk(1, 0).lasting().reply(100_000, 0).reply(0, 0).pause(20*time.Minute).lose().reply(0, 0)
			},
			Costs[Cause]{Unexplained: usd(0.95)},
		},
		{"a break since before the window", func(d *diary) { d.talk(1, -9).reply(100_000, 0).pause(9*24*time.Hour).reply(0, 0) }, Costs[Cause]{Idle: usd(0.575)}},
		{"another model, at its price", func(d *diary) { d.talk(1, 0).reply(100_000, 0).use(sonnet).reply(0, 0) }, Costs[Cause]{ModelSwitch: usd(0.345)}},
		{"another model after a break", func(d *diary) { d.talk(1, 0).reply(100_000, 0).pause(time.Hour).use(sonnet).reply(0, 0) }, Costs[Cause]{Idle: usd(0.345)}},
		{"a compaction", func(d *diary) { d.talk(1, 0).reply(100_000, 0).compact(20_000).reply(0, 0) }, Costs[Cause]{Compaction: usd(0.115)}},
		{"another effort", func(d *diary) {
			d.talk(1, 0).effort("high").reply(100_000, 0).effort("low").lose().mark(record.MissedMessages, 1).reply(0, 0)
		}, Costs[Cause]{SettingsChanged: usd(0.575)}},
		{"another effort, where each turn has its own", func(d *diary) {
			d.talk(1, 0).effort("high").reply(100_000, 0).effort("low").lose().mark(record.PerTurnEffortReplies, 1).reply(0, 0)
		}, Costs[Cause]{Unexplained: usd(0.575)}},
		{"fast mode, the first time only", func(d *diary) {
			d.talk(1, 0).reply(100_000, 0).fast(true).lose().reply(0, 0).fast(false).reply(0, 0).fast(true).lose().reply(0, 0)
		}, Costs[Cause]{SettingsChanged: usd(3.45), Unexplained: usd(3.45)}},
		{"what the API says", func(d *diary) {
			t := d.talk(1, 0).reply(100_000, 0)
			for _, reason := range []record.Counter{record.MissedTools, record.MissedTools, record.MissedSystem, record.MissedMessages, record.MissedModel} {
				t.lose().mark(reason, 1).reply(0, 0)
			}
		}, Costs[Cause]{ToolsChanged: usd(1.15), SystemChanged: usd(0.575), MessagesChanged: usd(0.575), ModelSwitch: usd(0.575)}},
		{"other tools after a break", func(d *diary) {
			d.talk(1, 0).reply(100_000, 0).pause(time.Hour).mark(record.MissedTools, 1).reply(0, 0)
		}, Costs[Cause]{Idle: usd(0.575)}},
		{"threads side by side", func(d *diary) {
			d.talk(1, 0).replies(3, 50_000, 0)
			d.talk(2, 0).replies(3, 20_000, 0)
			for _, thread := range []uint64{0, 0, 7, 8} {
				d.talk(1, 0).subagent(thread).replies(3, 10_000+int64(thread), 0)
			}
		}, Costs[Cause]{}},
		{"a subagent's break", func(d *diary) { d.talk(1, 0).subagent(7).reply(100_000, 0).pause(time.Hour).reply(0, 0) }, Costs[Cause]{Idle: usd(0.575)}},
	}
	for _, tt := range tests {
		var d diary
		tt.write(&d)
		diff := cmp.Diff(tt.want, nonzero(d.summarize(0, 0).Rebuilds))
		if diff != "" {
			t.Errorf("%s (-want +got):\n%s", tt.name, diff)
		}
	}
}

func TestWhatIsUnknownIsSaid(t *testing.T) {
	var d diary
	d.talk(1, 0).use("claude-opus-9").replies(3, 1000, 10)
	old := d.talk(2, 0)
	old.Revision = 1
	old.reply(100_000, 0).lose().reply(0, 0)

	s := d.summarize(0, 0)
	diff := cmp.Diff(map[string]int64{"claude-opus-9": 3}, s.Unpriced)
	if diff != "" {
		t.Errorf("unpriced (-want +got):\n%s", diff)
	}
	if s.Total != usd(1.25) || s.Unordered != s.Total || s.Rebuilds.Sum() != 0 || s.Replies != 5 {
		t.Errorf("got %+v, want $1.25 for 5 replies, all of it unordered", s)
	}
}

func TestOneSession(t *testing.T) {
	var d diary
	d.talk(1, 0).reply(100_000, 0).pause(48*time.Hour).reply(0, 4000)
	d.talk(1, 2).subagent(7).reply(0, 40_000)
	d.talk(2, 5).reply(900_000, 0)

	s := d.timeline().Summarize(Options{Until: firstDay + 30, Zone: time.UTC, Session: 1})
	want := []Session{{Hash: 1, Folder: "/work/shop", Date: firstDay, Cost: usd(2.35), Replies: 3, PeakContext: 100_000}}
	diff := cmp.Diff(want, s.Dearest)
	if diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if s.From != firstDay || s.Until != firstDay+2 || s.Total != usd(2.35) || s.Subagent != usd(1) || s.Change != nil {
		t.Errorf("got %+v", s)
	}
}

func TestHours(t *testing.T) {
	var d diary
	d.talk(1, 0).reply(0, 4000).pause(2*time.Hour).reply(0, 8000).pause(20*time.Hour).reply(0, 16_000)
	o := days(0, 1)
	o.Since = firstDay.Time().Add(10 * time.Hour)
	s := d.timeline().Summarize(o)
	if s.Total != usd(0.6) || s.Change != nil {
		t.Errorf("got %+v, want $0.60 and no comparison with whole days", s)
	}
	b := d.timeline().Between(o.Since, o.Since.Add(5*time.Hour), o.Prices)
	if b.Total != usd(0.2) || b.ByModel[opus] != b.Total {
		t.Errorf("got %+v, want $0.20", b)
	}
}

// Chile's clocks went from midnight to one on 6 September 2026.
func TestADayWithoutAMidnight(t *testing.T) {
	const september6 = 188
	zone, err := time.LoadLocation("America/Santiago")
	if err != nil {
		t.Skip(err)
	}
	var d diary
	d.talk(1, september6).pause(-5*time.Hour-30*time.Minute).reply(0, 4000).pause(time.Hour).reply(0, 8000)
	for day, want := range map[int]Money{september6 - 1: usd(0.1), september6: usd(0.2)} {
		o := days(day, day)
		o.Zone = zone
		got := d.timeline().Summarize(o).Total
		if got != want {
			t.Errorf("day %d cost %d, want %d", day, got, want)
		}
	}
}

func TestStartingContext(t *testing.T) {
	var d diary
	for day, tokens := range []int64{20_000, 20_000, 90_000, 40_000, 40_000, 40_000} {
		d.talk(uint64(day+1), 2*day).mark(record.StartSkillChars, 8000).reply(tokens, 0).reply(5000, 0)
	}
	script := d.talk(98, 11)
	script.Task = record.ScriptedTask
	script.reply(2000, 0)
	resumed := d.talk(99, 11)
	resumed.started = true
	resumed.reply(150_000, 0)

	want := Start{
		Earliest: 20_000, Latest: 40_000, Contents: Contents{Skills: 2000},
		Cost:  usd(0.25*(6.25+0.5) + 0.002*6.25 + 0.04*6.25), // The resumed one has the usual start.
		Weeks: []StartWeek{{firstDay, 30_000}, {firstDay + 7, 40_000}},
	}
	diff := cmp.Diff(want, d.summarize(0, 13).Start)
	if diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestToolsPayUntilTheyLeaveTheContext(t *testing.T) {
	var d diary
	d.talk(1, 0).call("Read", 0, 20_000).call("mcp__db__query", 7e9, 10_000).call("Bash", 0, 40_000).
		prompt().replies(3, 1000, 0).compact(5000).replies(9, 0, 0)

	// Each is written once, and then read by each reply up to the compaction. What
	// came in with the prompt is nobody's.
	want := []Tool{
		{Server: 7e9, Name: "mcp", Tokens: 40_000, Cost: usd(0.04 * (6.25 + 3*0.5))},
		{Name: "Read", Tokens: 10_000, Cost: usd(0.01 * (6.25 + 4*0.5))},
	}
	diff := cmp.Diff(want, d.summarize(0, 0).ByTool)
	if diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestFailures(t *testing.T) {
	const flag, hook, once = 1, 2, 3
	var d diary
	for session := range 3 {
		d.talk(uint64(session+1), session).fail(record.ToolErrors, flag).fail(record.HookFailures, hook).reply(0, 4000).reply(0, 4000).
			fail(record.HookFailures, hook).reply(0, 4000)
	}
	d.talk(4, 3).fail(record.ToolErrors, flag).prompt().reply(0, 4000).fail(record.ToolErrors, once).reply(0, 4000)

	want := Failures{
		Calls: Recurrences{Errors: 1, Count: 4, Replies: 3, Cost: usd(0.3), Last: firstDay + 3},
		Hooks: Recurrences{Errors: 1, Count: 6, Last: firstDay + 2},
		All: []Failure{
			{Key: flag, Sessions: 4, Count: 4, Replies: 3, Cost: usd(0.3), Last: firstDay + 3},
			{Key: hook, Hook: true, Sessions: 3, Count: 6, Last: firstDay + 2},
			{Key: once, Sessions: 1, Count: 1, Replies: 1, Cost: usd(0.1), Last: firstDay + 3},
		},
	}
	diff := cmp.Diff(want, d.summarize(0, 6).Failures)
	if diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAHookThatFailsAllThroughOneSessionRecurs(t *testing.T) {
	var d diary
	talk := d.talk(1, 0)
	for range 129 {
		talk.fail(record.HookFailures, 2).reply(0, 100)
	}
	got := d.summarize(0, 0).Failures.Hooks
	if got.Count != 129 {
		t.Errorf("got %+v", got)
	}
}

func TestABusyDayIsNoBadDay(t *testing.T) {
	var d diary
	for day, calls := range []int64{100, 100, 100, 100, 100, 100, 300} {
		d.talk(uint64(day+1), day).reply(0, 4000).add(map[record.Counter]int64{record.ToolCalls: calls, record.ToolErrors: calls / 20, record.Turns: 10})
	}
	d.talk(1, 2).add(map[record.Counter]int64{record.Interrupts: 6})
	want := []BadDay{{Date: firstDay + 2, Trouble: "interrupts", Count: 6}}
	diff := cmp.Diff(want, d.summarize(0, 6).WorstDays)
	if diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// randomDiary has two weeks of everything that bears on a price.
func randomDiary(r *rand.Rand) *diary {
	models := []string{opus, sonnet, "claude-sonnet-4-5", "claude-haiku-4-5", "claude-opus-5-5", "claude-opus-9"}
	var d diary
	for session := range uint64(1 + r.IntN(12)) {
		t := d.talk(session+1, r.IntN(14)).use(models[r.IntN(len(models))])
		t.Project = []string{"/a", "/b", ""}[r.IntN(3)]
		t.long = r.IntN(2) == 0
		t.Fast = r.IntN(5) == 0
		t.Regional = r.IntN(5) == 0
		t.Agent = r.IntN(4) == 0
		for range r.IntN(30) {
			switch r.IntN(10) {
			case 0:
				t.pause(time.Duration(r.IntN(2000)) * time.Minute)
			case 1:
				t.use(models[r.IntN(len(models))])
			case 2:
				t.compact(t.context / 4)
			case 3:
				t.add(map[record.Counter]int64{record.InputTokens: r.Int64N(999), record.WebSearches: r.Int64N(3)})
			case 4:
				t.prompt()
			}
			t.reply(r.Int64N(60_000), r.Int64N(3000))
		}
	}
	return &d
}

func TestPartsAddUp(t *testing.T) {
	for seed := range uint64(100) {
		d := randomDiary(rand.New(rand.NewPCG(seed, 0)))
		s := d.summarize(7, 13)
		sums := map[string]Money{"kind": s.ByKind.Sum(), "model": 0, "project": 0, "context": 0, "day": 0}
		for _, cost := range s.ByModel {
			sums["model"] += cost
		}
		for _, p := range s.ByProject {
			sums["project"] += p.Cost
		}
		for _, band := range s.ByContext {
			sums["context"] += band.Cost
		}
		for _, day := range s.Days {
			sums["day"] += day.Cost
		}
		for by, sum := range sums {
			if sum != s.Total {
				t.Errorf("seed %d: by %s it comes to %d, not %d", seed, by, sum, s.Total)
			}
		}
		if s.Rebuilds.Sum() > s.ByKind["cache_write"] || slices.ContainsFunc(s.Savings, func(x Saving) bool { return x.Saved > s.Total }) {
			t.Errorf("seed %d: a part is more than its whole: %+v", seed, s)
		}
		c := s.Change
		if c != nil {
			cost := func(p Period) Money { return d.summarize(int(p.From-firstDay), int(p.Until-firstDay)).Total }
			want := cost(c.After) - cost(c.Before)
			if c.Parts.Sum() != want {
				t.Errorf("seed %d: the change's parts come to %d, not %d", seed, c.Parts.Sum(), want)
			}
		}

		// Logs are read in any order, though each from its start.
		slices.SortStableFunc(d.records, func(a, b record.Record) int { return int(b.Origin.Session) - int(a.Origin.Session) })
		diff := cmp.Diff(s, d.summarize(7, 13))
		if diff != "" {
			t.Errorf("seed %d: the order of the logs matters:\n%s", seed, diff)
		}
	}
}

func BenchmarkSummarize(b *testing.B) {
	var d diary
	for session := range 1000 {
		t := d.talk(uint64(session+1), session%60)
		for range 10 {
			t.prompt().replies(10, 2000, 300)
		}
	}
	for b.Loop() {
		d.summarize(30, 59)
	}
}
