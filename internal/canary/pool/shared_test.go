package pool

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/goccy/go-json"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

const (
	firstDate metric.Date = 20458
	project               = "/src/app"
)

// A habit is how a made-up person's day goes.
type habit struct {
	record.Context
	reads, others, thinking float64
}

// A story says how each day departs from the usual.
type story func(day int, h *habit)

// from returns the story of some changes that begin on a day.
func from(first int, changes ...func(*habit)) story {
	return func(day int, h *habit) {
		for _, change := range changes {
			if day >= first {
				change(h)
			}
		}
	}
}

func incident(h *habit) {
	h.reads /= 3
	h.thinking *= 0.3
}

// tell returns 50 days on which reads and thinking vary by about a quarter.
func tell(seed uint64, s story) []metric.Day {
	const edits, turns, blocks = 10, 10, 40
	rng := rand.New(rand.NewPCG(seed, 0))
	days := make([]metric.Day, 50)
	for d := range days {
		h := habit{record.Context{Project: project, Model: "claude-opus-4-5", Client: "2.1.50"}, 66, 60, 2000}
		s(d, &h)
		reads := int64(math.Round(h.reads * math.Exp(0.25*rng.NormFloat64())))
		length := h.thinking * math.Exp(0.25*rng.NormFloat64())
		calls := reads + edits + int64(h.others)
		days[d] = metric.Day{Date: firstDate + metric.Date(d), Cells: []metric.Cell{{Context: h.Context, Counts: metric.Counts{
			record.Reads: reads, record.Edits: edits, record.ToolCalls: calls, record.Turns: turns, record.Replies: calls + turns,
			record.ThinkingReplies: blocks, record.ThinkingBlocks: blocks, record.VisibleBlocks: blocks,
			record.VisibleChars: blocks * int64(length), record.VisibleLogs: blocks * int64(record.LogScale*math.Log(length)),
			record.SignedBlocks: blocks, record.SignatureChars: blocks * int64(2*length), record.SignatureLogs: blocks * int64(record.LogScale*math.Log(2*length)),
		}}}}
	}
	return days
}

// five returns the evidence of five people, as it comes back from their reports.
func five(t *testing.T, storyOf func(person int) story) (people []drift.Evidence, alarms int) {
	t.Helper()
	people = make([]drift.Evidence, 5)
	for i := range people {
		r := drift.Analyze(tell(uint64(i), storyOf(i)), drift.Options{})
		if r.Verdict.Alarm() {
			alarms++
		}
		saved, err := json.Marshal(r.Evidence)
		if err == nil {
			err = json.Unmarshal(saved, &people[i])
		}
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(string(saved), project) {
			t.Fatal("the evidence names a project")
		}
	}
	return people, alarms
}

func TestFindsWhatFewSeeAlone(t *testing.T) {
	slightly := func(h *habit) { h.thinking *= 0.75 }
	tests := map[trigger]func(person int) story{
		{Kind: sameDate, Date: firstDate + 25}: func(int) story { return from(25, slightly) },
		{Kind: sameClient, Date: firstDate + 25, From: "2.1.50", To: "2.1.100"}: func(person int) story {
			return from(11+7*person, slightly, func(h *habit) { h.Client = "2.1.100" })
		},
		{Kind: sameModel, Date: firstDate + 25, From: "claude-opus-4-5", To: "claude-opus-4-6"}: func(person int) story {
			return from(11+7*person, func(h *habit) { h.reads *= 0.6 }, func(h *habit) { h.Model = "claude-opus-4-6" })
		},
	}
	for want, storyOf := range tests {
		people, alarms := five(t, storyOf)
		r := Analyze(people)
		if alarms > 2 || r.Verdict != drift.Suspected {
			t.Fatalf("%s: %d alarms alone, and %s together (p = %g)", want.Kind, alarms, r.Verdict, r.p)
		}
		f := r.findings[0]
		got := f.causes[0]
		if math.Abs(float64(got.Date-want.Date)) <= 2 {
			got.Date = want.Date
		}
		if got != want || !drift.IsCore(f.ID) || f.Estimate().Low > 0.75 || f.Estimate().High < 0.75 || len(f.parts) != 5 {
			t.Errorf("found %+v, want %+v", f, want)
		}
	}
}

// The fall comes early, far from the date that is known best.
func TestALargeFallThatRaisesNoAlarmIsNotHolding(t *testing.T) {
	people, _ := five(t, func(int) story { return from(6, func(h *habit) { h.others *= 4 }) })
	got := Analyze(people).Verdict
	if got != drift.Inconclusive {
		t.Errorf("the verdict is %s", got)
	}
}

func TestVerdicts(t *testing.T) {
	for struck, want := range map[int]drift.Verdict{0: drift.Holding, 1: drift.Holding, 5: drift.Confirmed} {
		people, _ := five(t, func(person int) story {
			if person < struck {
				return from(25, incident)
			}
			return from(0)
		})
		r := Analyze(people)
		if r.Verdict != want {
			t.Errorf("the incident in %d of 5: %s, want %s", struck, r.Verdict, want)
		}
		r = Analyze(people[:MinPeople-1])
		if r.Verdict != drift.Inconclusive {
			t.Errorf("too few people: %s", r.Verdict)
		}
	}
}

func TestIgnoresAClientThatMakesMoreCalls(t *testing.T) {
	people, _ := five(t, func(person int) story {
		return from(11+7*person, func(h *habit) { h.Client, h.others = "2.1.100", 2*h.others })
	})
	r := Analyze(people)
	if r.Verdict.Alarm() {
		t.Errorf("%s with %+v", r.Verdict, r.findings)
	}
}

func TestDatesAChangeOfAnySize(t *testing.T) {
	for _, left := range []float64{0.6, 0.3, 0.1, 0.01} {
		people, _ := five(t, func(int) story { return from(25, func(h *habit) { h.thinking *= left }) })
		f := Analyze(people).findings[0]
		if f.causes[0].Date != firstDate+25 || math.Abs(math.Log(f.Estimate().Factor/left)) > 0.15 {
			t.Errorf("a factor of %v on %s is found as %v on %s", left, firstDate+25, f.Estimate().Factor, f.causes[0].Date)
		}
	}
}

func TestIdenticalPeopleGiveFiniteFigures(t *testing.T) {
	people, _ := five(t, func(int) story { return from(25, incident) })
	r := Analyze([]drift.Evidence{people[0], people[0], people[0], people[0]})
	figures := []float64{r.p, r.detectable}
	for _, f := range r.findings {
		figures = append(figures, f.Log, f.SE, f.chance())
	}
	// JSON has no NaN or infinity.
	_, err := json.Marshal(figures)
	if err != nil {
		t.Error(err)
	}
}

func TestBeyondChance(t *testing.T) {
	// The least counts with a binomial tail under 1%, at a rate of 5%.
	for people, least := range map[int]int{1: 2, 2: 2, 5: 3, 20: 5, 100: 12, 1000: 68} {
		if beyondChance(least-1, people) || least <= people && !beyondChance(least, people) {
			t.Errorf("of %d people, %d is not the least that is beyond chance", people, least)
		}
	}
	if beyondChance(1000, 20_000) {
		t.Error("exactly 1 in 20 of a large group is beyond chance")
	}
}
