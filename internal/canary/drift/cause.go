package drift

import (
	"math"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
)

// classify names the cause, and whose side it is on. The cause is always the largest part of
// the breakdown. What else is known can only say more exactly what that part was, or cast
// doubt on the class.
func (q *attribution) classify() {
	f := q.finding
	f.Class = ModelSide
	switch b := &f.Breakdown; max(b.Mix, b.Model, b.Effort, b.Client, b.Remainder) {
	case b.Remainder:
		f.Cause = CauseUnseen
	case b.Mix:
		q.blameMix()
	case b.Model:
		q.blameModel()
	case b.Effort:
		q.blameEffort()
	default:
		q.blameClient()
	}
	if f.Cause == CauseMix || f.Cause == CauseProject || !q.holds() {
		q.doubt(WithinProjects, q.revisit())
	}
	if i := slices.IndexFunc(f.Coincides, q.loggingExplains); i >= 0 {
		q.doubt(NotLogging, undoLogging(f.Coincides[i]))
	}
	if f.Resolve != nil {
		f.Resolve.Date = f.Date
		f.Resolve.Metric = f.Metric
	}
}

// doubt notes a criterion that the finding fails. One that was model-side is then ambiguous,
// until the step is taken.
func (q *attribution) doubt(criterion Criterion, step Advice) {
	f := q.finding
	f.Unmet = append(f.Unmet, criterion)
	if f.Class == ModelSide {
		f.Class = Ambiguous
		f.Resolve = &step
	}
}

// revisit returns the step that parts the work from the model: to do the old work again.
func (q *attribution) revisit() Advice {
	from, _ := q.movedProjects()
	return Advice{Kind: RevisitWork, Project: from, Days: 2 * MinSide}
}

// undoLogging returns the step that parts a change in logging from one in behaviour.
func undoLogging(e Event) Advice {
	if e.From == e.To || e.From == "" {
		return Advice{Kind: Wait, Days: MinDays}
	}
	return Advice{Kind: PinClient, Value: e.From}
}

// holds reports whether the change is there within the same projects and tasks.
func (q *attribution) holds() bool {
	kept := q.adjusted.Change / q.raw.Change
	_, _, moved := q.data.swap(q.at, projectOf)
	switch {
	case !q.shared || kept <= 0:
		return false
	case kept >= sameMixKept && moved < sameMixMoved && q.adjusted.Overlap >= sameMixOverlap*q.raw.Overlap:
		return true // the work hardly changed, so the test of the whole stands
	default:
		size := math.Abs(q.adjusted.Change)
		return size >= q.leastOver(q.at) && stats.StudentTail(size/q.adjusted.SE, q.adjusted.DF()) <= ConfirmLevel
	}
}

// movedProjects returns the projects that the work moved from and to, or none if it is the
// tasks that changed.
func (q *attribution) movedProjects() (from, to string) {
	from, to, rise := q.data.swap(q.at, projectOf)
	if rise < movedShare {
		return "", ""
	}
	return from, to
}

// blameMix leaves the class to be doubted unless the mix is clearly the whole story.
func (q *attribution) blameMix() {
	f := q.finding
	if q.confined {
		f.Class = UserSide
		f.Cause = CauseProject
		return
	}
	f.Cause = CauseMix
	_, f.Project = q.movedProjects()
	if q.shared && !q.holds() && q.adjusted.Change/q.raw.Change < ambiguousKept {
		f.Class = UserSide
	}
}

func (q *attribution) blameModel() {
	f := q.finding
	if q.sign == worse && q.promote(func(e Event) bool { return e.Kind == ServedModelChange }) {
		f.Cause = CauseServedModel
		return
	}
	f.Cause = CauseModel
	e := q.blame(ModelChange, modelOf)
	chosen := func(o Event) bool { return o.Kind == EffortChange && o.ByUser }
	switch i := slices.IndexFunc(f.Coincides, chosen); {
	case e.ByUser && metric.Family(e.From) != metric.Family(e.To):
		f.Class = UserSide // a choice of another kind of model, rather than of its successor
		f.Unmet = append(f.Unmet, NotOwnSetting)
	case i >= 0:
		q.doubt(NotOwnSetting, Advice{Kind: RestoreEffort, Value: f.Coincides[i].From})
	}
}

func (q *attribution) blameEffort() {
	f := q.finding
	f.Cause = CauseEffort
	e := q.blame(EffortChange, effortOf)
	newDefault := !e.ByUser && (q.suspects[ClientChange] || q.suspects[ModelChange])
	if !newDefault {
		f.Class = UserSide
	}
	q.doubt(NotOwnSetting, Advice{Kind: RestoreEffort, Value: e.From})
}

func (q *attribution) blameClient() {
	f := q.finding
	if q.promote(q.loggingExplains) {
		f.Cause = CauseLogging
		return
	}
	f.Cause = CauseClient
	q.blame(ClientChange, clientOf)
	if q.updates >= fewUpdates && q.updates*daysPerUpdate >= q.at.To-q.at.Lo {
		f.Updates = q.updates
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
