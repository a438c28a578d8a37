package drift

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"cc-canary/internal/canary/metric"
)

// team returns the evidence of five people, as it comes back from their reports.
func team(t *testing.T, storyOf func(person int) story) (people []Evidence, alarms int) {
	t.Helper()
	people = make([]Evidence, 5)
	for i := range people {
		r := Analyze(tell(50, 0.25, uint64(i), storyOf(i)), Options{})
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
		if strings.Contains(string(saved), usual().Project) {
			t.Fatal("the evidence names a project")
		}
	}
	return people, alarms
}

func TestPoolFindsWhatFewSeeAlone(t *testing.T) {
	slightly := func(h *habit) { h.thinking *= 0.84 }
	tests := map[Trigger]func(person int) story{
		{Kind: SameDate, Date: firstDate + 25}: func(int) story { return from(25, slightly) },
		{Kind: SameClient, Date: firstDate + 25, From: "2.1.50", Value: "2.1.100"}: func(person int) story {
			return from(11+7*person, slightly, func(h *habit) { h.Client = "2.1.100" })
		},
		{Kind: SameModel, Date: firstDate + 25, From: "claude-opus-4-5", Value: "claude-opus-4-6"}: func(person int) story {
			return from(11+7*person, slightly, func(h *habit) { h.Model = "claude-opus-4-6" })
		},
	}
	for want, storyOf := range tests {
		people, alarms := team(t, storyOf)
		r := Pool(people)
		if alarms > 1 || r.Verdict != Suspected {
			t.Fatalf("%s: %d alarms alone, and %s together (p = %g)", want.Kind, alarms, r.Verdict, r.P)
		}
		f := r.Findings[0]
		got := f.Trigger
		if math.Abs(float64(got.Date-want.Date)) <= 2 {
			got.Date = want.Date
		}
		if got != want || f.Metric != metric.ThinkingLength || f.Change.Low > 0.84 || f.Change.High < 0.84 || len(f.People) != 5 {
			t.Errorf("found %+v, want %+v", f, want)
		}
	}
}

func TestPoolVerdicts(t *testing.T) {
	for struck, want := range map[int]Verdict{0: Holding, 1: Holding, 5: Confirmed} {
		people, _ := team(t, func(person int) story {
			if person < struck {
				return from(25, incident)
			}
			return steady
		})
		if r := Pool(people); r.Verdict != want {
			t.Errorf("the incident in %d of 5: %s, want %s", struck, r.Verdict, want)
		}
		if r := Pool(people[:MinPeople-1]); r.Verdict != Inconclusive {
			t.Errorf("too few people: %s", r.Verdict)
		}
	}
}

func TestPoolIgnoresAClientThatMakesMoreCalls(t *testing.T) {
	people, _ := team(t, func(person int) story {
		return from(11+7*person, func(h *habit) { h.Client, h.others = "2.1.100", 2*h.others })
	})
	if r := Pool(people); r.Verdict.Alarm() {
		t.Errorf("%s with %+v", r.Verdict, r.Findings)
	}
}

func TestPoolDatesAChangeOfAnySize(t *testing.T) {
	for _, left := range []float64{0.6, 0.3, 0.1, 0.01} {
		people, _ := team(t, func(int) story { return from(25, func(h *habit) { h.thinking *= left }) })
		f := Pool(people).Findings[0]
		if f.Trigger.Date != firstDate+25 || math.Abs(math.Log(f.Change.Factor/left)) > 0.15 {
			t.Errorf("a factor of %v on %s is found as %v on %s", left, firstDate+25, f.Change.Factor, f.Trigger.Date)
		}
	}
}

func TestValidate(t *testing.T) {
	for want, damage := range map[string]func(*Evidence){
		"has no evidence":  func(e *Evidence) { *e = Evidence{} },
		"has version 2":    func(e *Evidence) { e.Version = 2 },
		"lacks a scale":    func(e *Evidence) { e.Scales = nil },
		"impossible scale": func(e *Evidence) { e.Scales[0] = 0 },
		"out of order":     func(e *Evidence) { e.Days[3].Date = e.Days[2].Date },
		"lacks a score":    func(e *Evidence) { e.Days[3].Scores = nil },
		"impossible score": func(e *Evidence) { e.Days[3].Weights[0] = -1 },
	} {
		e := Analyze(tell(10, 0.1, 1, steady), Options{}).Evidence
		damage(&e)
		if err := e.Validate(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
		if r := Pool([]Evidence{e, e, e}); r.Tested != 0 {
			t.Errorf("evidence that %s was pooled", want)
		}
	}
}
