package drift

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

func TestStories(t *testing.T) {
	hide := func(h *habit) { h.hidden = true }
	cutThinking := func(h *habit) { h.thinking *= 0.3 }
	newModel := func(h *habit) { h.Model, h.slope = "claude-opus-9", 1 } // in no table
	newClient := func(h *habit) { h.Client = "2.1.51" }
	elsewhere := func(h *habit) { h.Project = "/src/docs" }
	once := func(on int, counter record.Counter) story {
		return func(day int, h *habit) {
			if day == on {
				h.more = map[record.Counter]int64{counter: 1}
			}
		}
	}
	lowerEffort := all(from(0, func(h *habit) { h.Effort = "high" }), from(20, publicIncident, func(h *habit) { h.Effort = "low" }))
	bothWorse := func(rest string) []string {
		return []string{"read_edit worse " + rest, "thinking_length worse " + rest}
	}

	tests := []struct {
		name     string
		stories  []story
		verdict  Verdict
		reason   Reason
		findings []string // of the two leading metrics
	}{{
		name: "nothing changes", stories: []story{steady}, verdict: Holding,
	}, {
		name: "nothing changes, and nothing thinks", stories: []story{from(0, func(h *habit) { h.blocks = 0 })},
		verdict: Holding,
	}, {
		name: "one terrible day", verdict: Inconclusive, reason: TooNoisy,
		stories: []story{func(day int, h *habit) {
			if day == 38 {
				h.reads, h.thinking, h.more = 1, 20, map[record.Counter]int64{record.Interrupts: 30}
			}
		}},
	}, {
		name: "thinking goes hidden", stories: []story{from(20, hide)}, verdict: Holding,
	}, {
		name: "a new model has shorter signatures", stories: []story{all(from(0, hide), from(20, newModel))},
		verdict: Holding,
	}, {
		name: "more searching dilutes the read share", stories: []story{from(20, func(h *habit) { h.others *= 4 })},
		verdict: Holding,
	}, {
		name: "an improvement", verdict: Holding,
		stories:  []story{from(20, func(h *habit) { h.reads, h.thinking = h.reads*3, h.thinking*7 })},
		findings: []string{"read_edit better 20 model-side unseen", "thinking_length better 20 model-side unseen"},
	}, {
		name: "the incident", stories: []story{from(20, publicIncident)}, verdict: Confirmed,
		findings: bothWorse("20 model-side unseen"),
	}, {
		name: "the incident, as thinking goes hidden", stories: []story{from(20, publicIncident, hide)}, verdict: Confirmed,
		findings: bothWorse("20 model-side unseen"),
	}, {
		name: "the incident, with a client", stories: []story{from(20, publicIncident, newClient)}, verdict: Confirmed,
		findings: bothWorse("20 model-side client"),
	}, {
		name: "the incident, with a model", stories: []story{from(20, publicIncident, newModel)}, verdict: Suspected, reason: OneSignal,
		findings: []string{"read_edit worse 20 model-side model"},
	}, {
		name: "the incident, with a model whose thinking is hidden", stories: []story{from(20, publicIncident, newModel, hide)},
		verdict: Suspected, reason: OneSignal,
		findings: []string{"read_edit worse 20 model-side model"},
	}, {
		name:    "the user picks a smaller model",
		stories: []story{all(from(20, publicIncident, func(h *habit) { h.Model = "claude-haiku-4-5" }), once(20, record.ModelChoices))},
		verdict: Suspected, reason: OneSignal,
		findings: []string{"read_edit worse 20 user-side model"},
	}, {
		name: "another model is served", verdict: Suspected, reason: OneSignal,
		stories: []story{from(20, publicIncident, newModel, func(h *habit) {
			h.more = map[record.Counter]int64{record.SubstitutedReplies: 90}
		})},
		findings: []string{"read_edit worse 20 model-side served-model"},
	}, {
		name: "the user lowers the effort", stories: []story{all(lowerEffort, from(20, newClient), once(20, record.EffortChoices))},
		verdict: Suspected, reason: OtherCause,
		findings: bothWorse("20 user-side effort"),
	}, {
		name: "the effort falls with a new client", stories: []story{all(lowerEffort, from(20, newClient))},
		verdict: Suspected, reason: OtherCause,
		findings: bothWorse("20 ambiguous effort"),
	}, {
		name: "the incident, with a client that logs the effort", verdict: Confirmed,
		stories:  []story{from(20, publicIncident, newClient, func(h *habit) { h.Effort = "high" })},
		findings: bothWorse("20 model-side client"),
	}, {
		name: "the work moves to another project", stories: []story{from(20, publicIncident, elsewhere)},
		verdict: Suspected, reason: OtherCause,
		findings: bothWorse("20 ambiguous mix"),
	}, {
		name: "more of the work is in a project that was always so",
		stories: []story{
			steady, from(0, publicIncident, elsewhere), from(20, publicIncident, elsewhere), from(20, publicIncident, elsewhere),
			from(20, publicIncident, elsewhere), from(20, publicIncident, elsewhere), from(20, publicIncident, elsewhere),
		},
		verdict: Suspected, reason: OtherCause,
		findings: bothWorse("20 user-side mix"),
	}, {
		name: "one project of two changes", stories: []story{from(20, publicIncident), from(20, publicIncident), from(0, elsewhere)},
		verdict: Suspected, reason: OtherCause,
		findings: bothWorse("20 user-side project"),
	}, {
		name: "only thinking falls", stories: []story{from(20, cutThinking)}, verdict: Suspected, reason: OneSignal,
		findings: []string{"thinking_length worse 20 model-side unseen"},
	}, {
		name:    "only thinking falls, and signatures are stand-ins",
		stories: []story{all(from(0, func(h *habit) { h.signature = 400 }), from(20, cutThinking))},
		verdict: Suspected, reason: OneSignal,
		findings: []string{"thinking_length worse 20 model-side unseen"},
	}, {
		name: "less thinking, and more calls fail", verdict: Confirmed, findings: []string{"thinking_length worse 20 model-side unseen"},
		stories: []story{all(from(20, cutThinking), func(day int, h *habit) {
			h.more = map[record.Counter]int64{record.ToolErrors: int64(2 + day%3 + day/20*6)}
		})},
	}, {
		name: "a few reads go missing as they move to the shell", verdict: Suspected, reason: OneSignal,
		stories:  []story{from(20, newClient, func(h *habit) { h.reads, h.more = 36, map[record.Counter]int64{record.ShellReads: 35} })},
		findings: []string{"read_edit worse 20 ambiguous logging"},
	}, {
		name: "the incident, as reads move to the shell", verdict: Confirmed, findings: bothWorse("20 model-side unseen"),
		stories: []story{from(20, publicIncident, func(h *habit) { h.more = map[record.Counter]int64{record.ShellReads: 20} })},
	}, {
		name: "a dip of four days", verdict: Confirmed, findings: bothWorse("20-24 model-side unseen"),
		stories: []story{func(day int, h *habit) {
			if 20 <= day && day < 24 {
				publicIncident(h)
			}
		}},
	}, {
		name: "an improvement, and later a regression", verdict: Suspected, reason: OneSignal,
		stories:  []story{all(from(10, func(h *habit) { h.thinking *= 3 }), from(28, func(h *habit) { h.thinking /= 9 }))},
		findings: []string{"thinking_length better 10-28 model-side unseen", "thinking_length worse 28 model-side unseen"},
	}}
	for _, tt := range tests {
		for _, noise := range []float64{0, 0.1} {
			t.Run(fmt.Sprint(tt.name, ", noise ", noise), func(t *testing.T) {
				r := Analyze(tell(40, noise, 1, tt.stories...), Options{})
				if r.Verdict != tt.verdict || r.Reason != tt.reason {
					t.Errorf("%s (%s), want %s (%s)", r.Verdict, r.Reason, tt.verdict, tt.reason)
				}
				var findings []string
				for _, f := range r.Findings {
					if f.Metric == metric.ReadEdit || f.Metric == metric.ThinkingLength {
						findings = append(findings, brief(f))
					}
				}
				slices.Sort(findings)
				diff := cmp.Diff(tt.findings, findings)
				if diff != "" {
					t.Errorf("findings (-want +got):\n%s", diff)
				}
				checkCoherent(t, &r)
			})
		}
	}
}

