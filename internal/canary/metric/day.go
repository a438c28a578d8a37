package metric

import "cc-canary/internal/canary/record"

// A Day is what happened on one active day in the user's time zone.
type Day struct {
	Date Date

	// Cells, Tools, Words and Hours are behaviour: the main thread, and the
	// subagents too where the caller asked for them.
	Cells []Cell
	Tools [record.NumTools]int64
	Words []int64 // occurrences in typed prompts, indexed like phrase.Vocabulary
	Hours []Hour

	Main      Counts // the main thread alone, as logged
	MainTools [record.NumTools]int64

	CostUSD      float64          // of the priced models, subagents included
	AgentReplies int64            // the subagents' replies
	Unpriced     map[string]int64 // replies by models without a price
}

// A Cell is the part of one session's day that was spent under one Context.
type Cell struct {
	Session int // the same number on every day of a session; it names nothing
	record.Context
	Counts Counts

	// Outdated holds the counters that were stored under another definition,
	// from logs that are gone. They can't be compared with today's.
	Outdated record.Set
}

// derive fills in the counters that no record holds.
func (c *Cell) derive() {
	if c.Task != record.ScriptedTask {
		c.Counts[record.AttendedReplies] = c.Counts[record.Replies]
		c.Counts[record.AttendedTokens] = c.Counts.Tokens()
	}
}

// An Hour is one model's thinking in one hour of a day.
type Hour struct {
	Hour            int // 0 to 23
	Model           string
	Replies         int64
	ThinkingReplies int64
	Thinking        [NumBases]Ratio
}

// Total returns the sum of the day's cells.
func (d *Day) Total() Counts {
	var total Counts
	for i := range d.Cells {
		total.Add(&d.Cells[i].Counts)
	}
	return total
}

// Total returns the sum of the days' cells.
func Total(days []Day) Counts {
	var total Counts
	for i := range days {
		total.Add(new(days[i].Total()))
	}
	return total
}
