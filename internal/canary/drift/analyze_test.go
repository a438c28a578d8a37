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
	newModel := func(h *habit) { h.Model, h.slope = "claude-opus-4-6", 1 }
	newClient := func(h *habit) { h.Client = "2.1.51" }
	elsewhere := func(h *habit) { h.Project = "/src/docs" }
	both := func(stories ...story) story {
		return func(day int, h *habit) {
			for _, s := range stories {
				s(day, h)
			}
		}
	}
	once := func(on int, counter record.Counter) story {
		return func(day int, h *habit) {
			if day == on {
				h.more = map[record.Counter]int64{counter: 1}
			}
		}
	}
	lowerEffort := both(from(0, func(h *habit) { h.Effort = "high" }), from(20, incident, func(h *habit) { h.Effort = "low" }))
	bothWorse := func(rest string) []string {
		return []string{"read_share worse " + rest, "thinking_length worse " + rest}
	}

	tests := []struct {
		name     string
		stories  []story
		verdict  Verdict
		unmet    []Criterion
		findings []string // of the two leading metrics
		advice   Advice   // the first
	}{{
		name: "nothing changes", stories: []story{steady}, verdict: Holding, advice: Advice{Kind: NameDate},
	}, {
		name: "nothing changes, and nothing thinks", stories: []story{from(0, func(h *habit) { h.blocks = 0 })},
		verdict: Holding, advice: Advice{Kind: NameDate},
	}, {
		name: "one terrible day", verdict: Holding, advice: Advice{Kind: NameDate},
		stories: []story{func(day int, h *habit) {
			if day == 38 {
				h.reads, h.thinking, h.more = 1, 20, map[record.Counter]int64{record.Interrupts: 30}
			}
		}},
	}, {
		name: "thinking goes hidden", stories: []story{from(20, hide)}, verdict: Holding, advice: Advice{Kind: NameDate},
	}, {
		name: "a new model has shorter signatures", stories: []story{both(from(0, hide), from(20, newModel))},
		verdict: Holding, advice: Advice{Kind: NameDate},
	}, {
		name: "more searching dilutes the read share", stories: []story{from(20, func(h *habit) { h.others *= 4 })},
		verdict: Holding, advice: Advice{Kind: NameDate},
	}, {
		name: "an improvement", verdict: Holding, advice: Advice{Kind: NameDate},
		stories:  []story{from(20, func(h *habit) { h.reads, h.thinking = h.reads*3, h.thinking*7 })},
		findings: []string{"read_share better 20 model-side unseen", "thinking_length better 20 model-side unseen"},
	}, {
		name: "the incident", stories: []story{from(20, incident)}, verdict: Confirmed,
		findings: bothWorse("20 model-side unseen"),
	}, {
		name: "the incident, as thinking goes hidden", stories: []story{from(20, incident, hide)}, verdict: Confirmed,
		findings: bothWorse("20 model-side unseen"),
	}, {
		name: "the incident, with a client", stories: []story{from(20, incident, newClient)}, verdict: Confirmed,
		findings: bothWorse("20 model-side client"), advice: Advice{Kind: PinClient, Value: "2.1.50"},
	}, {
		name: "the incident, with a model", stories: []story{from(20, incident, newModel)}, verdict: Confirmed,
		findings: bothWorse("20 model-side model"), advice: Advice{Kind: PinModel, Value: "claude-opus-4-5"},
	}, {
		name: "the incident, with a model whose thinking is hidden", stories: []story{from(20, incident, newModel, hide)},
		verdict: Suspected, unmet: []Criterion{TwoSignals},
		findings: []string{"read_share worse 20 model-side model"}, advice: Advice{Kind: PinModel, Value: "claude-opus-4-5"},
	}, {
		name:    "the user picks a smaller model",
		stories: []story{both(from(20, incident, func(h *habit) { h.Model = "claude-haiku-4-5" }), once(20, record.ModelChoices))},
		verdict: Suspected, unmet: []Criterion{NotOwnSetting},
		findings: bothWorse("20 user-side model"), advice: Advice{Kind: PinModel, Value: "claude-opus-4-5"},
	}, {
		name: "another model is served", verdict: Confirmed,
		stories: []story{from(20, incident, newModel, func(h *habit) {
			h.more = map[record.Counter]int64{record.SubstitutedReplies: 90}
		})},
		findings: bothWorse("20 model-side served-model"), advice: Advice{Kind: PinModel, Value: "claude-opus-4-5"},
	}, {
		name: "the user lowers the effort", stories: []story{both(lowerEffort, from(20, newClient), once(20, record.EffortChoices))},
		verdict: Suspected, unmet: []Criterion{NotOwnSetting},
		findings: bothWorse("20 user-side effort"), advice: Advice{Kind: RestoreEffort, Value: "high"},
	}, {
		name: "the effort falls with a new client", stories: []story{both(lowerEffort, from(20, newClient))},
		verdict: Suspected, unmet: []Criterion{NotOwnSetting},
		findings: bothWorse("20 ambiguous effort"), advice: Advice{Kind: RestoreEffort, Value: "high"},
	}, {
		name: "the incident, with a client that logs the effort", verdict: Confirmed,
		stories:  []story{from(20, incident, newClient, func(h *habit) { h.Effort = "high" })},
		findings: bothWorse("20 model-side client"), advice: Advice{Kind: PinClient, Value: "2.1.50"},
	}, {
		name: "the work moves to another project", stories: []story{from(20, incident, elsewhere)},
		verdict: Suspected, unmet: []Criterion{WithinProjects},
		findings: bothWorse("20 ambiguous mix"), advice: Advice{Kind: RevisitWork, Project: "/src/app", Days: 6},
	}, {
		name: "more of the work is in a project that was always so",
		stories: []story{
			steady, from(0, incident, elsewhere), from(20, incident, elsewhere), from(20, incident, elsewhere),
			from(20, incident, elsewhere), from(20, incident, elsewhere), from(20, incident, elsewhere),
		},
		verdict: Suspected, unmet: []Criterion{WithinProjects},
		findings: bothWorse("20 user-side mix"), advice: Advice{Kind: CheckProject, Project: "/src/docs"},
	}, {
		name: "one project of two changes", stories: []story{from(20, incident), from(20, incident), from(0, elsewhere)},
		verdict: Suspected, unmet: []Criterion{WithinProjects},
		findings: bothWorse("20 user-side project"), advice: Advice{Kind: CheckProject, Project: "/src/app"},
	}, {
		name: "only thinking falls", stories: []story{from(20, cutThinking)}, verdict: Suspected, unmet: []Criterion{TwoSignals},
		findings: []string{"thinking_length worse 20 model-side unseen"}, advice: Advice{Kind: RaiseEffort},
	}, {
		name:    "only thinking falls, and signatures are stand-ins",
		stories: []story{both(from(0, func(h *habit) { h.signature = 400 }), from(20, cutThinking))},
		verdict: Suspected, unmet: []Criterion{TwoSignals},
		findings: []string{"thinking_length worse 20 model-side unseen"}, advice: Advice{Kind: RaiseEffort},
	}, {
		name: "less thinking, and more calls fail", verdict: Confirmed, findings: []string{"thinking_length worse 20 model-side unseen"},
		stories: []story{both(from(20, cutThinking), func(day int, h *habit) {
			h.more = map[record.Counter]int64{record.ToolErrors: int64(2 + day%3 + day/20*6)}
		})},
	}, {
		name: "a few reads go missing as they move to the shell", verdict: Suspected, unmet: []Criterion{TwoSignals, NotLogging},
		stories:  []story{from(20, newClient, func(h *habit) { h.reads, h.more = 40, map[record.Counter]int64{record.ShellReads: 35} })},
		findings: []string{"read_share worse 20 ambiguous logging"}, advice: Advice{Kind: PinClient, Value: "2.1.50"},
	}, {
		name: "the incident, as reads move to the shell", verdict: Confirmed, findings: bothWorse("20 model-side unseen"),
		stories: []story{from(20, incident, func(h *habit) { h.more = map[record.Counter]int64{record.ShellReads: 20} })},
	}, {
		name: "a dip of four days", verdict: Confirmed, findings: bothWorse("20-24 model-side unseen"),
		stories: []story{func(day int, h *habit) {
			if 20 <= day && day < 24 {
				incident(h)
			}
		}},
	}, {
		name: "an improvement, and later a regression", verdict: Suspected, unmet: []Criterion{TwoSignals},
		stories:  []story{both(from(10, func(h *habit) { h.thinking *= 3 }), from(28, func(h *habit) { h.thinking /= 9 }))},
		findings: []string{"thinking_length better 10 model-side unseen", "thinking_length worse 28 model-side unseen"},
		advice:   Advice{Kind: RaiseEffort},
	}}
	for _, tt := range tests {
		for _, noise := range []float64{0, 0.1} {
			t.Run(fmt.Sprint(tt.name, ", noise ", noise), func(t *testing.T) {
				r := Analyze(tell(40, noise, 1, tt.stories...), Options{})
				if diff := cmp.Diff(tt.unmet, r.Unmet); r.Verdict != tt.verdict || diff != "" {
					t.Errorf("verdict %s lacking %v, want %s lacking %v", r.Verdict, r.Unmet, tt.verdict, tt.unmet)
				}
				var findings []string
				for _, f := range r.Findings {
					if f.Metric == metric.ReadShare || f.Metric == metric.ThinkingLength {
						findings = append(findings, brief(f))
					}
				}
				slices.Sort(findings)
				if diff := cmp.Diff(tt.findings, findings); diff != "" {
					t.Errorf("findings (-want +got):\n%s", diff)
				}
				if diff := cmp.Diff(tt.advice, r.Advice[0], cmpopts.IgnoreFields(Advice{}, "Date", "Metric")); tt.advice.Kind != "" && diff != "" {
					t.Errorf("advice (-want +got):\n%s", diff)
				}
				checkCoherent(t, &r)
			})
		}
	}
}

