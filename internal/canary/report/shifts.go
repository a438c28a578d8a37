package report

import (
	"cmp"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/report/text"
	"cc-canary/internal/order"
	"cc-canary/internal/phrase"
)

func (b *builder) words() Section {
	s := section(WordsSection, text.New("word.none", "times", fewUses))
	prompts := make(map[metric.Date]int64, len(b.days))
	for d := range b.days {
		prompts[b.days[d].Date] = b.days[d].Total()[record.TypedPrompts]
	}
	var rates []rate
	for i, word := range phrase.Vocabulary() {
		r := b.rateBy(text.Plain(word), func(d *metric.Day) metric.Ratio {
			uses := metric.Ratio{Den: prompts[d.Date]}
			if i < len(d.Words) {
				uses.Num = d.Words[i]
			}
			return uses
		})
		if r.total >= fewUses {
			rates = append(rates, r)
		}
	}
	if len(rates) == 0 {
		return s
	}
	order.Stable(rates, byImbalance)
	rates = rates[:min(len(rates), maxListed)]
	s.Slot.Text = text.New("word.no_shift")
	if top, ok := largestShift(rates, metric.PerThousand); ok {
		s.Slot.Text = text.New("word.shift", "word", top.Name, "before", top.Before.Text, "after", top.After.Text)
	}
	b.charts.Words = b.shifts(rates, metric.PerThousand)
	s.table(b.rateTable(text.New("word.caption"), text.New("column.word"), text.New("column.uses"), rates, metric.PerThousand))
	s.note(text.New("word.note"))
	return s
}

func (b *builder) tools() Section {
	s := section(ToolsSection, text.New("tool.none"))
	var rates []rate
	for tool := range record.NumTools {
		rates = append(rates, b.rateBy(toolName(record.Tool(tool)), func(d *metric.Day) metric.Ratio {
			share := metric.Ratio{Num: d.Tools[tool]}
			for _, calls := range d.Tools {
				share.Den += calls
			}
			return share
		}))
	}
	rates = slices.DeleteFunc(rates, rate.never)
	if len(rates) == 0 {
		return s
	}
	order.Stable(rates, func(a, b rate) int { return cmp.Compare(b.total, a.total) })
	caption := text.New("tool.caption")
	if len(rates) > maxListed {
		rates = rates[:maxListed]
		caption = text.New("tool.caption_most", "n", maxListed)
	}
	s.Slot.Text = text.New("tool.largest", "tool", rates[0].name)
	if top, ok := largestShift(rates, metric.Share); ok {
		s.Slot.Text = text.New("tool.shift", "tool", top.Name, "before", top.Before.Text, "after", top.After.Text)
	}
	b.charts.Tools = b.shifts(rates, metric.Share)
	s.table(b.rateTable(caption, text.New("column.tool"), text.New("column.calls"), rates, metric.Share))

	shell := slices.DeleteFunc([]rate{
		b.rateOf(text.New("action.reads"), record.ShellReads, record.Reads),
		b.rateOf(text.New("action.searches"), record.ShellSearches, record.Searches),
		b.rateOf(text.New("action.edits"), record.ShellEdits, record.Edits),
		b.rateOf(text.New("action.writes"), record.ShellWrites, record.Writes),
	}, rate.never)
	if len(shell) > 0 {
		s.table(b.rateTable(text.New("tool.shell"), text.New("column.action"), text.New("column.by_shell"), shell, metric.Share))
		s.note(text.New("tool.shell_note"))
	}
	return s
}

func toolName(t record.Tool) text.Message {
	switch t {
	case record.MCPTool:
		return text.New("tool.mcp")
	case record.OtherTool:
		return text.New("tool.other")
	default:
		return text.Plain(t.String())
	}
}