func TestIncidentFigures(t *testing.T) {
	r := Analyze(tell(40, 0, 1, from(20, publicIncident)), Options{})
	want := Split{From: firstDate + 5, Date: firstDate + 20, Until: firstDate + 34, Rule: Inflection, Tested: true, DaysBefore: 15, DaysAfter: 15}
	near := cmpopts.EquateApprox(0.01, 0)
	diff := cmp.Diff(want, r.Split, cmpopts.IgnoreUnexported(Split{}))
	if diff != "" {
		t.Errorf("split (-want +got):\n%s", diff)
	}
	for id, want := range map[metric.ID][]float64{
		metric.ReadEdit:       {6.6, 2.2, 4.4, 1.0 / 3},
		metric.ThinkingLength: {2000, 600, 1300, 0.3},
	} {
		row := rowOf(&r, id)
		diff := cmp.Diff(want, []float64{*row.Before, *row.After, *row.Overall, *row.After / *row.Before}, near)
		if diff != "" || row.Band != Red {
			t.Errorf("%s is %s; before, after, overall and change (-want +got):\n%s", id, row.Band, diff)
		}
	}
}

// These cost money or patience, but are no measure of quality.
func TestFindingsBesideHolding(t *testing.T) {
	tests := map[string]func(day int) map[record.Counter]int64{
		"cache_miss worse 20 model-side unseen": func(day int) map[record.Counter]int64 {
			return map[record.Counter]int64{
				record.CacheExpectedTokens: 1e7, record.CacheMissedTokens: 1e5 + int64(day/20)*9e5,
				record.CachedReplies: 100, record.CacheRebuilds: 1 + int64(day/20)*9,
			}
		},
		"cache_lifetime worse 20-26 model-side unseen": func(day int) map[record.Counter]int64 {
			if 20 <= day && day < 26 {
				return map[record.Counter]int64{record.CacheWrite5mTokens: 1e6}
			}
			return map[record.Counter]int64{record.CacheWrite1hTokens: 1e6}
		},
		"api_failures worse 20 model-side unseen": func(day int) map[record.Counter]int64 {
			return map[record.Counter]int64{record.APIFailures: int64(day%2 + day/20*6)}
		},
		"reply_speed worse 20 model-side unseen": func(day int) map[record.Counter]int64 {
			return map[record.Counter]int64{record.TimedSeconds: 1000, record.TimedTokens: int64(60e3 + day%5*2e3 - day/20*35e3)}
		},
		"text_between_calls worse 20 model-side unseen": func(day int) map[record.Counter]int64 {
			return map[record.Counter]int64{record.CallingReplies: 100, record.CallingChars: int64(9e3 + day%3*1e3 - day/20*6e3)}
		},
		"final_reply_length worse 20 model-side unseen": func(day int) map[record.Counter]int64 {
			return map[record.Counter]int64{record.FinalReplies: 10, record.FinalChars: int64(9e3 + day%3*1e3 - day/20*6e3)}
		},
		"reply_length worse 20-24 model-side unseen": func(day int) map[record.Counter]int64 {
			if day/4 == 5 {
				return map[record.Counter]int64{record.ReplyChars: 10e3}
			}
			return map[record.Counter]int64{record.ReplyChars: 30e3}
		},
	}
	for want, more := range tests {
		r := Analyze(tell(40, 0.1, 1, func(day int, h *habit) { h.more = more(day) }), Options{})
		if len(r.Findings) != 1 || brief(r.Findings[0]) != want || r.Verdict != Holding {
			t.Errorf("%s with %+v, want HOLDING with %s", r.Verdict, r.Findings, want)
		}
		checkCoherent(t, &r)
	}
}

