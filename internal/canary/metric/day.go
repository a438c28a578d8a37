package metric

import (
	"iter"

	"cc-canary/internal/canary/record"
)

// A Day is what happened on one active day in the user's time zone.
type Day struct {
	Date Date

	// Cells, Tools, Words and Hours are behaviour: the main thread of the user's own
	// sessions. Subagents and scripted sessions are in it where the caller asked for
	// them, and the latter also for someone who has no others.
	Cells []Cell
	Tools [record.NumTools]int64
	Words []int64 // occurrences in typed prompts, indexed like phrase.Vocabulary
	Hours []Hour

	Main      Counts // the main thread alone, as logged
	MainTools [record.NumTools]int64

	Sessions        []uint64 // the hashes of those with a reply or a turn on their main thread
	ScriptedReplies int64    // by programs: in Main and in the cost, but not in Cells

	CostUSD      float64          // of the priced models, subagents included
	AgentReplies int64            // the subagents' replies
	Unpriced     map[string]int64 // replies by models without a price
}

// A Cell is the part of one session's day that was spent under one Context.
type Cell struct {
	record.Context
	Counts Counts

	// Unknown holds the counters whose values mean nothing: the logs can't fill them,
	// or they were stored under another definition, from logs that are gone.
	Unknown record.Set
}

// Knows reports whether all the given counters can be relied on in this cell.
func (c *Cell) Knows(counters ...record.Counter) bool { return !c.Unknown.Has(counters...) }

// ratio returns two sums of counters. They are zero where the cell does not know a
// counter, so that a change of definition or of logging never looks like drift.
func (c *Cell) ratio(num, den []record.Counter) Ratio {
	if !c.Knows(num...) || !c.Knows(den...) {
		return Ratio{}
	}
	return Ratio{Num: c.Counts.Sum(num...), Den: c.Counts.Sum(den...)}
}

// derive fills in the counters that no record holds. One is unknown if any of its parts is.
func (c *Cell) derive() {
	sum := func(counter record.Counter, parts ...record.Counter) {
		if c.Task != record.ScriptedTask {
			c.Counts[counter] = c.Counts.Sum(parts...)
		}
		if c.Unknown.Has(parts...) {
			c.Unknown.Add(counter)
		}
	}
	sum(record.AttendedReplies, record.Replies)
	sum(record.AttendedTokens, tokens...)
}

// Cells yields every cell of some days.
func Cells(days []Day) iter.Seq[*Cell] {
	return func(yield func(*Cell) bool) {
		for d := range days {
			for c := range days[d].Cells {
				if !yield(&days[d].Cells[c]) {
					return
				}
			}
		}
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
func (d *Day) Total() Counts { return Total([]Day{*d}) }

// Total returns the sum of the days' cells.
func Total(days []Day) Counts {
	var total Counts
	for cell := range Cells(days) {
		total.Add(&cell.Counts)
	}
	return total
}

// Counts holds a value for each counter.
type Counts [record.NumCounters]int64

// Add adds other to c.
func (c *Counts) Add(other *Counts) {
	for i, n := range other {
		c[i] += n
	}
}

// Sum returns the total of the given counters.
func (c *Counts) Sum(counters ...record.Counter) int64 {
	var sum int64
	for _, counter := range counters {
		sum += c[counter]
	}
	return sum
}

var tokens = []record.Counter{
	record.InputTokens, record.OutputTokens, record.CacheReadTokens, record.CacheWrite5mTokens, record.CacheWrite1hTokens,
}

// Tokens returns all tokens, read and written.
func (c *Counts) Tokens() int64 { return c.Sum(tokens...) }
