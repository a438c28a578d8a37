package drift

import (
	"cmp"
	"math"
	"slices"

	"cc-canary/internal/canary/incident"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
	"cc-canary/internal/canary/timeline"
)

// Class says on whose side the cause of a change lies.
type Class string

// The classes.
const (
	ModelSide Class = "model-side" // it holds within the same projects and tasks
	UserSide  Class = "user-side"  // it goes away with the mix held fixed, or follows the user's setting
	Ambiguous Class = "ambiguous"  // the logs can't part the two
)

// Cause is the likeliest reason for a change.
type Cause string

// The causes.
const (
	CauseMix         Cause = "mix"          // other projects or kinds of task
	CauseProject     Cause = "project"      // one project changed, and the others did not
	CauseModel       Cause = "model"        // another model
	CauseEffort      Cause = "effort"       // another effort setting: the user's, or a new default
	CauseClient      Cause = "client"       // the only update of the client in weeks
	CauseServedModel Cause = "served-model" // replies came from a model that was not asked for
	CauseLogging     Cause = "logging"      // the client changed what it logs at the same time
	CauseUnseen      Cause = "unseen"       // nothing that the logs show takes half of it away
)

// A Breakdown divides a change among its possible causes. Each part is the share that goes
// away with that circumstance held fixed, as far as any is left: they are from 0 to 1, and
// add up to 1. The part of a named cause is at least half.
type Breakdown struct {
	Mix       float64 `json:"mix"` // projects and kinds of task, and a change that one project alone has
	Model     float64 `json:"model"`
	Effort    float64 `json:"effort"`
	Client    float64 `json:"client"`
	Remainder float64 `json:"remainder"`
}

// explain gives each change its finding. One that confirms a regression then leads.
func explain(changes []change, incidents []incident.Exposure) []change {
	for i, c := range changes {
		shown := c.clearest(c.direction).figures()
		f := Finding{
			Metric: c.ID, Signal: c.Signal, Direction: c.direction, Decisive: c.decisive(),
			Date:     cmp.Or(c.given, c.date(c.onset())),
			Earliest: cmp.Or(c.given, c.date(c.likely.From)), Latest: cmp.Or(c.given, c.date(c.likely.To-1)),
			End: c.date(c.end), ModelLeft: c.fate == ModelLeft,
			Days: c.end - c.onset(), Pending: max(0, c.onset()+Span-len(c.days)),
			From: c.date(c.before.From), Until: c.date(c.after.To - 1),
			Before: *shown.before, After: *shown.after, Model: shown.model, Change: *shown.change,
			P: min(SuspectLevel, Chance(c.strength, c.level())), Clients: c.clients(), Incident: c.incident(incidents),
		}
		f.Cause, f.Class, f.Trigger = c.blame(&f)
		f.Breakdown.settle(f.Cause)
		changes[i].finding = f
	}
	lead, _ := confirming(changes)
	if lead > 0 {
		return slices.Concat(changes[lead:lead+1], changes[:lead], changes[lead+1:])
	}
	return changes
}

// blame gives a finding its breakdown, and returns its cause, its class and what changed. The cause
// is the first circumstance that takes half of the change away when it is held fixed, or that changed
// so cleanly that nothing is left to compare; or else one that can't be held fixed.
func (c change) blame(f *Finding) (Cause, Class, *timeline.Event) {
	projects, tasks := c.holding(timeline.ProjectOf), c.holding(timeline.TaskOf)
	if projects.Testable() {
		f.Adjusted = new(projects.Estimate())
	}
	model, byModel := c.swap(timeline.ModelChange, timeline.ModelOf)
	effort, byEffort := c.swap(timeline.EffortChange, timeline.EffortOf)
	byMix := max(c.taken(projects), c.taken(tasks))
	if c.PerModel { // the model was held fixed too, and that part is its own
		byMix = max(0, byMix-byModel)
	}
	f.Breakdown = Breakdown{Mix: byMix, Model: byModel, Effort: byEffort}

	served := c.event(func(e timeline.Event) bool { return e.Kind == timeline.ServedModelChange })
	switch {
	case byMix >= 0.5:
		return CauseMix, c.blameMix(f, projects, tasks), nil
	case byModel >= 0.5 && served != nil:
		return CauseServedModel, ModelSide, served
	case byModel >= 0.5 && model.ByUser && metric.Family(model.From) != metric.Family(model.To):
		return CauseModel, UserSide, model // a choice of another kind of model, rather than of its successor
	case byModel >= 0.5 && effort != nil && effort.ByUser:
		return CauseModel, Ambiguous, model
	case byModel >= 0.5:
		return CauseModel, ModelSide, model
	case byEffort >= 0.5 && !effort.ByUser && (len(f.Clients) > 0 || model != nil):
		return CauseEffort, Ambiguous, effort // it may be a new default
	case byEffort >= 0.5:
		return CauseEffort, UserSide, effort
	}
	f.Project = c.confinedTo()
	inShell := c.event(func(e timeline.Event) bool { return e.Logging == timeline.ReadsInShell })
	update := c.loneUpdate()
	switch {
	case f.Project != "":
		return CauseProject, UserSide, nil
	case inShell != nil && c.Signal == metric.Care && math.Abs(c.Log) < -halving: // too few are missed for more
		return CauseLogging, Ambiguous, inShell
	case update != nil:
		return CauseClient, ModelSide, update
	default:
		return CauseUnseen, ModelSide, nil
	}
}

