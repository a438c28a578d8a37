package incident

import (
	"bytes"
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/goccy/go-json"
	gocmp "github.com/google/go-cmp/cmp"
	"github.com/tailscale/hujson"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/stats"
)

const (
	sonnet4, sonnet46 = "claude-sonnet-4", "claude-sonnet-4-6"
	opus46, opus47    = "claude-opus-4-6", "claude-opus-4-7"
)

// exposures uses the verdict's test, which this package can't import.
func exposures(days []metric.Day, start int) []Exposure {
	return Exposures(days, start, stats.Test{Span: 15, Least: 3, Clump: 2, Day: 0.2, Wander: 0.15, PriorDays: 4, Cap: 3}, 1.96)
}

func on(year int, month time.Month, day int) metric.Date {
	return metric.DateOf(time.Date(year, month, day, 0, 0, 0, 0, time.UTC))
}

// A stretch is some days in a row of like work.
type stretch struct {
	from          metric.Date
	days          int
	model, client string
	think         float64 // the factor on the share of replies that think; 0 for 1
	text          float64 // likewise, on both lengths of text
	shortCache    bool
	bothCaches    bool
}

// history returns the days of some stretches, with a spread of 10% from day to day.
func history(seed uint64, stretches ...stretch) []metric.Day {
	rng := rand.New(rand.NewPCG(seed, 0))
	noisy := func(usual, factor float64) int64 {
		if factor == 0 {
			factor = 1
		}
		return int64(usual * factor * math.Exp(0.1*rng.NormFloat64()))
	}
	var days []metric.Day
	for _, s := range stretches {
		for d := range s.days {
			c := metric.Cell{Context: record.Context{Model: s.model, Client: s.client}, Counts: metric.Counts{
				record.Replies: 400, record.ThinkingReplies: noisy(120, s.think),
				record.CallingReplies: 350, record.CallingChars: noisy(25_000, s.text),
				record.FinalReplies: 50, record.FinalChars: noisy(50_000, s.text),
			}}
			writes := record.CacheWrite1hTokens
			if s.shortCache {
				writes = record.CacheWrite5mTokens
			}
			c.Counts[writes] = 500_000
			if s.bothCaches {
				c.Counts[record.CacheWrite5mTokens] = 500_000
			}
			days = append(days, metric.Day{Date: s.from + metric.Date(d), Cells: []metric.Cell{c}})
		}
	}
	return days
}

func march(day int) metric.Date { return on(2026, 3, day) }
func april(day int) metric.Date { return on(2026, 4, day) }

func find(exposures []Exposure, id ID) Exposure {
	i := slices.IndexFunc(exposures, func(e Exposure) bool { return e.ID == id })
	if i >= 0 {
		return exposures[i]
	}
	return Exposure{}
}

