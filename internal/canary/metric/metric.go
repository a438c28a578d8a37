// Package metric sums records into [Day]s, and defines the rates that are made of
// their counts. It does no I/O and judges nothing.
package metric

import (
	"cc-canary/internal/canary/record"
	"cc-canary/internal/phrase"
)

// ID is a metric's name in JSON.
type ID string

// Direction says which way a metric moves when things get worse.
type Direction int8

// The directions. Multiplying a change by one gives its harm.
const (
	Lower   Direction = -1
	Neither Direction = 0
	Higher  Direction = 1
)

// Signal groups the metrics that tend to move for the same reason, and so are
// not independent evidence.
type Signal string

// The kinds of signal.
const (
	Thinking Signal = "thinking"
	Care     Signal = "care in editing"
	Outcomes Signal = "outcomes"
	Volume   Signal = "cost and volume"
	Logging  Signal = "logging"
)

// Unit says how a metric's value is shown.
type Unit uint8

// The units.
const (
	Plain       Unit = iota // so many per one
	Share                   // a fraction of 1, shown as a percentage
	PerThousand             // so many per 1,000
)

// A Metric is a ratio of sums of counters.
type Metric struct {
	ID       ID
	Num, Den []record.Counter
	Unit     Unit
	Worse    Direction
	Signal   Signal
	Headline bool
	Weak     bool // the user's tasks move it as easily as the model does
	PerModel bool // models differ in it by nature, so a comparison holds the model fixed

	// Events and Trials, where set, count how often the thing happened and how
	// often it could have. That shows a rare event better than its size does.
	Events, Trials []record.Counter

	List phrase.List // the phrase list that finds what it counts, if any
}

// Scored reports whether a change in the metric may count as evidence.
func (m *Metric) Scored() bool {
	return m.Worse != Neither && (m.List == phrase.NoList || phrase.Trusted(m.List))
}

// Of returns the metric's sums in one cell, which are zero if that does not know them.
func (m *Metric) Of(c *Cell) Ratio { return c.ratio(m.Num, m.Den) }

// OfRecord returns the metric's sums in one record, which tells the replies and
// prompts that a figure comes from.
func (m *Metric) OfRecord(r *record.Record) Ratio {
	cell := Cell{Context: r.Origin.Context}
	for _, e := range r.Tally {
		if e.ID < record.CounterID(record.NumCounters) {
			cell.Counts[e.ID] = e.N
		}
	}
	cell.derive()
	return m.Of(&cell)
}

// Over returns the metric's sums over some days.
func (m *Metric) Over(days []Day) Ratio {
	var sum Ratio
	for cell := range Cells(days) {
		sum.Add(m.Of(cell))
	}
	return sum
}

// Value returns a ratio in the metric's unit, or false if there is no data.
func (m *Metric) Value(r Ratio) (float64, bool) {
	if r.Den == 0 {
		return 0, false
	}
	value := float64(r.Num) / float64(r.Den)
	if m.Unit == PerThousand {
		value *= 1000
	}
	return value, true
}

// A Ratio is a numerator and a denominator, kept apart so that they can be summed.
type Ratio struct{ Num, Den int64 }

// Add adds other's sums to r.
func (r *Ratio) Add(other Ratio) {
	r.Num += other.Num
	r.Den += other.Den
}
