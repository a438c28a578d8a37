package pool

import (
	"fmt"
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
)

func update(h *habit)                { h.Client = "2.1.98" }
func model(name string) func(*habit) { return func(h *habit) { h.Model = name } }
func fewerReads(h *habit)            { h.reads /= 2 }

func TestBlame(t *testing.T) {
	const next = "claude-opus-4-6"
	own := func(person int) int { return 12 + 6*person }
	for _, tt := range []struct {
		name    string
		storyOf func(person int) story
		want    []string // the trigger, and then its rivals
	}{
		{"a version that only an unaffected person ran", func(person int) story {
			if person == 4 {
				return func(day int, h *habit) { h.Client = fmt.Sprint("2.1.", 50+day) }
			}
			return from(own(person), fewerReads, update)
		}, []string{"client 2.1.98"}},
		{"a version that came with a model", func(person int) story {
			return from(own(person), fewerReads, update, model(next))
		}, []string{"model " + next, "client 2.1.98"}},
		{"a version that came with another model for each", func(person int) story {
			return from(own(person), fewerReads, update, model(fmt.Sprint("claude-sonnet-", person)))
		}, []string{"model ", "client 2.1.98"}},
		{"a date on which each took another model", func(person int) story {
			return from(25, fewerReads, model(fmt.Sprint("claude-sonnet-", person)))
		}, []string{"model ", "date "}},
		{"a version, and a harmless model later", func(person int) story {
			return func(day int, h *habit) {
				from(8+3*person, fewerReads, update)(day, h)
				from(16+3*person, model(next))(day, h)
			}
		}, []string{"client 2.1.98"}},
	} {
		people, _ := five(t, tt.storyOf)
		r := Analyze(people)
		if len(r.findings) == 0 {
			t.Fatalf("%s: no finding", tt.name)
		}
		var got []string
		for _, trigger := range r.findings[0].causes {
			got = append(got, string(trigger.Kind)+" "+trigger.To)
		}
		diff := cmp.Diff(tt.want, got)
		if diff != "" {
			t.Errorf("%s (-want +got):\n%s", tt.name, diff)
		}
	}
}

func TestOneChangeHasOneTrigger(t *testing.T) {
	// Thinking falls with the client. Reads fall on one date, which is nearly the same days.
	people, _ := five(t, func(person int) story {
		return func(day int, h *habit) {
			from(23+person, update, func(h *habit) { h.thinking /= 8 })(day, h)
			from(25, func(h *habit) { h.reads /= 3 })(day, h)
		}
	})
	findings := Analyze(people).findings
	lead, _ := metric.Lookup(findings[0].ID)
	if len(findings) < 3 || !drift.IsCore(lead.ID) {
		t.Fatalf("%d findings, led by %s", len(findings), lead.ID)
	}
	for _, f := range findings {
		if f.causes[0] != findings[0].causes[0] {
			t.Errorf("%s goes with %+v, and %s with %+v", f.ID, f.causes[0], lead.ID, findings[0].causes[0])
		}
	}
}

func TestABetterSuccessorDoesNotBlameAModel(t *testing.T) {
	people, _ := five(t, func(person int) story {
		return func(day int, h *habit) {
			from(4+person, model("claude-opus-4-6"))(day, h)
			from(20+3*person, model("claude-opus-4-7"), func(h *habit) { h.reads *= 2 })(day, h)
		}
	})
	r := Analyze(people)
	if r.Verdict.Alarm() || r.findings[0].direction != drift.Better || r.findings[0].causes[0].To != "claude-opus-4-7" {
		t.Errorf("%s, with %+v first", r.Verdict, r.findings[0].causes[0])
	}
}

// uncentred returns evidence as the first release wrote it: the share of replies that think,
// whatever the model. From day 25 it is tripled, and the model is the given one.
func uncentred(after string) []drift.Evidence {
	people := make([]drift.Evidence, 5)
	for i := range people {
		people[i] = drift.Evidence{Version: 1, Metrics: []metric.ID{metric.ThinkingShare}, Scales: []float64{1}}
		for d := range 50 {
			day := drift.EvidenceDay{
				Date: firstDate + metric.Date(d), Model: "claude-opus-4-6", Client: "2.1.50",
				Scores: []float64{0.2 * math.Sin(float64(d*d+7*i))}, Weights: []float64{1},
			}
			if d >= 25 {
				day.Model = after
				day.Scores[0] += math.Log(3)
			}
			people[i].Days = append(people[i].Days, day)
		}
	}
	return people
}

func TestThinkingPerReplyHoldsTheModelFixed(t *testing.T) {
	r := Analyze(uncentred("claude-sonnet-4-6"))
	if len(r.findings) > 0 {
		t.Errorf("a switch to Sonnet is a finding: %+v", r.findings[0])
	}
	r = Analyze(uncentred("claude-opus-4-6"))
	if len(r.findings) != 1 || r.findings[0].direction != drift.Better {
		t.Errorf("the same rise in one model gives %+v", r.findings)
	}
}