// A client that brings more calls thins out every rate for each call. Chance alone
// must not turn that into a finding, while a real fall among them still is one.
func TestMoreCallsAreNoRegression(t *testing.T) {
	const trials = 60
	flagged := func(change func(*habit)) (n int) {
		for seed := range uint64(trials) {
			rng := rand.New(rand.NewPCG(seed, 1))
			r := Analyze(tell(40, 0.25, seed, func(day int, h *habit) {
				h.edits = int64(30 * math.Exp(0.35*rng.NormFloat64()))
				from(20, change)(day, h)
			}), Options{})
			if r.Verdict.Alarm() {
				n++
			}
		}
		return n
	}
	n := flagged(func(h *habit) { h.others *= 2 })
	if n > trials/20 {
		t.Errorf("more calls alone were flagged in %d of %d", n, trials)
	}
	n = flagged(func(h *habit) { h.others, h.reads = 2*h.others, h.reads/2 })
	if n < trials*4/5 {
		t.Errorf("half the reads among more calls were flagged in %d of %d", n, trials)
	}
}

func TestBands(t *testing.T) {
	count := func(counter record.Counter, days ...int) story {
		return func(day int, h *habit) {
			if slices.Contains(days, day) {
				h.more = map[record.Counter]int64{counter: 1}
			}
		}
	}
	tests := []struct {
		name    string
		story   story
		id      metric.ID
		band    Band
		diluted bool
	}{
		{"more calls", from(20, func(h *habit) { h.others *= 3 }), metric.ReadShare, Yellow, true},
		{"two events, then three", count(record.Interrupts, 3, 12, 22, 30, 38), metric.InterruptRate, Green, false},
		{"thinking becomes hidden", from(28, func(h *habit) { h.hidden = true }), metric.ThinkingRedaction, Yellow, false},
	}
	for _, tt := range tests {
		r := Analyze(tell(40, 0, 1, tt.story), Options{Split: firstDate + 20})
		row := rowOf(&r, tt.id)
		if row.Band != tt.band || (row.Status == StatusDiluted) != tt.diluted {
			t.Errorf("%s: %s, diluted %t; want %s, %t", tt.name, row.Band, (row.Status == StatusDiluted), tt.band, tt.diluted)
		}
	}
}

