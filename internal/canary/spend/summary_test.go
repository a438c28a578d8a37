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
		want  Rebuilds
	}{
		{"a growing context", func(d *diary) { d.talk(1, 0).replies(5, 100_000, 0) }, Rebuilds{}},
		{"a break", func(d *diary) { d.talk(1, 0).reply(100_000, 0).pause(6*time.Minute).reply(5_000, 0) }, Rebuilds{Idle: usd(0.575)}},
		{"a break of the long cache", func(d *diary) { d.talk(1, 0).lasting().reply(100_000, 0).pause(2*time.Hour).reply(0, 0) }, Rebuilds{Idle: usd(0.95)}},
		{
			"a loss within the long cache's life, after a reply that only read",
			func(d *diary) {
				d.talk(1, 0).lasting().reply(100_000, 0).reply(0, 0).pause(20*time.Minute).lose().reply(0, 0)
			},
			Rebuilds{Unexplained: usd(0.95)},
		},
		{"a break since before the window", func(d *diary) { d.talk(1, -9).reply(100_000, 0).pause(9*24*time.Hour).reply(0, 0) }, Rebuilds{Idle: usd(0.575)}},
		{"another model, at its price", func(d *diary) { d.talk(1, 0).reply(100_000, 0).use(sonnet).reply(0, 0) }, Rebuilds{ModelSwitch: usd(0.345)}},
		{"another model after a break", func(d *diary) { d.talk(1, 0).reply(100_000, 0).pause(time.Hour).use(sonnet).reply(0, 0) }, Rebuilds{Idle: usd(0.345)}},
		{"a compaction", func(d *diary) { d.talk(1, 0).reply(100_000, 0).compact(20_000).reply(0, 0) }, Rebuilds{Compaction: usd(0.115)}},
		{"threads side by side", func(d *diary) {
			d.talk(1, 0).replies(3, 50_000, 0)
			d.talk(2, 0).replies(3, 20_000, 0)
			for _, thread := range []uint64{0, 0, 7, 8} {
				d.talk(1, 0).subagent(thread).replies(3, 10_000+int64(thread), 0)
			}
		}, Rebuilds{}},
		{"a subagent's break", func(d *diary) { d.talk(1, 0).subagent(7).reply(100_000, 0).pause(time.Hour).reply(0, 0) }, Rebuilds{Idle: usd(0.575)}},
	}
	for _, tt := range tests {
		var d diary
		tt.write(&d)
		if diff := cmp.Diff(tt.want, d.summarize(0, 0).Rebuilds); diff != "" {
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
	if diff := cmp.Diff(map[string]int64{"claude-opus-9": 3}, s.Unpriced); diff != "" {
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

	s := d.ledger().Summarize(Options{Until: firstDay + 30, Zone: time.UTC, Session: 1})
	want := []Session{{Hash: 1, Folder: "/work/shop", Date: firstDay, Cost: usd(2.35), Replies: 3, PeakContext: 100_000}}
	if diff := cmp.Diff(want, s.Dearest); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if s.From != firstDay || s.Until != firstDay+2 || s.Total != usd(2.35) || s.Subagent != usd(1) || s.Change != nil {
		t.Errorf("got %+v", s)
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
		if s.Rebuilds.Sum() > s.ByKind.CacheWrite || slices.ContainsFunc(s.Savings, func(x Saving) bool { return x.Saved > s.Total }) {
			t.Errorf("seed %d: a part is more than its whole: %+v", seed, s)
		}
		if c := s.Change; c != nil {
			cost := func(p Period) Money { return d.summarize(int(p.From-firstDay), int(p.Until-firstDay)).Total }
			if want := cost(c.After) - cost(c.Before); c.Parts.Sum() != want {
				t.Errorf("seed %d: the change's parts come to %d, not %d", seed, c.Parts.Sum(), want)
			}
		}

		// Logs are read in any order, though each from its start.
		slices.SortStableFunc(d.records, func(a, b record.Record) int { return int(b.Origin.Session) - int(a.Origin.Session) })
		if diff := cmp.Diff(s, d.summarize(7, 13)); diff != "" {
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
