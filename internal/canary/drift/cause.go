package drift

import (
	"math"
	"slices"
	"strings"

	"cc-canary/internal/canary/stats"
)

// classify names the cause, and whose side it is on.
func (q *attribution) classify() {
	f := q.finding
	b := &f.Breakdown
	if !q.holds() {
		q.blameMix()
		return
	}
	if project, ok := q.confinedTo(); ok {
		f.Class, f.Cause = UserSide, CauseProject
		f.Project = project
		return
	}
	f.Class, f.Cause = ModelSide, CauseUnseen
	switch most := max(b.Model, b.Effort, b.Client, b.Remainder); {
	case q.promote(q.loggingExplains):
		f.Class, f.Cause = Ambiguous, CauseLogging
		f.Resolve = &Advice{Kind: PinClient, Value: f.Coincides[0].From}
		if f.Coincides[0].From == f.Coincides[0].To || f.Coincides[0].From == "" {
			f.Resolve = &Advice{Kind: Wait, Days: MinDays}
		}
	case q.promote(func(e Event) bool { return e.Kind == ServedModelChange }) && q.sign == worse:
		f.Cause = CauseServedModel
	case most == b.Remainder:
	case most == b.Model:
		q.blameModel()
	case most == b.Effort:
		q.blameEffort()
	default:
		f.Cause = CauseClient
		q.blame(ClientChange, clientOf)
	}
	if f.Resolve != nil {
		f.Resolve.Date = f.Date
		f.Resolve.Metric = f.Metric
	}
}

// holds reports whether the change is there within the same projects and tasks.
func (q *attribution) holds() bool {
	kept := q.adjusted.Change / q.raw.Change
	_, _, moved := q.data.swap(q.at, projectOf)
	switch {
	case !q.shared || kept <= 0:
		return false
	case kept >= sameWorkKept && moved < sameWorkMoved && q.adjusted.Overlap >= sameWorkOverlap*q.raw.Overlap:
		return true // the work hardly changed, so the test of the whole stands
	default:
		size := math.Abs(q.adjusted.Change)
		return size >= q.leastOver(q.at) && stats.StudentTail(size/q.adjusted.SE, q.adjusted.DF()) <= ConfirmLevel
	}
}

func (q *attribution) blameMix() {
	f := q.finding
	f.Class, f.Cause = UserSide, CauseMix
	from, to, rise := q.data.swap(q.at, projectOf)
	if rise < movedProject { // it is the tasks that changed
		from, to = "", ""
	}
	f.Project = to
	if !q.shared || q.adjusted.Change/q.raw.Change >= ambiguousKept {
		f.Class = Ambiguous
		f.Resolve = &Advice{Kind: RevisitWork, Project: from, Days: 2 * MinSide, Date: f.Date, Metric: f.Metric}
	}
}

// confinedTo returns the project that has the change if the others clearly don't.
func (q *attribution) confinedTo() (string, bool) {
	busy := q.data.shares(q.at.From, q.at.To, projectOf).ranked()
	for _, project := range busy[:min(len(busy), confinedProjects)] {
		own, others := slices.Clone(q.groups), slices.Clone(q.groups)
		for i, c := range q.data.cells {
			if c.Project == project {
				others[i] = stats.Excluded
			} else {
				own[i] = stats.Excluded
			}
		}
		in, ok := q.within(q.sameWork(), own, q.raw)
		out, okToo := q.within(q.sameWork(), others, q.raw)
		if ok && okToo && out.Change/q.raw.Change < confinedElsewhere && in.Change/q.raw.Change > 1 &&
			math.Abs(in.Change-out.Change) > confinedScore*math.Hypot(in.SE, out.SE) {
			return project, true
		}
	}
	return "", false
}

func (q *attribution) blameModel() {
	f := q.finding
	f.Cause = CauseModel
	e := q.blame(ModelChange, modelOf)
	chosen := func(o Event) bool { return o.Kind == EffortChange && o.ByUser }
	switch i := slices.IndexFunc(f.Coincides, chosen); {
	case e.ByUser && family(e.From) != family(e.To):
		f.Class = UserSide // a choice of another kind of model, rather than of its successor
	case i >= 0:
		f.Class = Ambiguous
		f.Resolve = &Advice{Kind: RestoreEffort, Value: f.Coincides[i].From}
	}
}

func (q *attribution) blameEffort() {
	f := q.finding
	f.Class, f.Cause = UserSide, CauseEffort
	e := q.blame(EffortChange, effortOf)
	switch {
	case e.From == "" || e.To == "": // the client began or ceased to log it
		f.Class, f.Cause = ModelSide, CauseUnseen
		f.Coincides = f.Coincides[1:]
		f.Breakdown.Remainder += f.Breakdown.Effort
		f.Breakdown.Effort = 0
	case !e.ByUser && (q.suspects[ClientChange] || q.suspects[ModelChange]): // perhaps a new default
		f.Class = Ambiguous
		f.Resolve = &Advice{Kind: RestoreEffort, Value: e.From}
	}
}

// blame puts the event of a kind first among those that coincide, and returns it.
// Where the timeline has none, as after a gradual switch, it makes one.
func (q *attribution) blame(kind EventKind, name circumstance) Event {
	f := q.finding
	if !q.promote(func(e Event) bool { return e.Kind == kind }) {
		e := Event{Date: f.Date, Kind: kind, ByUser: q.data.chose(kind, q.at.From)}
		e.From, e.To, _ = q.data.swap(q.at, name)
		f.Coincides = slices.Insert(f.Coincides, 0, e)
	}
	return f.Coincides[0]
}

// promote moves the nearest coinciding event that matches to the front.
func (q *attribution) promote(match func(Event) bool) bool {
	events := q.finding.Coincides
	i := slices.IndexFunc(events, match)
	if i > 0 {
		e := events[i]
		copy(events[1:], events[:i])
		events[0] = e
	}
	return i >= 0
}

// loggingExplains reports whether an event is a change in the logging of what
// the metric counts.
func (q *attribution) loggingExplains(e Event) bool {
	return slices.ContainsFunc(loggingChanges(), func(l loggingChange) bool {
		return l.logging == e.Logging && l.blurs.Without(q.beyondLogging).Has(q.Num...)
	})
}

// family returns a model's id without its version: "claude-opus".
func family(model string) string {
	return strings.Join(strings.FieldsFunc(model, func(r rune) bool { return r == '-' || '0' <= r && r <= '9' }), "-")
}
