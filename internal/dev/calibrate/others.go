package main

import (
	"fmt"
	"math/rand/v2"
	"slices"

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
// dates alone, and returns how often it or the one before is seen, where they can be tested.
func placebos(rng *rand.Rand, histories []history, _ int) string {
	seen := mean{}
	all := incident.All()
	capped := all[slices.IndexFunc(all, func(in incident.Incident) bool { return in.ID == "verbosity-cap" })]
	for _, h := range histories {
		days := planted(rng, h.days, 0, len(h.days), func(_ *rand.Rand, c *metric.Cell) { c.Client = capped.Scope.Newest })
		for day := range days {
			for _, e := range drift.Analyze(redated(days, day, capped.From), drift.Options{}).Incidents {
				if (e.ID == "verbosity-cap" || e.ID == "verbosity-flag") && e.Outcome != incident.NoEdge {
					seen.add(h.name, e.Outcome == incident.Seen)
				}
			}
		}
	}
	return fmt.Sprintf("%s | | |", seen)
}

// alerts checks after each day from one on, and returns how many regressions are told.
func alerts(days []metric.Day, from int, opts drift.Options) int {
	var told check.Told
	for day := from; day < len(days); day++ {
		told.Update(check.Look{Result: new(drift.Analyze(days[:day+1], opts))})
	}
	return len(told.Episodes)
}

// falseAlerts returns the regressions told in 500 active days of shuffled histories.
func falseAlerts(rng *rand.Rand, histories []history, shuffles int) string {
	var told, checks int
	for _, h := range histories {
		opts := drift.Options{Usual: usualWithout(histories, h)}
		for range shuffles {
			told += alerts(shuffled(rng, h.days), drift.MinDays-1, opts)
			checks += max(0, len(h.days)-drift.MinDays+1)
		}
	}
	return fmt.Sprintf("%.1f times | | |", 500*float64(told)/float64(max(1, checks)))
}

// toldSoon returns how often the public incident is told by its third day, in the real order.
func toldSoon(rng *rand.Rand, histories []history, _ int) string {
	told := mean{}
	last := row{plants: []plant{publicIncident}, lastDays: drift.MinSide}
	for _, h := range histories {
		opts := drift.Options{Usual: usualWithout(histories, h)}
		for _, t := range last.trials(rng, h, 0) {
			told.add(h.name, alerts(t.days, t.onset, opts) > 0)
		}
	}
	return fmt.Sprintf("%s | | |", told)
}

// teams returns the trials of five people with 30 shuffled days each, from the histories that
// have so many. Some of them have plants from midway on.
func teams(struck int, plants ...plant) func(*rand.Rand, []history, int) string {
	const people, length = 5, 30
	return func(rng *rand.Rand, histories []history, shuffles int) string {
		long := slices.DeleteFunc(slices.Clone(histories), func(h history) bool { return len(h.days) < length })
		flagged, confirmed, holding := mean{}, mean{}, mean{}
		for range 5 * shuffles * min(1, len(long)) {
			var evidence []drift.Evidence
			for person := range people {
				days := redated(shuffled(rng, long[rng.IntN(len(long))].days)[:length], 0, long[0].days[0].Date)
				if person < struck {
					days = planted(rng, days, length/2, length, plants...)
				}
				evidence = append(evidence, drift.Analyze(days, drift.Options{}).Evidence)
			}
			verdict := pool.Analyze(evidence).Verdict
			flagged.add("", verdict.Alarm())
			confirmed.add("", verdict == drift.Confirmed)
			holding.add("", verdict == drift.Holding)
		}
		return fmt.Sprintf("%s | %s | %s |", flagged, confirmed, holding)
	}
}
