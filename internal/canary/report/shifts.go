package report

import (
	"cmp"
	"fmt"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/phrase"
)

func (b *builder) words() Section {
	const fewUses = 5
	s := section(WordsSection, "Word shift", fmt.Sprintf("No word of the fixed vocabulary occurs %d times in your prompts.", fewUses))
	prompts := make(map[metric.Date]int64, len(b.days))
	for d := range b.days {
		prompts[b.days[d].Date] = b.days[d].Total()[record.TypedPrompts]
	}
	var tallies []tally
	for i, word := range phrase.Vocabulary() {
		t := b.tallyOf(word, func(d *metric.Day) metric.Ratio {
			r := metric.Ratio{Den: prompts[d.Date]}
			if i < len(d.Words) {
				r.Num = d.Words[i]
			}
			return r
		})
		if t.total >= fewUses {
			tallies = append(tallies, t)
		}
	}
	if len(tallies) == 0 {
		return s
	}
	slices.SortStableFunc(tallies, bySurprise)
	tallies = tallies[:min(len(tallies), maxListed)]
	s.Slot.Text = "No shift can be shown; these are the words that you used most."
	if text, ok := largestShift(`In your prompts, "%s" shifted most clearly`, tallies, 1000, Number); ok {
		s.Slot.Text = text + " uses per 1,000 prompts."
	}
	b.charts.Words = b.shifts(tallies, 1000, Number)
	s.Tables = []Table{b.tallyTable("Uses per 1,000 typed prompts", "Word", "Uses", tallies, 1000, Number)}
	s.Notes = []string{"Only a fixed vocabulary of everyday words is counted, so nothing of your own wording can appear. Word shifts are not tested."}
	return s
}

func (b *builder) tools() Section {
	s := section(ToolsSection, "Tool mix", "No tool was called.")
	var tallies []tally
	for tool := range record.NumTools {
		t := b.tallyOf(toolName(record.Tool(tool)), func(d *metric.Day) metric.Ratio {
			r := metric.Ratio{Num: d.Tools[tool]}
			for _, calls := range d.Tools {
				r.Den += calls
			}
			return r
		})
		if t.total > 0 {
			tallies = append(tallies, t)
		}
	}
	if len(tallies) == 0 {
		return s
	}
	slices.SortStableFunc(tallies, func(a, b tally) int { return cmp.Compare(b.total, a.total) })
	caption := "Share of all tool calls"
	if len(tallies) > maxListed {
		tallies, caption = tallies[:maxListed], caption+fmt.Sprintf(", for the %d most used tools", maxListed)
	}
	s.Slot.Text = "The largest share of calls went to " + tallies[0].name + "."
	if text, ok := largestShift("The share of %s shifted most clearly", tallies, 1, Percent); ok {
		s.Slot.Text = text + " of calls."
	}
	b.charts.Tools = b.shifts(tallies, 1, Percent)
	s.Tables = []Table{b.tallyTable(caption, "Tool", "Calls", tallies, 1, Percent)}

	var shell []tally
	for _, action := range []struct {
		name      string
		part, all record.Counter
	}{
		{"Reads", record.ShellReads, record.Reads}, {"Searches", record.ShellSearches, record.Searches},
		{"Edits", record.ShellEdits, record.Edits}, {"Writes", record.ShellWrites, record.Writes},
	} {
		if b.total[action.part] > 0 {
			shell = append(shell, b.rateOf(action.name, []record.Counter{action.part}, action.all))
		}
	}
	if len(shell) > 0 {
		s.Tables = append(s.Tables, b.tallyTable("Share of each action that went through the shell", "Action", "By shell", shell, 1, Percent))
		s.Notes = []string{"The metrics count an action the same by tool or by shell, so a move to the shell is not taken for drift."}
	}
	return s
}

func toolName(t record.Tool) string {
	switch t {
	case record.MCPTool:
		return "MCP tools"
	case record.OtherTool:
		return "other tools"
	default:
		return t.String()
	}
}
