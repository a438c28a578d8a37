package drift

import (
	"math"

	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/stats"
)

// An attribution is the search for the cause of one change.
type attribution struct {
	*change
	finding *Finding

	groups        []stats.Group
	raw, adjusted stats.Contrast // as it is, and within the same work
	shared        bool           // the two sides have enough like work for adjusted

	suspects      map[EventKind]bool // what changed about then
	beyondLogging record.Set         // the counters that moved too far for logging to be the reason
}

// attribute gives the finding of an episode's change its breakdown and its cause.
func (a *analysis) attribute(f *Finding, c *change, e *episode, timeline []Event) {
	q := attribution{
		change: c, finding: f, groups: a.groups(c.at),
		suspects: a.suspects(timeline, c.at.From), beyondLogging: e.beyondLogging(),
	}
	q.raw, _ = c.contrast(c.coarsest(), q.groups)
	q.adjusted, q.shared = c.within(c.sameWork(), q.groups, q.raw)
	if q.shared {
		f.Adjusted = estimateOf(q.adjusted.Widened(c.inflation(c.at)))
	}
	f.Coincides = a.eventsNear(timeline, c.at.From, Nearby)
	q.breakDown()
	q.classify()
}

// breakDown holds one more circumstance fixed at a time, and credits each with what that
// takes away from the change: a sequential decomposition, so the order matters where two
// circumstances changed together.
func (q *attribution) breakDown() {
	b := &q.finding.Breakdown
	if !q.shared {
		b.Mix = 1
		return
	}
	last := q.adjusted
	left := q.partLeft(last)
	b.Mix = 1 - left
	for _, level := range []struct {
		grouping grouping
		kind     EventKind
		part     *float64
	}{
		{byMixModel, ModelChange, &b.Model},
		{byMixEffort, EffortChange, &b.Effort},
		{byMixClient, ClientChange, &b.Client},
	} {
		next, ok := q.within(level.grouping, q.groups, q.raw)
		if !ok && q.suspects[level.kind] { // it changed so cleanly that nothing is left to compare
			*level.part = left
			return
		}
		if !ok {
			continue
		}
		// Finer strata add noise, and a difference within it is no one's doing (Hausman's test).
		noise := math.Sqrt(max(0, next.SE*next.SE-last.SE*last.SE))
		differs := math.Abs(next.Change-last.Change) > creditScore*noise
		if differs || q.suspects[level.kind] && math.Abs(next.Change) < math.Abs(last.Change) {
			*level.part = left - q.partLeft(next)
			left = q.partLeft(next)
			last = next
		}
	}
	b.Remainder = left
}

// partLeft returns how much of the whole change a contrast has, from its reverse to twice it.
func (q *attribution) partLeft(c stats.Contrast) float64 {
	return stats.Clamp(c.Change/q.raw.Change, -1, 2)
}

// suspects returns the kinds of event that came with a change on a day. Someone who updates
// the client every few days always has an update nearby, so for them only one on the very
// day counts.
func (a *analysis) suspects(timeline []Event, day int) map[EventKind]bool {
	updates := 0
	for _, e := range timeline {
		if e.Kind == ClientChange {
			updates++
		}
	}
	suspects := map[EventKind]bool{}
	for _, e := range a.eventsNear(timeline, day, Nearby) {
		if e.Kind != ClientChange || a.seldom(updates) || e.Date == a.days[day].Date {
			suspects[e.Kind] = true
		}
	}
	return suspects
}

// beyondLogging returns the counters that moved too far for a change in logging to be the
// reason.
func (e *episode) beyondLogging() record.Set {
	var counters record.Set
	groups := e.lead.data.groups(e.at)
	for _, c := range e.changes {
		raw, ok := c.contrast(c.coarsest(), groups)
		if ok && math.Abs(raw.Change) >= c.damped(math.Log(loggingFactor), e.at) {
			counters = counters.Union(record.SetOf(c.Num...))
		}
	}
	return counters
}