// blameMix gives a finding the project that the work moved to, if that explains it rather than the
// kinds of task, and returns its class.
func (c change) blameMix(f *Finding, projects, tasks stats.Change) Class {
	held := tasks
	_, moved := timeline.Swap(c.in(c.before), c.in(c.after), timeline.ProjectOf)
	if moved != "" && c.taken(projects) >= 0.5 {
		f.Project = moved
		held = projects
	}
	if held.Odds(c.Log) > holdOdds {
		return Ambiguous // like work is too little to say that it lacks the change
	}
	return UserSide
}

// settle makes the parts add up to 1. Two circumstances that changed together each take the
// same share away, so the cause has its part first. One that no comparison measures has all.
func (b *Breakdown) settle(cause Cause) {
	own := map[Cause]*float64{
		CauseMix: &b.Mix, CauseProject: &b.Mix, CauseModel: &b.Model, CauseServedModel: &b.Model,
		CauseEffort: &b.Effort, CauseClient: &b.Client, CauseLogging: &b.Client, CauseUnseen: &b.Remainder,
	}[cause]
	if cause != CauseUnseen && *own < 0.5 {
		*own = 1
	}
	left := 1 - *own
	for _, part := range []*float64{&b.Mix, &b.Model, &b.Effort, &b.Client} {
		if part != own {
			*part = min(*part, left)
			left -= *part
		}
	}
	b.Remainder += left
}

// holding repeats the change's comparison with a circumstance held fixed too, leaving out the work
// under some of its values.
func (c change) holding(held timeline.Circumstance, without ...string) stats.Change {
	series := &stats.Series{Scale: c.tested.Scale}
	for day := c.before.From; day < c.after.To; day++ {
		for cell := range metric.Cells(c.days[day : day+1]) {
			if !slices.Contains(without, held(cell)) {
				c.tested.Add(series, day, c.stratum(cell)+held(cell), cell)
			}
		}
	}
	return Test().Between(series, c.before, c.after)
}

// taken returns the share of the change that another comparison of its days lacks. Sizes are
// differences over means rather than logs, in which tenfold is only half of a hundredfold.
func (c change) taken(held stats.Change) float64 {
	return min(1, max(0, 1-math.Tanh(held.Log/2)/math.Tanh(c.Log/2)))
}

// swap returns how a setting differs between the two sides, at once or gradually, and the share of
// the change that goes with it. They are nil and 0 if it doesn't.
func (c change) swap(kind timeline.EventKind, name timeline.Circumstance) (*timeline.Event, float64) {
	lost, gained := timeline.Swap(c.in(c.before), c.in(c.after), name)
	if gained == "" {
		return nil, 0
	}
	sudden := c.event(func(e timeline.Event) bool { return e.Kind == kind && e.To == gained })
	gradual := &timeline.Event{Date: c.date(c.onset()), Kind: kind, From: lost, To: gained, ByUser: timeline.Chose(c.days, kind, c.onset())}
	return cmp.Or(sudden, gradual), c.taken(c.holding(name))
}

// fits reports whether an event is on one of the likely dates, give or take one: an update in the
// evening shows on the next day.
func (c change) fits(e timeline.Event) bool {
	return c.likely.From-1 <= c.index(e.Date) && c.index(e.Date) <= c.likely.To
}

// event returns the first matching event that fits the change, or nil.
func (c change) event(match func(timeline.Event) bool) *timeline.Event {
	for _, e := range c.events {
		if match(e) && c.fits(e) {
			return &e
		}
	}
	return nil
}

// clients returns the versions whose coming into use fits the change.
func (c change) clients() []string {
	var clients []string
	for _, e := range c.events {
		if e.Kind == timeline.ClientChange && c.fits(e) {
			clients = append(clients, e.To)
		}
	}
	slices.SortFunc(clients, metric.CompareClients)
	return slices.Compact(clients)
}

// loneUpdate returns the update of the client that came with a change, if there was no other
// in the days before. Most people update every other day, so for them one is always near and
// means nothing. Only MinSide days after the date count, so that later days can't move the blame.
func (c change) loneUpdate() *timeline.Event {
	updates := slices.DeleteFunc(slices.Clone(c.events), func(e timeline.Event) bool {
		day := c.index(e.Date)
		return e.Kind != timeline.ClientChange || day <= c.before.From || day >= c.onset()+MinSide
	})
	if len(updates) != 1 || math.Abs(float64(c.index(updates[0].Date)-c.onset())) > 1 {
		return nil
	}
	return &updates[0]
}

// confinedTo returns the project that has a change if the others clearly don't, or "".
func (c change) confinedTo() string {
	for _, project := range timeline.Replies(c.in(c.after), timeline.ProjectOf).Ranked() {
		rest := c.holding(timeline.ProjectOf, project)
		if rest.Testable() && c.taken(rest) >= 0.5 && math.Abs(c.Log-rest.Log) >= KnownLevel*rest.SE {
			return project
		}
	}
	return ""
}

// incident returns the one that can account for a change, preferring one that was seen: one that
// moves the metric its way and held on its date, or that ended about then, for a move back.
func (c change) incident(exposures []incident.Exposure) (fitting incident.ID) {
	about := func(date metric.Date) bool {
		return date != 0 && c.likely.From-MinSide <= c.index(date) && c.index(date) < c.likely.To+MinSide
	}
	date := c.date(c.onset())
	for _, e := range exposures {
		worse, moves := e.Moves(c.ID)
		// A trait of a model explains only a change that came with it.
		held := e.Predecessor == "" && e.Start != 0 && e.Start <= date && (e.End == 0 || date < e.End)
		fits := e.Predecessor == "" && about(e.End)
		if worse == (c.direction == Worse) {
			fits = about(e.Start) || held
		}
		switch {
		case !moves || !fits || e.Outcome == incident.Absent:
		case e.Outcome == incident.Seen:
			return e.ID
		default:
			fitting = e.ID
		}
	}
	return fitting
}