func TestIdenticalDaysSplitAtTheMedian(t *testing.T) {
	want := Split{From: firstDate, Date: firstDate + 15, Until: firstDate + 29, Rule: Median, DaysBefore: 15, DaysAfter: 15}
	diff := cmp.Diff(want, Analyze(tell(30, 0, 1, steady), Options{}).Split, cmpopts.IgnoreUnexported(Split{}))
	if diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestReasons(t *testing.T) {
	chat := from(0, func(h *habit) { h.reads, h.edits, h.others, h.blocks = 0, 0, 0, 0 })
	type told struct {
		Reason    Reason
		MoreDays  int
		Elsewhere metric.Date
	}
	for _, tt := range []struct {
		name  string
		days  []metric.Day
		split metric.Date
		want  told
	}{
		{"no days", nil, 0, told{Reason: NoDays}},
		{"one day", tell(1, 0, 1, steady), 0, told{Reason: TooFewDays, MoreDays: 7}},
		{"a date long before the change", tell(60, 0.1, 1, from(52, publicIncident)), firstDate + 10, told{Reason: OtherDate, Elsewhere: firstDate + 52}},
		{"no tools and no thinking", tell(40, 0, 1, chat), 0, told{Reason: TooLittle}},
		{"a date before the logs", tell(40, 0, 1, steady), firstDate - 5, told{Reason: SplitAtEdge}},
		{"yesterday", tell(40, 0, 1, steady), firstDate + 38, told{Reason: SplitAtEdge}},
		{"a date after the logs", tell(40, 0, 1, steady), firstDate + 50, told{Reason: SplitAtEdge}},
		{"wild days", tell(8, 0.9, 1, steady), 0, told{Reason: TooNoisy}},
	} {
		r := Analyze(tt.days, Options{Split: tt.split})
		diff := cmp.Diff(tt.want, told{r.Reason, r.MoreDays, r.Elsewhere})
		if diff != "" {
			t.Errorf("%s (-want +got):\n%s", tt.name, diff)
		}
		checkCoherent(t, &r)
	}
}

func TestAGivenDateSeesMore(t *testing.T) {
	days := tell(40, 0, 1, from(20, func(h *habit) { h.blocks = 28 }))
	searched, given := Analyze(days, Options{}), Analyze(days, Options{Split: firstDate + 20})
	if searched.Verdict.Alarm() || !given.Verdict.Alarm() {
		t.Errorf("a fall of 30%% is %s, and with its date %s", searched.Verdict, given.Verdict)
	}
}

// The smallest detectable change is a promise: four times in five.
func TestDetectableIsDetected(t *testing.T) {
	factor := rowOf(new(Analyze(tell(40, 0.25, 1, steady), Options{})), metric.ThinkingLength).Detectable
	found := 0
	for seed := range uint64(20) {
		if Analyze(tell(40, 0.25, seed, from(20, func(h *habit) { h.thinking *= factor })), Options{}).Verdict.Alarm() {
			found++
		}
	}
	if found < 16 {
		t.Errorf("a factor of %.2f was found in %d of 20", factor, found)
	}
}

func TestAnyDaysGiveACoherentResult(t *testing.T) {
	count := rapid.OneOf(rapid.Just[int64](0), rapid.Int64Range(0, 5), rapid.Int64Range(0, 1e3), rapid.Int64Range(0, 1e12))
	name := func(t *rapid.T, names ...string) string { return rapid.SampledFrom(names).Draw(t, "name") }
	rapid.Check(t, func(t *rapid.T) {
		kinds := make([]metric.Cell, rapid.IntRange(1, 4).Draw(t, "kinds"))
		for k := range kinds {
			kinds[k].Context = record.Context{
				Project: name(t, "", "a", "b"), Model: name(t, "", "m-1", "m-2"), Client: name(t, "", "1", "2.1.117"), Effort: name(t, "", "low", "high"),
			}
			for c := range kinds[k].Counts {
				kinds[k].Counts[c] = count.Draw(t, "count")
			}
			for basis := range metric.NumBases {
				m := basis.On(metric.Metric{})
				kinds[k].Counts[basis.Logs()] = m.Of(&kinds[k]).Den * rapid.Int64Range(0, 20*record.LogScale).Draw(t, "log")
			}
		}
		var days []metric.Day
		for range rapid.IntRange(0, 6).Draw(t, "runs") {
			cells := rapid.SliceOfN(rapid.SampledFrom(kinds), 0, 3).Draw(t, "cells")
			for range rapid.IntRange(1, 12).Draw(t, "length") {
				days = append(days, metric.Day{Date: firstDate + metric.Date(2*len(days)), Cells: cells})
			}
		}
		var opts Options
		if rapid.Bool().Draw(t, "given") {
			opts.Split = firstDate + metric.Date(rapid.IntRange(-1, 2*len(days)).Draw(t, "split"))
		}
		start := rapid.IntRange(0, len(days)).Draw(t, "start")
		opts.Earlier, days = days[:start], days[start:]
		r := Analyze(days, opts)
		checkCoherent(t, &r)
		diff := cmp.Diff(r, Analyze(days, opts), cmp.AllowUnexported(Split{}))
		if diff != "" {
			t.Fatalf("a second run differs:\n%s", diff)
		}
	})
}

type failer interface {
	Helper()
	Errorf(format string, args ...any)
}

// checkCoherent checks what must hold of every result.
func checkCoherent(t failer, r *Result) {
	t.Helper()
	checkFinite(t, "result", reflect.ValueOf(*r))
	decisive := slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Decisive })
	red := slices.ContainsFunc(r.Metrics, func(m Row) bool { return m.Band == Red })
	alarm := r.Verdict.Alarm()
	if decisive != alarm || red != alarm || r.P <= SuspectLevel && !alarm || r.P > SuspectLevel && alarm {
		t.Errorf("%s at p = %g, with a decisive finding: %t, and a red band: %t", r.Verdict, r.P, decisive, red)
	}
	if (r.Reason != "") != (r.Verdict == Inconclusive || r.Verdict == Suspected) {
		t.Errorf("%s for the reason %q", r.Verdict, r.Reason)
	}
	for _, b := range r.Bounds {
		if r.Verdict == Holding && b.Outcome != Held && b.Outcome != Sparse && !b.HeldApart {
			t.Errorf("HOLDING with %+v", b)
		}
	}
	for _, f := range r.Findings {
		b := f.Breakdown
		if math.Abs(b.Mix+b.Model+b.Effort+b.Client+b.Remainder-1) > 1e-9 {
			t.Errorf("the parts of %s do not add up: %+v", brief(f), b)
		}
		first := slices.IndexFunc(r.Findings, func(o Finding) bool { return o.Metric == f.Metric })
		row, lead := rowOf(r, f.Metric), r.Findings[first]
		if *row.Before != lead.Before || *row.After != lead.After {
			t.Errorf("%s goes from %v to %v, and its row from %v to %v", brief(lead), lead.Before, lead.After, *row.Before, *row.After)
		}
		ratio := f.After / f.Before
		if f.Before > 0 && ratio > 0 && math.Abs(ratio/f.Change.Factor-1) > 1e-9 {
			t.Errorf("%s goes from %v to %v, by a factor of %v", brief(f), f.Before, f.After, f.Change.Factor)
		}
	}
}

func checkFinite(t failer, path string, v reflect.Value) {
	t.Helper()
	switch v.Kind() {
	case reflect.Float64:
		if math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0) {
			t.Errorf("%s is %v", path, v)
		}
	case reflect.Pointer:
		checkFinite(t, path, v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			checkFinite(t, path, v.Index(i))
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			checkFinite(t, path+"."+field.Name, value)
		}
	default:
	}
}
