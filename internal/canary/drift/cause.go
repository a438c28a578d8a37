package drift

import (
	"math"
	"slices"
	"strings"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// An inquiry looks for the cause of one change.
type inquiry struct {
	*change
	sides         []side
	raw, adjusted contrast
	shared        bool // the two sides have enough like work for adjusted
	suspects      map[EventKind]bool
	beyondLogging record.Set
	finding       *Finding
}

// breakDown holds one more circumstance fixed at a time, and credits each with
// what that takes away from the change.
func (q *inquiry) breakDown() {
	b := &q.finding.Breakdown
	if !q.shared {
		b.Mix = 1
		return
	}
	last := q.adjusted
	left := clamp(last.change/q.raw.change, -1, 2)
	b.Mix = 1 - left
	for _, level := range []struct {
		grouping grouping
		kind     EventKind
		part     *float64
	}{{byMixModel, ModelChange, &b.Model}, {byMixEffort, EffortChange, &b.Effort}, {byMixClient, ClientChange, &b.Client}} {
		next, ok := q.within(level.grouping, q.sides, q.raw)
		if !ok {
			if q.suspects[level.kind] {
				*level.part, left = left, 0
				break
			}
			continue
		}
		// Finer strata add noise, and a difference within it is no one's doing.
		noise := math.Sqrt(max(0, next.se*next.se-last.se*last.se))
		if math.Abs(next.change-last.change) > 2*noise || q.suspects[level.kind] && math.Abs(next.change) < math.Abs(last.change) {
			now := clamp(next.change/q.raw.change, -1, 2)
			*level.part, left, last = left-now, now, next
		}
	}
	b.Remainder = left
}

// classify names the cause, and whose side it is on.
func (q *inquiry) classify() {
	f, b := q.finding, &q.finding.Breakdown
	if !q.holds() {
		q.blameMix()
		return
	}
	if project, ok := q.confinedTo(); ok {
		f.Class, f.Cause, f.Project = UserSide, CauseProject, project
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
		f.Resolve.Date, f.Resolve.Metric = f.Date, f.Metric
	}
}

// holds reports whether the change is there within the same projects and tasks.
func (q *inquiry) holds() bool {
	kept := q.adjusted.change / q.raw.change
	_, _, moved := q.work.swap(q.at, projectOf)
	switch {
	case !q.shared || kept <= 0:
		return false
	case kept >= 0.75 && moved < 0.3 && q.adjusted.overlap >= 0.6*q.raw.overlap:
		return true // the work hardly changed, so the test of the whole stands
	default:
		size := math.Abs(q.adjusted.change)
		return size >= q.leastOver(q.at) && studentTail(size/q.adjusted.se, q.adjusted.df()) <= confirmLevel
	}
}

func (q *inquiry) blameMix() {
	f := q.finding
	f.Class, f.Cause = UserSide, CauseMix
	from, to, rise := q.work.swap(q.at, projectOf)
	if rise < 0.15 { // it is the tasks that changed
		from, to = "", ""
	}
	f.Project = to
	if !q.shared || q.adjusted.change/q.raw.change >= 0.5 {
		f.Class = Ambiguous
		f.Resolve = &Advice{Kind: RevisitWork, Project: from, Days: 2 * MinSide, Date: f.Date, Metric: f.Metric}
	}
}

// confinedTo returns the project that has the change if the others clearly don't.
func (q *inquiry) confinedTo() (string, bool) {
	busy := q.work.shares(q.at.from, q.at.to, projectOf).ranked()
	for _, project := range busy[:min(len(busy), 3)] {
		own, others := slices.Clone(q.sides), slices.Clone(q.sides)
		for i, c := range q.work.cells {
			if c.Project == project {
				others[i] = neither
			} else {
				own[i] = neither
			}
		}
		in, ok := q.within(q.sameWork(), own, q.raw)
		out, okToo := q.within(q.sameWork(), others, q.raw)
		if ok && okToo && out.change/q.raw.change < 0.25 && in.change/q.raw.change > 1 &&
			math.Abs(in.change-out.change) > 2.5*math.Hypot(in.se, out.se) {
			return project, true
		}
	}
	return "", false
}

func (q *inquiry) blameModel() {
	f := q.finding
	f.Cause = CauseModel
	e := q.blame(ModelChange, modelOf)
	chosen := func(o Event) bool { return o.Kind == EffortChange && o.ByUser }
	switch i := slices.IndexFunc(f.Coincides, chosen); {
	case e.ByUser && family(e.From) != family(e.To):
		f.Class = UserSide // a choice of another kind of model, rather than of its successor
	case i >= 0:
		f.Class, f.Resolve = Ambiguous, &Advice{Kind: RestoreEffort, Value: f.Coincides[i].From}
	}
}

func (q *inquiry) blameEffort() {
	f := q.finding
	f.Class, f.Cause = UserSide, CauseEffort
	e := q.blame(EffortChange, effortOf)
	switch {
	case e.From == "" || e.To == "": // the client began or ceased to log it
		f.Class, f.Cause, f.Coincides = ModelSide, CauseUnseen, f.Coincides[1:]
		f.Breakdown.Remainder, f.Breakdown.Effort = f.Breakdown.Remainder+f.Breakdown.Effort, 0
	case !e.ByUser && (q.suspects[ClientChange] || q.suspects[ModelChange]): // perhaps a new default
		f.Class, f.Resolve = Ambiguous, &Advice{Kind: RestoreEffort, Value: e.From}
	}
}

// blame puts the event of a kind first among those that coincide, and returns it.
// Where the timeline has none, as after a gradual switch, it makes one.
func (q *inquiry) blame(kind EventKind, name func(*metric.Cell) string) Event {
	f := q.finding
	if !q.promote(func(e Event) bool { return e.Kind == kind }) {
		e := Event{Date: f.Date, Kind: kind, ByUser: q.work.chose(kind, q.at.from)}
		e.From, e.To, _ = q.work.swap(q.at, name)
		f.Coincides = slices.Insert(f.Coincides, 0, e)
	}
	return f.Coincides[0]
}

// promote moves the nearest coinciding event that matches to the front.
func (q *inquiry) promote(match func(Event) bool) bool {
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
func (q *inquiry) loggingExplains(e Event) bool {
	return slices.ContainsFunc(loggingChanges, func(l loggingChange) bool {
		return l.logging == e.Logging && l.blurs&record.SetOf(q.Num...)&^q.beyondLogging != 0
	})
}

// family returns a model's id without its version: "claude-opus".
func family(model string) string {
	return strings.Join(strings.FieldsFunc(model, func(r rune) bool { return r == '-' || '0' <= r && r <= '9' }), "-")
}
