package metric

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sort"

	"cc-canary/internal/canary/record"
	"cc-canary/internal/phrase"
	"cc-canary/internal/price"
)

// Days returns the active days, oldest first: those with a reply or a turn. The
// calendar takes no more records afterwards.
func (c *Calendar) Days() (days []Day) {
	var today traces
	hasOwnWork := false
	for _, p := range c.pages {
		for key, counts := range p.cells.all {
			today.add(&key, counts)
			hasOwnWork = hasOwnWork || key.Task != record.ScriptedTask && counts[record.Replies] > 0
		}
	}
	// Someone who works only through a program has no other work to judge.
	withScripted := c.selection.IncludeAgents || !hasOwnWork
	if withScripted {
		for _, counts := range today.projects { // Old and new days then both have that work in them.
			counts[record.SDKPrompts], counts[record.TimerPrompts] = 0, 0
		}
	}
	words := len(phrase.Vocabulary())
	for _, date := range slices.Sorted(maps.Keys(c.pages)) {
		p := c.pages[date]
		delete(c.pages, date)
		behaviour := &p.own
		if withScripted && !c.selection.IncludeAgents {
			behaviour = &p.scripted
		}
		day := Day{Date: date, Tools: behaviour.tools, Hours: hours(behaviour.hours.all), MainTools: p.mainTools, Words: slices.Clone(p.words[:words])}
		day.charge(p.bills.all, c.selection.Prices)
		day.fill(p.cells.all, &today, withScripted)
		switch {
		case day.Main[record.Replies]+day.Main[record.Turns]+day.AgentReplies > 0:
			days = append(days, day)
		case len(days) > 0: // An idle session may compact itself after midnight.
			days[len(days)-1].CostUSD += day.CostUSD
		}
	}
	markHiddenProse(days)
	markUnheard(days)
	return days
}

// fill makes a day's cells, and notes the scripted work that is in none.
func (d *Day) fill(cells map[cellKey]*Counts, today *traces, withScripted bool) {
	d.Cells = make([]Cell, 0, len(cells))
	for _, key := range slices.SortedFunc(maps.Keys(cells), compareCells) {
		cell := Cell{Context: key.Context, Counts: *cells[key], Unknown: today.outdated(&key)}
		cell.derive()
		if key.Task != record.AgentTask && cell.Counts.Sum(record.Replies, record.Turns) > 0 {
			d.Sessions = append(d.Sessions, key.session)
		}
		if key.Task != record.ScriptedTask || withScripted {
			d.Cells = append(d.Cells, cell)
		} else {
			d.ScriptedReplies += cell.Counts[record.Replies]
		}
	}
	d.Sessions = slices.Compact(d.Sessions)
}

// hours returns those that have a reply, in order.
func hours(sums map[hourKey]*Counts) (all []Hour) {
	for key, counts := range sums {
		hour := Hour{Hour: key.hour, Model: key.model, Replies: counts[record.Replies], ThinkingReplies: counts[record.ThinkingReplies]}
		for i, basis := range bases {
			hour.Thinking[i] = Ratio{counts[basis.length], counts[basis.count]}
		}
		if hour.Replies > 0 {
			all = append(all, hour)
		}
	}
	slices.SortFunc(all, func(a, b Hour) int { return cmp.Or(a.Hour-b.Hour, cmp.Compare(a.Model, b.Model)) })
	return all
}

func compareCells(a, b cellKey) int {
	if a.session != b.session {
		return cmp.Compare(a.session, b.session)
	}
	return cmp.Or(
		cmp.Compare(a.Project, b.Project), cmp.Compare(a.Task, b.Task), cmp.Compare(a.Model, b.Model),
		cmp.Compare(a.Client, b.Client), cmp.Compare(a.Effort, b.Effort), cmp.Compare(a.revision, b.revision),
	)
}

// charge adds up and prices a day's bills. It sums whole nanodollars, because a sum of
// floats would depend on the map's order.
func (d *Day) charge(bills map[billKey]*Counts, prices price.Table) {
	const perUSD = 1e9
	var nanodollars float64
	for key, b := range bills {
		if key.agent {
			d.AgentReplies += b[record.Replies]
		} else {
			d.Main.Add(b)
		}
		if b[record.Replies]+b[record.WebSearches]+b.Tokens() == 0 {
			continue // Prompts only.
		}
		cost, known := prices.Cost(price.Request{
			Model: key.model, Day: key.day.Time(), Context: key.tier, Fast: key.fast, Regional: key.regional,
			Input: b[record.InputTokens], Output: b[record.OutputTokens], CacheRead: b[record.CacheReadTokens],
			CacheWrite5m: b[record.CacheWrite5mTokens], CacheWrite1h: b[record.CacheWrite1hTokens], WebSearches: b[record.WebSearches],
		})
		if !known {
			if d.Unpriced == nil {
				d.Unpriced = map[string]int64{}
			}
			d.Unpriced[key.model] += b[record.Replies]
			continue
		}
		nanodollars += math.Round(cost.USD() * perUSD)
	}
	d.CostUSD = nanodollars / perUSD
}

// Cost returns the cost of the priced models, and whether there were others.
func Cost(days []Day) (usd float64, unpriced bool) {
	for i := range days {
		usd += days[i].CostUSD
		unpriced = unpriced || len(days[i].Unpriced) > 0
	}
	return usd, unpriced
}

// Sessions returns the number of sessions with a reply or a turn on their main thread.
func Sessions(days []Day) int {
	worked := map[uint64]bool{}
	for d := range days {
		for _, session := range days[d].Sessions {
			worked[session] = true
		}
	}
	return len(worked)
}

// Unpriced returns the replies of each model without a price.
func Unpriced(days []Day) map[string]int64 {
	replies := map[string]int64{}
	for i := range days {
		for model, n := range days[i].Unpriced {
			replies[model] += n
		}
	}
	return replies
}

// IndexFrom returns the index of the first day on or after a date, or the number of days.
func IndexFrom(days []Day, date Date) int {
	return sort.Search(len(days), func(i int) bool { return days[i].Date >= date })
}
