// Package demo makes up a history of Claude Code logs, for trying the report
// without logs of one's own and for tests that need a known truth.
//
// It writes logs and nothing else: it knows nothing of metrics or verdicts.
package demo

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"time"
)

// Options choose a history. The zero value is the one that [Write] writes.
type Options struct {
	Scenario Scenario
	Seed     uint64
	Days     int // calendar days; 60 if 0
}

// Write writes the demo's history below dir: 60 days that end on until's day,
// with a regression in them.
func Write(dir string, until time.Time) error { return Options{}.Write(dir, until) }

// Write writes a history below dir that ends on until's day, in until's zone.
// Counted back from that day it is the same whatever until is, so its two quiet
// days a week need not be Saturday and Sunday.
func (o Options) Write(dir string, until time.Time) error {
	o.Days = cmp.Or(o.Days, 60)
	dice := dice{rand.New(rand.NewPCG(o.Seed, 1))}
	var today day
	for i := range o.Days {
		o.advance(&today, i, dice)
		daysAgo := o.Days - 1 - i
		hour := 8 + dice.IntN(3)
		for n := range dice.sessions(daysAgo) {
			start := time.Date(until.Year(), until.Month(), until.Day()-daysAgo, hour, dice.IntN(50), 0, 0, until.Location())
			s := newSession(dice, today, fmt.Sprintf("demo-%d-%03d-%d", o.Seed, i, n), start, n == 3)
			s.limited = n == 3 && i%2 == 1 && !o.reached(changeAt, i) // on some of the costliest days
			err := s.write(dir)
			if err != nil {
				return fmt.Errorf("writing the demo's logs: %w", err)
			}
			hour += 2 + dice.IntN(2)
		}
	}
	return nil
}

// dice make every random choice of a history, from its seed.
type dice struct{ *rand.Rand }

func (d dice) chance(p float64) bool { return d.Float64() < p }

// around returns a log-normal number with the given mean.
func (d dice) around(mean, spread float64) float64 {
	return mean * math.Exp(spread*d.NormFloat64()-spread*spread/2)
}

// count is around for whole numbers, rounded at random to keep the mean.
func (d dice) count(mean, spread float64) int { return int(d.around(mean, spread) + d.Float64()) }

func pick[T any](d dice, from []T) T { return from[d.IntN(len(from))] }

// sessions returns how many sessions a day has.
func (d dice) sessions(daysAgo int) int {
	if daysAgo%7 >= 5 {
		return d.IntN(4) / 3
	}
	return 2 + d.IntN(3)
}
