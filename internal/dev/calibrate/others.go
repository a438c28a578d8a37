package main

import (
	"fmt"
	"slices"
	"time"

	"cc-canary/internal/canary/check"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/incident"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/pool"
)

// This file has the trials of what else uses the verdict's comparison.

// redated returns days that follow each other without a gap, with one of them on a date.
func redated(days []metric.Day, day int, date metric.Date) []metric.Day {
	days = slices.Clone(days)
	for d := range days {
		days[d].Date = date + metric.Date(d-day)
	}
	return days
}

// placebos moves each day of each history to the start of an incident that is known by its
// dates alone, and counts how often it or the one before is seen, where they can be tested.
func placebos(b *bench) string {
	capped := metric.DateOf(time.Date(2026, time.April, 16, 0, 0, 0, 0, time.UTC))
	for _, h := range b.histories {
		days := planted(b.rng, h.days, 0, b.plants)
		for day := range days {
			for _, e := range drift.Analyze(redated(days, day, capped), h.opts).Incidents {
				if (e.ID == "verbosity-cap" || e.ID == "verbosity-flag") && e.Outcome != incident.NoEdge {
					b.flagged.add(h.name, e.Outcome == incident.Seen)
				}
			}
		}
	}
	return b.cells()
}

// toldSoon counts how often a change is told by the last day.
func toldSoon(b *bench) string {
	for _, h := range b.histories {
		for _, t := range b.trials(h.days) {
			b.flagged.add(h.name, alerts(t.days, t.onset, h.opts) > 0)
		}
	}
	return b.cells()
}

// falseAlerts returns the regressions told in 500 active days of shuffled histories.
func falseAlerts(b *bench) string {
	var told, checks int
	for _, h := range b.histories {
		for range b.shuffles {
			told += alerts(shuffled(b.rng, h.days), drift.MinDays-1, h.opts)
			checks += max(0, len(h.days)-drift.MinDays+1)
		}
	}
	return fmt.Sprintf("%.1f times | | |", 500*float64(told)/float64(max(1, checks)))
}

// alerts checks after each day from one on, and returns how many regressions are told.
func alerts(days []metric.Day, from int, opts drift.Options) int {
	var state check.State
	for day := from; day < len(days); day++ {
		state.Update(check.Look{Result: new(drift.Analyze(days[:day+1], opts))})
	}
	return len(state.Told.Episodes)
}

// teams pools five people with 30 shuffled days each, from the histories that have so many.
// Those who are struck have the plants from midway on.
func teams(b *bench) string {
	const people, length = 5, 30
	long := slices.DeleteFunc(slices.Clone(b.histories), func(h history) bool { return len(h.days) < length })
	if len(long) == 0 {
		return b.cells()
	}
	for range 5 * b.shuffles {
		var evidence []drift.Evidence
		for person := range people {
			days := redated(shuffled(b.rng, long[b.rng.IntN(len(long))].days)[:length], 0, long[0].days[0].Date)
			if person < b.struck {
				days = planted(b.rng, days, length/2, b.plants)
			}
			evidence = append(evidence, drift.Analyze(days, drift.Options{}).Evidence)
		}
		b.note("", pool.Analyze(evidence).Verdict)
	}
	return b.cells()
}