func TestExposures(t *testing.T) {
	type told struct {
		Days, Possible int
		Outcome        Outcome
		Start, End     metric.Date
	}
	before := stretch{from: march(1), days: 3, model: opus46, client: "2.1.63"}
	for _, tt := range []struct {
		name      string
		id        ID
		stretches []stretch
		want      told
	}{
		{"three days before the update", "effort-medium",
			[]stretch{before, {from: march(4), days: 10, model: opus46, client: "2.1.70", think: 0.5}}, told{10, 0, Seen, march(4), 0}},
		{"the edge is the day of the person's own update", "effort-medium",
			[]stretch{{from: march(1), days: 14, model: opus46, client: "2.1.63"}, {from: march(15), days: 4, model: opus46, client: "2.1.76", think: 0.5}},
			told{4, 0, Seen, march(15), 0}},
		{"only its end, and a plan that may have had it longer", "effort-medium",
			[]stretch{{from: april(4), days: 4, model: opus46, client: "2.1.92", think: 0.5}, {from: april(8), days: 6, model: opus46, client: "2.1.96"}},
			told{4, 6, Seen, april(4), april(8)}},
		{"an effort of one's own", "effort-medium",
			[]stretch{before, {from: march(4), days: 10, model: opus46, client: "2.1.70"}}, told{Days: 10, Outcome: Absent}},
		{"no day without it", "effort-medium", []stretch{{from: march(9), days: 10, model: opus46, client: "2.1.70"}}, told{Days: 10, Outcome: NoEdge}},
		{"another model is no baseline", "effort-medium",
			[]stretch{{from: march(1), days: 5, model: sonnet46, client: "2.1.63", think: 2}, {from: march(6), days: 10, model: opus46, client: "2.1.70"}},
			told{Days: 10, Outcome: NoEdge}},
		{"an older client", "effort-medium", []stretch{{from: march(9), days: 10, model: opus46, client: "2.1.9"}}, told{}},
		{"a model that it spared", "effort-medium", []stretch{{from: march(9), days: 10, model: "claude-opus-4-5", client: "2.1.70"}}, told{}},
		{"a model against its predecessor", "adaptive-thinking",
			[]stretch{{from: on(2026, 2, 1), days: 5, model: "claude-opus-4-5", client: "2.1.30", think: 3}, {from: on(2026, 2, 6), days: 5, model: opus46, client: "2.1.33"}},
			told{5, 0, Seen, on(2026, 2, 6), 0}},
		{"five days between others", "verbosity-cap",
			[]stretch{{from: april(8), days: 8, model: sonnet46, client: "2.1.100"}, {from: april(16), days: 5, model: sonnet46, client: "2.1.112", text: 0.6}, {from: april(21), days: 4, model: sonnet46, client: "2.1.116"}},
			told{5, 0, Seen, april(16), april(21)}},
		{"the incident before it is no baseline", "verbosity-cap",
			[]stretch{{from: april(6), days: 4, model: opus46, client: "2.1.97"}, {from: april(10), days: 11, model: opus46, client: "2.1.110", text: 0.6}},
			told{5, 0, Seen, april(16), 0}},
		{"a state needs one day before", "cache-5m",
			[]stretch{{from: march(1), days: 1, model: opus46, client: "2.1.63"}, {from: march(6), days: 4, model: opus46, client: "2.1.70", shortCache: true}, {from: april(4), days: 2, model: opus46, client: "2.1.92"}},
			told{6, 0, Seen, march(6), april(4)}},
		{"logs that begin in the state", "cache-5m",
			[]stretch{{from: april(1), days: 5, model: opus46, client: "2.1.90", shortCache: true}, {from: april(14), days: 3, model: opus46, client: "2.1.108"}},
			told{8, 0, Seen, april(1), april(14)}},
		{"a state that comes back", "cache-5m",
			[]stretch{before, {from: march(6), days: 3, model: opus46, client: "2.1.70", shortCache: true}, {from: march(9), days: 2, model: opus46, client: "2.1.70"}, {from: march(11), days: 3, model: opus46, client: "2.1.70", shortCache: true}},
			told{8, 0, Seen, march(6), 0}},
		{"an account that never had the long cache", "cache-5m",
			[]stretch{{from: march(1), days: 15, model: opus46, client: "2.1.63", shortCache: true}}, told{Days: 10, Outcome: NoEdge}},
		{"one odd day", "cache-5m",
			[]stretch{before, {from: march(6), days: 1, model: opus46, client: "2.1.70", shortCache: true}, {from: march(7), days: 4, model: opus46, client: "2.1.70"}},
			told{Days: 5, Outcome: Absent}},
		{"days that are partly in the state", "cache-5m",
			[]stretch{before, {from: march(6), days: 1, model: opus46, client: "2.1.70", bothCaches: true}, {from: march(7), days: 1, model: opus46, client: "2.1.70"}, {from: march(8), days: 2, model: opus46, client: "2.1.70", bothCaches: true}},
			told{Days: 4, Outcome: Unclear}},
		{"a state that came long after the update", "cache-5m-218",
			[]stretch{{from: on(2026, 8, 1), days: 9, model: opus47, client: "2.1.220"}, {from: on(2026, 8, 10), days: 5, model: opus47, client: "2.1.220", shortCache: true}},
			told{Days: 14, Outcome: Unclear}},
		{"no trace", "routing-2025", []stretch{{from: on(2025, 9, 15), days: 10, model: sonnet4, client: "1.0.113"}}, told{Days: 4, Outcome: NoTrace}},
	} {
		e := find(exposures(history(1, tt.stretches...), 0), tt.id)
		if e.Outcome != Seen {
			e.Start, e.End = 0, 0
		}
		diff := gocmp.Diff(tt.want, told{e.Days, e.PossibleDays, e.Outcome, e.Start, e.End})
		if diff != "" {
			t.Errorf("%s (-want +got):\n%s", tt.name, diff)
		}
	}
}

