package quota

import (
	"math"
	"slices"

	"cc-canary/internal/canary/history"
)

// A run is successive readings of a meter that rose without a reset.
type run []history.Reading

// runs returns the runs of one limit's meter.
func runs(readings []history.Reading, limit string) []run {
	const (
		sameReset = 15 * 60 // the client rounds the time of a reset
		lag       = 2       // points by which one session's reading may be behind another's
	)
	var all []run
	var last history.Reading
	for _, r := range readings {
		// A full meter stands still while extra usage goes on.
		if r.Limit != limit || r.Percent >= 100 || !Dated(r) {
			continue
		}
		switch {
		case len(all) == 0 || max(r.Resets-last.Resets, last.Resets-r.Resets) > sameReset || r.Percent < last.Percent-lag:
			all = append(all, run{r})
		case r.Seconds > last.Seconds && r.Percent > last.Percent:
			all[len(all)-1] = append(all[len(all)-1], r)
		default:
			// It is stale, or repeats the last, or a subagent has moved the meter since the
			// reply that dates it.
			continue
		}
		last = r
	}
	return all
}

// beforeReplies returns the runs with each reading dated just before its reply.
func (u *Usage) beforeReplies(all []run) []run {
	var moved []run
	for _, readings := range all {
		readings = slices.Clone(readings)
		for i, r := range readings {
			before := u.between(r.Seconds-hour, r.Seconds)
			if len(before) > 0 {
				readings[i].Seconds = before[len(before)-1].seconds - 1
			}
		}
		moved = append(moved, readings)
	}
	return moved
}

// A step is the rise of a meter between two readings, and what this computer did meanwhile.
type step struct {
	rise        float64 // in points
	hours, idle float64 // idle is the hours of its pauses
	use         use
}

// stepPoints is a step's rise: enough to show through whole percentages, and too little
// to hold many bursts of use elsewhere.
const stepPoints = 3

// steps cuts runs into steps of about stepPoints, day by day. They are cut by the use and
// not by the rise: with the outcome fixed, a regression would take all noise for use elsewhere.
func (e *estimator) steps(all []run) (days []*dayFit) {
	worth := func(requests []request) float64 { return e.guess.of(e.useOf(requests)) }
	for _, readings := range all {
		from, last := readings[0], readings[len(readings)-1]
		point := worth(e.between(from.Seconds, last.Seconds)) / (last.Percent - from.Percent)
		from.Percent = unrounded(from.Percent, 1)
		for _, to := range readings[1:] {
			requests := e.between(from.Seconds, to.Seconds)
			used := worth(requests)
			if used == 0 || used < stepPoints*point && to != last {
				continue
			}
			to.Percent = unrounded(to.Percent, worth(requests[len(requests)-1:])/point)
			if len(days) == 0 || days[len(days)-1].date < e.Date(to.Seconds) {
				days = append(days, &dayFit{date: e.Date(to.Seconds)})
			}
			today := days[len(days)-1]
			hours := float64(to.Seconds-from.Seconds) / hour
			today.steps = append(today.steps, step{to.Percent - from.Percent, hours, idleHours(from.Seconds, to.Seconds, requests), e.useOf(requests)})
			from = to
		}
	}
	return days
}

// unrounded returns where a meter is expected to stand. A whole percentage is recorded when
// it is new, so the meter has passed it by anything up to its last move, or a point.
func unrounded(percent, move float64) float64 {
	if percent != math.Trunc(percent) {
		return percent
	}
	return percent + min(move, 1)/2
}

// idleHours returns how much of a span was spent in pauses between its requests.
func idleHours(from, to int64, requests []request) float64 {
	const pause = 10 * 60
	var idle int64
	for _, r := range requests {
		idle += max(0, r.seconds-from-pause)
		from = r.seconds
	}
	return float64(idle+max(0, to-from-pause)) / hour
}