func TestIncidentFigures(t *testing.T) {
	r := Analyze(tell(40, 0, 1, from(20, incident)), Options{})
	want := Split{From: firstDate, Date: firstDate + 20, Rule: Inflection, Tested: true, Shift: -2, DaysBefore: 20, DaysAfter: 20}
	near := cmpopts.EquateApprox(0.01, 0)
	if diff := cmp.Diff(want, r.Split, near); diff != "" {
		t.Errorf("split (-want +got):\n%s", diff)
	}
	for id, want := range map[metric.ID][]float64{
		metric.ReadEdit:       {6.6, 2.2, 4.4, 1.0 / 3},
		metric.ThinkingLength: {2000, 600, 1300, 0.3},
	} {
		row := rowOf(&r, id)
		if diff := cmp.Diff(want, []float64{*row.Before, *row.After, *row.Overall, row.Adjusted.Factor}, near); diff != "" || row.Band != Red {
			t.Errorf("%s is %s; before, after, overall and change (-want +got):\n%s", id, row.Band, diff)
		}
	}
}

// These cost money or patience, but are no measure of quality.
func TestFindingsBesideHolding(t *testing.T) {
	tests := map[string]func(day int) map[record.Counter]int64{
		"cache_miss worse 20 model-side unseen": func(day int) map[record.Counter]int64 {
			return map[record.Counter]int64{record.CacheExpectedTokens: 1e7, record.CacheMissedTokens: 1e5 + int64(day/20)*9e5}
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
			return map[record.Counter]int64{record.TimedSeconds: 1000, record.TimedTokens: int64(60e3 + day%5*2e3 - day/20*20e3)}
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
	if n := flagged(func(h *habit) { h.others *= 2 }); n > trials/20 {
		t.Errorf("more calls alone were flagged in %d of %d", n, trials)
	}
	if n := flagged(func(h *habit) { h.others, h.reads = 2*h.others, h.reads/2 }); n < trials*4/5 {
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
		{"no events, then three", count(record.Interrupts, 22, 30, 38), metric.InterruptRate, Yellow, false},
		{"thinking is hidden on the last days", from(37, func(h *habit) { h.hidden = true }), metric.ThinkingRedaction, Yellow, false},
	}
	for _, tt := range tests {
		r := Analyze(tell(40, 0, 1, tt.story), Options{Split: firstDate + 20})
		if row := rowOf(&r, tt.id); row.Band != tt.band || row.Diluted != tt.diluted {
			t.Errorf("%s: %s, diluted %t; want %s, %t", tt.name, row.Band, row.Diluted, tt.band, tt.diluted)
		}
	}
}

func TestAChangeIsNotTakenForNoise(t *testing.T) {
	calm, changed := Analyze(tell(40, 0.15, 1, steady), Options{}), Analyze(tell(40, 0.15, 1, from(28, incident)), Options{})
	for _, id := range []metric.ID{metric.ReadEdit, metric.ReadShare, metric.ThinkingLength} {
		if got, want := rowOf(&changed, id).Sensitivity.Detectable, rowOf(&calm, id).Sensitivity.Detectable; got < 0.85*want {
			t.Errorf("%s shows a factor of %.2f, and %.2f without the change", id, got, want)
		}
	}
}

func TestShortfall(t *testing.T) {
	chat := from(0, func(h *habit) { h.reads, h.edits, h.others, h.blocks = 0, 0, 0, 0 })
	tests := []struct {
		name string
		days []metric.Day
		opts Options
		want Shortfall
	}{
		{"no days", nil, Options{}, Shortfall{Reason: NoDays, MoreDays: 8}},
		{"one day", tell(1, 0, 1, steady), Options{}, Shortfall{Reason: TooFewDays, ActiveDays: 1, MoreDays: 15}},
		{
			"only older logs exist", nil, Options{From: firstDate + 30, Until: firstDate + 36, Earlier: tell(9, 0, 1, steady)},
			Shortfall{Reason: NoDays, MoreDays: 8, Window: 37},
		},
		{
			"a date long before the change", tell(60, 0.1, 1, from(52, incident)), Options{Split: firstDate + 10},
			Shortfall{Reason: OtherDate, ActiveDays: 60, Date: firstDate + 52},
		},
		{"no tools and no thinking", tell(40, 0, 1, chat), Options{}, Shortfall{Reason: TooFewDays, ActiveDays: 40, MoreDays: 8}},
		{"a date before the logs", tell(40, 0, 1, steady), Options{Split: firstDate - 5}, Shortfall{Reason: SplitAtEdge, ActiveDays: 40}},
		{"yesterday", tell(40, 0, 1, steady), Options{Split: firstDate + 38}, Shortfall{Reason: SplitAtEdge, ActiveDays: 40, MoreDays: 1}},
		{"a date after the logs", tell(40, 0, 1, steady), Options{Split: firstDate + 50}, Shortfall{Reason: SplitAtEdge, ActiveDays: 40, MoreDays: 3}},
	}
	for _, tt := range tests {
		r := Analyze(tt.days, tt.opts)
		if diff := cmp.Diff(&tt.want, r.Shortfall); diff != "" {
			t.Errorf("%s (-want +got):\n%s", tt.name, diff)
		}
		checkCoherent(t, &r)
	}
	if s := Analyze(tell(12, 0.8, 1, steady), Options{}).Shortfall; s == nil || s.Reason != TooNoisy || s.MoreDays < 12 {
		t.Errorf("twelve noisy days fall short by %+v, want too noisy and at least as many days again", s)
	}
}

// The smallest detectable change is a promise: four times in five.
func TestDetectableIsDetected(t *testing.T) {
	const trials = 100
	for _, opts := range []Options{{}, {Split: firstDate + 20}} {
		flagged := 0
		for seed := range uint64(trials) {
			before := Analyze(tell(40, 0.35, seed, steady), opts)
			cut := rowOf(&before, metric.ThinkingLength).Sensitivity.Detectable
			if Analyze(tell(40, 0.35, seed, from(20, func(h *habit) { h.thinking *= cut })), opts).Verdict.Alarm() {
				flagged++
			}
		}
		if flagged < trials*72/100 || flagged > trials*95/100 {
			t.Errorf("with %+v, %d of %d were flagged, want about 80%%", opts, flagged, trials)
		}
	}
}

func TestUnlikeProjectsDoNotHideAChange(t *testing.T) {
	r := Analyze(tell(40, 0.1, 1, func(day int, h *habit) {
		if day%2 == 0 {
			h.Project, h.thinking = "/src/docs", h.thinking/10
		}
		from(20, func(h *habit) { h.thinking *= 0.6 })(day, h)
	}), Options{})
	if len(r.Findings) != 1 || brief(r.Findings[0]) != "thinking_length worse 20 model-side unseen" {
		t.Errorf("%s with %+v", r.Verdict, r.Findings)
	}
}

func TestGivenDateSeesMore(t *testing.T) {
	days := tell(40, 0.3, 1, steady)
	searched, given := Analyze(days, Options{}), Analyze(days, Options{Split: firstDate + 20})
	if given.Split.Rule != Given || given.Sensitivity.Detectable <= searched.Sensitivity.Detectable {
		t.Errorf("rule %s detects %v, and the search %v", given.Split.Rule, given.Sensitivity, searched.Sensitivity)
	}
}

func TestIdenticalDaysSplitAtTheMedian(t *testing.T) {
	want := Split{From: firstDate, Date: firstDate + 15, Rule: Median, DaysBefore: 15, DaysAfter: 15}
	if diff := cmp.Diff(want, Analyze(tell(30, 0, 1, steady), Options{}).Split, cmpopts.EquateApprox(0, 1e-6)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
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
		if diff := cmp.Diff(r, Analyze(days, opts)); diff != "" {
			t.Fatalf("a second run differs:\n%s", diff)
		}
		if err := r.Evidence.Validate(); err != nil {
			t.Fatalf("the evidence is refused: %v", err)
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
	red := slices.ContainsFunc(r.Metrics, func(m MetricResult) bool { return m.Band == Red })
	if alarm := r.Verdict.Alarm(); decisive != alarm || red != alarm || r.P <= SuspectLevel && !alarm || r.P > keepLevel && alarm {
		t.Errorf("%s at p = %g, with a decisive finding: %t, and a red band: %t", r.Verdict, r.P, decisive, red)
	}
	if (r.Shortfall != nil) != (r.Verdict == Inconclusive) || r.Verdict == Holding && r.Sensitivity == nil {
		t.Errorf("%s with shortfall %v and sensitivity %v", r.Verdict, r.Shortfall, r.Sensitivity)
	}
	for _, b := range r.Bounds {
		if r.Verdict == Holding && (b.Outcome == Uncertain || b.Outcome == LooksWorse || b.Outcome == Held && b.RuledOut < 1/HoldingFactor) {
			t.Errorf("HOLDING with %+v", b)
		}
	}
	for _, f := range r.Findings {
		if b := f.Breakdown; math.Abs(b.Mix+b.Model+b.Effort+b.Client+b.Remainder-1) > 1e-9 {
			t.Errorf("the parts of %s do not add up: %+v", brief(f), b)
		}
		first := slices.IndexFunc(r.Findings, func(o Finding) bool { return o.Metric == f.Metric })
		if row, f := rowOf(r, f.Metric), r.Findings[first]; *row.Before != f.Before || *row.After != f.After {
			t.Errorf("%s goes from %v to %v, and its row from %v to %v", brief(f), f.Before, f.After, *row.Before, *row.After)
		}
		if ratio := f.After / f.Before; ratio > 1/maxFactor && ratio < maxFactor && math.Abs(ratio/f.Change.Factor-1) > 1e-9 {
			t.Errorf("%s goes from %v to %v, by a factor of %v", brief(f), f.Before, f.After, f.Change.Factor)
		}
		if (f.Resolve != nil) != (f.Class == Ambiguous) {
			t.Errorf("%s is resolved by %v", brief(f), f.Resolve)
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
