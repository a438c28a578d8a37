package metric

import (
	"cmp"
	"maps"
	"slices"

	"cc-canary/internal/canary/record"
	"cc-canary/internal/phrase"
)

// Days returns the active days, oldest first: those with a reply or a turn. It
// also returns the number of sessions that had either on their main thread. The
// calendar takes no more records afterwards.
func (c *Calendar) Days() (days []Day, sessions int) {
	numbers := map[uint64]int{}
	words := len(phrase.Vocabulary())
	for _, date := range slices.Sorted(maps.Keys(c.pages)) {
		p := c.pages[date]
		day := Day{Date: date, Tools: p.tools, MainTools: p.mainTools, Words: slices.Clone(p.words[:words]), Hours: p.sortedHours()}
		delete(c.pages, date)
		day.charge(p.bills, c.selection.Prices)
		if day.Main[record.Replies]+day.Main[record.Turns]+day.AgentReplies == 0 {
			continue
		}
		day.Cells = make([]Cell, 0, len(p.cells))
		for _, key := range slices.SortedFunc(maps.Keys(p.cells), compareCells) {
			if _, ok := numbers[key.session]; !ok {
				numbers[key.session] = len(numbers)
			}
			cell := Cell{Session: numbers[key.session], Context: key.Context, Counts: *p.cells[key], Outdated: key.outdated}
			cell.derive()
			day.Cells = append(day.Cells, cell)
		}
		days = append(days, day)
	}
	forgetPartialCover(days)
	return days, Sessions(days)
}

// Sessions returns the number of sessions with a reply or a turn on their main thread.
func Sessions(days []Day) int {
	worked := map[int]bool{}
	for d := range days {
		for c := range days[d].Cells {
			if cell := &days[d].Cells[c]; cell.Task != record.AgentTask && cell.Counts.Sum(record.Replies, record.Turns) > 0 {
				worked[cell.Session] = true
			}
		}
	}
	return len(worked)
}

// forgetPartialCover makes frustration unknown for someone who mostly writes in
// a language without a list. Their "ok" and "commit" pass for English, and a rate
// of those alone would be a false zero.
func forgetPartialCover(days []Day) {
	if all := Total(days); 2*all[record.CoveredPrompts] >= all[record.TypedPrompts] {
		return
	}
	for _, day := range days {
		for i := range day.Cells {
			day.Cells[i].Counts[record.CoveredPrompts], day.Cells[i].Counts[record.FrustratedPrompts] = 0, 0
		}
	}
}

// Projects returns the folder of every project seen, selected or not, in order.
func (c *Calendar) Projects() []string { return slices.Sorted(maps.Keys(c.projects)) }

// Clients returns every client version seen, selected or not, oldest first.
func (c *Calendar) Clients() []string { return slices.SortedFunc(maps.Keys(c.clients), CompareClients) }

func (p *page) sortedHours() []Hour {
	var hours []Hour
	for key, counts := range p.hours {
		if counts[record.Replies] == 0 {
			continue
		}
		hour := Hour{Hour: key.hour, Model: key.model, Replies: counts[record.Replies], ThinkingReplies: counts[record.ThinkingReplies]}
		for basis := range NumBases {
			length, count := basis.counters()
			hour.Thinking[basis] = Ratio{counts[length], counts[count]}
		}
		hours = append(hours, hour)
	}
	slices.SortFunc(hours, func(a, b Hour) int { return cmp.Or(a.Hour-b.Hour, cmp.Compare(a.Model, b.Model)) })
	return hours
}

func compareCells(a, b cellKey) int {
	if a.session != b.session {
		return cmp.Compare(a.session, b.session)
	}
	return cmp.Or(
		cmp.Compare(a.Project, b.Project), cmp.Compare(a.Task, b.Task), cmp.Compare(a.Model, b.Model),
		cmp.Compare(a.Client, b.Client), cmp.Compare(a.Effort, b.Effort), slices.Compare(a.outdated[:], b.outdated[:]),
	)
}
