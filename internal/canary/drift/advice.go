package drift

import (
	"slices"

	"cc-canary/internal/canary/metric"
)

// Advice is a step that the evidence suggests.
type Advice struct {
	Kind    AdviceKind
	Value   string      // a model, client version or effort level
	Project string      // private
	Days    int         // active days for Wait, calendar days for WidenWindow
	Date    metric.Date // the change that it is about, if any
	Metric  metric.ID   // the finding that it is about, if any
}

// AdviceKind says what to do.
type AdviceKind string

// The kinds of advice, and the fields that each uses.
const (
	PinModel      AdviceKind = "pin-model"      // go back to the model Value
	PinClient     AdviceKind = "pin-client"     // go back to the client version Value
	RestoreEffort AdviceKind = "restore-effort" // set the effort to Value
	RaiseEffort   AdviceKind = "raise-effort"   // thinking fell for no visible reason: set the effort explicitly
	CheckProject  AdviceKind = "check-project"  // look at what changed in Project about Date; without a Project, in the kind of task
	RevisitWork   AdviceKind = "revisit-work"   // work for Days in Project, as before Date, to part the work from the model
	ReportIt      AdviceKind = "report-it"      // nothing on the user's side explains it: tell the vendor
	Wait          AdviceKind = "wait"           // run again after Days more active days
	WidenWindow   AdviceKind = "widen-window"   // run again with a window of Days
	NameDate      AdviceKind = "name-date"      // a date known beforehand, given as Options.Split, shows smaller changes
)

// advise returns the steps that the evidence suggests, each kind once.
func (a *analysis) advise(r *Result) []Advice {
	var all []Advice
	add := func(advice Advice) {
		if !slices.ContainsFunc(all, func(o Advice) bool { return o.Kind == advice.Kind }) {
			all = append(all, advice)
		}
	}
	for _, f := range r.Findings {
		// What is over needs no remedy, nor does more or less work for each turn.
		if f.Direction != Worse || !f.Ongoing() || a.isWeak(f.Metric) {
			continue
		}
		for _, advice := range remedies(&f) {
			advice.Date = f.Date
			advice.Metric = f.Metric
			add(advice)
		}
	}
	i := slices.IndexFunc(r.Findings, func(f Finding) bool { return f.Decisive && f.Class == ModelSide })
	if i >= 0 && r.Verdict == Confirmed {
		add(Advice{Kind: ReportIt, Date: r.Findings[i].Date, Metric: r.Findings[i].Metric})
	}
	if r.Ongoing && slices.Contains(r.Unmet, StrongEvidence) {
		add(Advice{Kind: Wait, Days: MinDays})
	}
	if s := r.Shortfall; s != nil {
		if s.Window > 0 {
			add(Advice{Kind: WidenWindow, Days: s.Window})
		}
		if s.MoreDays > 0 {
			add(Advice{Kind: Wait, Days: s.MoreDays})
		}
	}
	if !r.Verdict.Alarm() && a.opts.Split == 0 && len(a.days) >= 2*MinSide {
		add(Advice{Kind: NameDate})
	}
	return all
}

// remedies returns what might undo a change for the worse.
func remedies(f *Finding) []Advice {
	var steps []Advice
	if f.Resolve != nil {
		steps = append(steps, *f.Resolve)
	}
	undo := func(kind AdviceKind) {
		if len(f.Coincides) > 0 && f.Coincides[0].From != "" {
			steps = append(steps, Advice{Kind: kind, Value: f.Coincides[0].From})
		}
	}
	switch f.Cause {
	case CauseMix, CauseProject:
		steps = append(steps, Advice{Kind: CheckProject, Project: f.Project})
	case CauseModel, CauseServedModel:
		undo(PinModel)
	case CauseEffort:
		undo(RestoreEffort)
	case CauseClient:
		undo(PinClient)
	case CauseUnseen:
		if f.Signal == metric.Thinking {
			steps = append(steps, Advice{Kind: RaiseEffort})
		}
		steps = append(steps, Advice{Kind: ReportIt})
	case CauseLogging:
	}
	return steps
}
