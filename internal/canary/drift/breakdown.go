package drift

import (
	"math"
	"slices"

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
	confined      bool           // one project has the change, and the others clearly don't

	suspects      map[EventKind]bool // what changed about then
	updates       int                // of the client, in the days compared
	beyondLogging record.Set         // the counters that moved too far for logging to be the reason
}

// attribute gives the finding of an episode's change its breakdown and its cause.
func (a *analysis) attribute(f *Finding, c *change, e *episode, timeline []Event) {
	q := attribution{
		change: c, finding: f, groups: a.groups(c.at),
		suspects: a.suspects(timeline, c.at.From), beyondLogging: e.beyondLogging(),
	}
	for _, event := range timeline {
		if day := a.indexOf(event.Date); event.Kind == ClientChange && c.at.Lo < day && day < c.at.To {
			q.updates++
		}
	}
	q.raw, _ = c.contrast(c.coarsest(), q.groups)
	q.adjusted, q.shared = c.within(c.sameMix(), q.groups, q.raw)
	if q.shared {
		f.Adjusted = estimateOf(q.adjusted.Widened(c.inflation(c.at)))
	}
	f.Coincides = a.eventsNear(timeline, c.at.From, Nearby)
	q.breakDown()
	q.creditUnstratified()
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
		name     circumstance
		part     *float64
	}{
		{byMixModel, ModelChange, modelOf, &b.Model},
		{byMixEffort, EffortChange, effortOf, &b.Effort},
		{byMixClient, ClientChange, clientOf, &b.Client},
	} {
		from, to, moved := q.data.swap(q.at, level.name)
		if level.kind == EffortChange && moved > 0 && (from == "" || to == "") {
			continue // the client began or ceased to log it
		}
		// People move to a model bit by bit, which the timeline may not show. Every span has
		// other client versions on its two sides, so for them it means nothing.
		suspect := q.suspects[level.kind] || level.kind != ClientChange && moved >= movedShare
		next, ok := q.within(level.grouping, q.groups, q.raw)
		if !ok && suspect { // it changed so cleanly that nothing is left to compare
			*level.part = left
			return
		}
		if !ok {
			continue
		}
		// Finer strata add noise, and a difference within it is no one's doing (Hausman's test).
		noise := math.Sqrt(max(0, next.SE*next.SE-last.SE*last.SE))
		differs := math.Abs(next.Change-last.Change) > creditScore*noise
		if differs || suspect && math.Abs(next.Change) < math.Abs(last.Change) {
			*level.part = left - q.partLeft(next)
			left = q.partLeft(next)
			last = next
		}
	}
	b.Remainder = left
}

// creditUnstratified gives two causes that no stratum can show what was left to the client or
// to nothing. A change that only one project has is that project's, as a client version is the
// same for all. One that comes with a change in the logging of its counts is the client's.
func (q *attribution) creditUnstratified() {
	f := q.finding
	b := &f.Breakdown
	if max(b.Client, b.Remainder) < max(b.Mix, b.Model, b.Effort) || !q.holds() {
		return
	}
	left := b.Client + b.Remainder
	project, confined := q.confinedTo()
	switch {
	case confined && b.Mix+left > max(0, b.Model, b.Effort):
		q.confined = true
		f.Project = project
		*b = Breakdown{Mix: b.Mix + left, Model: b.Model, Effort: b.Effort}
	case slices.ContainsFunc(f.Coincides, q.loggingExplains):
		b.Client = left
		b.Remainder = 0
	}
}

// confinedTo returns the project that has the change if the others clearly don't.
func (q *attribution) confinedTo() (string, bool) {
	busy := q.data.shares(q.at.From, q.at.To, projectOf).ranked()
	for _, project := range busy[:min(len(busy), confinedProjects)] {
		own := slices.Clone(q.groups)
		others := slices.Clone(q.groups)
		for i, c := range q.data.cells {
			if c.Project == project {
				others[i] = stats.Excluded
			} else {
				own[i] = stats.Excluded
			}
		}
		in, ok := q.within(q.sameMix(), own, q.raw)
		out, okToo := q.within(q.sameMix(), others, q.raw)
		if ok && okToo && out.Change/q.raw.Change < confinedElsewhere && in.Change/q.raw.Change > 1 &&
			math.Abs(in.Change-out.Change) > confinedScore*math.Hypot(in.SE, out.SE) {
			return project, true
		}
	}
	return "", false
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
