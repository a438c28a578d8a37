package spending_test

import (
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report/document"
	"cc-canary/internal/canary/report/markdown"
	"cc-canary/internal/canary/report/spending"
	"cc-canary/internal/canary/spend"
)

var today = metric.DateOf(time.Date(2026, time.March, 31, 0, 0, 0, 0, time.UTC))

// crowded has something for every sentence, and a private name wherever one can be.
func crowded(habits ...spend.Habit) *spend.Summary {
	const total = 100 * spend.Dollar
	s := &spend.Summary{
		From: today - 6, Until: today, Sessions: 12, Placeholders: 500,
		Breakdown: spend.Breakdown{
			Total: total, Subagent: total / 4, Fast: total / 4, Replies: 900, ByKind: spend.Costs[spend.Kind]{"cache_read": total},
			ByProject: []spend.Project{{Folder: "/work/secret", Name: "secret", Cost: total}}, Unpriced: map[string]int64{"glm-4.7": 9},
		},
		BySkill:  []spend.Skill{{Hash: 1, Name: "secret-skill", Cost: total}},
		ByTool:   []spend.Tool{{Server: 2, Name: "secret-server", Cost: total / 4}},
		Dearest:  []spend.Session{{ID: "secret-id", Folder: "/work/secret", Project: "secret", Cost: total}},
		Start:    spend.Start{Earliest: 25_000, Latest: 74_000, Cost: total / 5},
		Failures: spend.Failures{Hooks: spend.Recurrences{Errors: 1, Count: 129, Last: today}},
		Change: &spend.Change{
			Before: spend.Period{From: today - 13, Until: today - 7, Cost: total / 2}, After: spend.Period{From: today - 6, Until: today, Cost: total},
			Parts: spend.Costs[spend.Reason]{spend.Work: total / 4, spend.Rebuilds: total / 4},
		},
	}
	for _, h := range habits {
		s.Savings = append(s.Savings, spend.Saving{Habit: h, Saved: total / 10, Times: 20, Command: h.Command()})
	}
	return s
}

func text(t *testing.T, sections ...document.Section) string {
	t.Helper()
	var out strings.Builder
	err := markdown.Terminal(&out, sections, catalog.English())
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTheAnswerComesFirstAndIsShort(t *testing.T) {
	for _, split := range []*spend.Split{nil, {
		Date: today - 3, Before: spend.Side{Model: "claude-opus-4-6"}, After: spend.Side{Model: "claude-opus-4-7"},
		PerTurn: &spend.Interval{Value: 1.1, Low: 0.8, High: 1.5}, PerReply: &spend.Interval{Value: 1.1, Low: 0.8, High: 1.5},
	}} {
		s := crowded(spend.CheaperSubagents, spend.StandardSpeed, spend.KeepTools) // the wordiest
		s.Split = split
		title := catalog.New("spend.title", "window", spending.Window(s.From, s.Until, time.Time{}))
		lead, _, _ := strings.Cut(text(t, spending.View{Summary: s}.Terminal(title)...), "\n|")
		words := len(strings.Fields(lead))
		if words > 250 || !strings.Contains(lead, "`/fast off`") || !strings.Contains(lead, "129 times") {
			t.Errorf("%d words before the first table:\n%s", words, lead)
		}
	}
}

func TestAFailingHookTakesAFreePlaceAmongTheActions(t *testing.T) {
	for _, habits := range [][]spend.Habit{nil, {spend.TrimStart}, {spend.TrimStart, spend.KeepTools, spend.KeepModel}} {
		actions := spending.View{Summary: crowded(habits...)}.Actions()
		last := actions[len(actions)-1]
		if len(actions) != min(len(habits)+1, 3) || strings.HasSuffix(last.Command, "--metric failures") != (len(habits) < 3) {
			t.Errorf("with %v: got %v", habits, actions)
		}
	}
}

func TestAReportNamesNothing(t *testing.T) {
	s := crowded(spend.TrimStart)
	v := spending.View{Summary: s, Alias: func(string) catalog.Message { return catalog.Plain("project A") }}
	shared, err := json.Marshal(v.Shared())
	if err != nil {
		t.Fatal(err)
	}
	for _, out := range []string{string(shared), text(t, v.Section())} {
		if strings.Contains(out, "secret") || !strings.Contains(out, "MCP server A") {
			t.Errorf("got %s", out)
		}
	}
	private := text(t, spending.View{Summary: crowded()}.Terminal(catalog.Plain("Spending"))...)
	for _, name := range []string{"secret-skill", "secret-server", "secret-id"} {
		if !strings.Contains(private, name) {
			t.Errorf("canary spend does not name %s:\n%s", name, private)
		}
	}
}