func halvedAtTheUpdate() []metric.Day {
	return history(1, stretch{from: march(1), days: 5, model: opus46, client: "2.1.63"}, stretch{from: march(6), days: 12, model: opus46, client: "2.1.70", think: 0.5})
}

func TestTheWindowCountsDaysAndEarlierOnesServeTheTest(t *testing.T) {
	days := halvedAtTheUpdate()
	e := find(exposures(days, 13), "effort-medium")
	if e.Days != 4 || e.Outcome != Seen || e.Start != march(6) {
		t.Errorf("got %d days, %s from %s", e.Days, e.Outcome, e.Start)
	}
}

func TestSteadyDaysSeldomShowAnIncident(t *testing.T) {
	const trials = 200
	seen := map[ID]int{}
	for seed := range uint64(trials) {
		days := history(seed, stretch{from: april(4), days: 4, model: opus46, client: "2.1.92"}, stretch{from: april(8), days: 16, model: opus46, client: "2.1.100"})
		for d := range days { // ordinary days differ by more than 10%
			counts := &days[d].Cells[0].Counts
			for _, c := range []record.Counter{record.ThinkingReplies, record.CallingChars, record.FinalChars} {
				counts[c] = counts[c] * int64(50+rand.New(rand.NewPCG(seed, uint64(d)<<8|uint64(c))).IntN(100)) / 100
			}
		}
		for _, e := range exposures(days, 0) {
			if e.Outcome == Seen {
				seen[e.ID]++
			}
		}
	}
	for id, n := range seen {
		if n > trials/20 {
			t.Errorf("%s was seen in %d of %d", id, n, trials)
		}
	}
}

func TestTheTableIsWellFormed(t *testing.T) {
	data, err := hujson.Standardize([]byte(table))
	if err != nil {
		t.Fatal(err)
	}
	strict := json.NewDecoder(bytes.NewReader(data))
	strict.DisallowUnknownFields()
	var all []Incident
	err = strict.Decode(&all)
	if err != nil {
		t.Fatal(err)
	}
	for i, in := range all {
		name := "incident." + string(in.ID) + ".name"
		unknownRoute := func(s *Scope) bool { return s != nil && s.Route != "" && routes[s.Route] == 0 }
		for fault, found := range map[string]bool{
			"lacks a source or a scope":      len(in.Sources) == 0 || in.Scope == nil,
			"lacks its words":                catalog.New(name).String() == name,
			"has an unknown certainty":       !slices.Contains([]Certainty{Confirmed, Partly, Reported}, in.Certainty),
			"has an unknown route":           unknownRoute(in.Scope) || unknownRoute(in.Possible),
			"has an unknown trace":           slices.ContainsFunc(in.Traces, func(t Trace) bool { return marks[t].Num == nil }),
			"has a state among other traces": len(in.Traces) > 1 && slices.ContainsFunc(in.Traces, func(t Trace) bool { return marks[t].state }),
			"has two last days":              in.Scope != nil && in.Scope.Until != 0 && in.Scope.Until != in.Until,
			"is out of order, or there twice": slices.ContainsFunc(all[:i], func(o Incident) bool {
				return o.ID == in.ID || cmp.Or(o.From, o.Until) > cmp.Or(in.From, in.Until)
			}),
		} {
			if found {
				t.Errorf("%s %s", in.ID, fault)
			}
		}
	}
}
