package drift

import (
	"cmp"
	"math"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// findings describes and explains every episode's changes.
func (a *analysis) findings(timeline []Event) []Finding {
	var findings []Finding
	for i := range a.episodes {
		e := &a.episodes[i]
		beyondLogging := e.beyondLogging()
		for _, c := range e.changes {
			c.at = e.at
			if f, ok := a.finding(&c, beyondLogging, timeline); ok {
				e.findings = append(e.findings, f)
			}
		}
		findings = append(findings, e.findings...)
	}
	order := func(f Finding) int {
		switch {
		case f.Decisive:
			return 0
		case a.channelsFor(f.Metric)[0].Weak:
			return 3
		case f.Direction == Worse:
			return 1
		default:
			return 2
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(order(a)-order(b), cmp.Compare(a.P, b.P))
	})
	return findings
}

// beyondLogging returns the counters that moved too far for a change in logging to
// be the reason. The counts allow for each known one, so what they miss can't
// amount to a factor of two.
func (e *episode) beyondLogging() record.Set {
	var counters record.Set
	sides := e.lead.work.sides(e.at)
	for _, c := range e.changes {
		if raw, ok := c.contrast(c.loosest(), sides); ok && math.Abs(raw.change) >= c.damped(math.Ln2, e.at) {
			counters |= record.SetOf(c.Num...)
		}
	}
	return counters
}

// dateOf returns the date of a span's first changed day: the user's, if given.
func (a *analysis) dateOf(at span) metric.Date {
	return cmp.Or(a.opts.Split, a.days[at.from].Date)
}

func (a *analysis) finding(c *change, beyondLogging record.Set, timeline []Event) (Finding, bool) {
	sides := a.sides(c.at)
	raw, ok := c.contrast(c.loosest(), sides)
	if !ok || c.sign*c.harm(raw.change) <= 0 {
		return Finding{}, false // the episode's date is not this metric's after all
	}
	f := Finding{
		Metric: c.ID, Signal: c.Signal, Direction: directionOf(c.sign), Decisive: c.alarming(),
		Date: a.dateOf(c.at), Days: c.at.to - c.at.from, P: c.p, Supporting: c.supporting,
		Coincides: a.eventsNear(timeline, c.at.from, nearby),
	}
	_, f.End = a.dates(c.at)
	before, after, _, _ := c.figures(c.at)
	f.Before, _ = c.Value(before)
	f.After, _ = c.Value(after)
	inflation := c.inflation(c.at)
	f.Change = *raw.widened(inflation).estimate()

	q := inquiry{
		change: c, sides: sides, raw: raw, finding: &f,
		suspects: a.suspects(timeline, c.at.from), beyondLogging: beyondLogging,
	}
	if q.adjusted, q.shared = c.within(c.sameWork(), sides, raw); q.shared {
		f.Adjusted = q.adjusted.widened(inflation).estimate()
	}
	q.breakDown()
	q.classify()
	return f, true
}

// suspects returns the kinds of event that came with a change on a day. Someone
// who updates the client every few days always has an update nearby, so for them
// only one on the very day counts.
func (a *analysis) suspects(timeline []Event, day int) map[EventKind]bool {
	updates := 0
	for _, e := range timeline {
		if e.Kind == ClientChange {
			updates++
		}
	}
	suspects := map[EventKind]bool{}
	for _, e := range a.eventsNear(timeline, day, nearby) {
		if e.Kind != ClientChange || a.seldom(updates) || e.Date == a.days[day].Date {
			suspects[e.Kind] = true
		}
	}
	return suspects
}
