package drift

import "cc-canary/internal/metric"

// A Finding is a change in one metric that chance does not explain.
type Finding struct {
	Metric    metric.ID
	Signal    metric.Signal
	Direction Direction

	// Decisive reports that the finding is behind the verdict. A worse finding
	// that is not, such as a rise in cache misses, can stand beside Holding.
	Decisive bool

	Date metric.Date // the first changed day
	End  metric.Date // the first day back at the old level; 0 while the change lasts
	Days int         // active days from Date to End

	Before, After float64   // ratios of sums in the metric's unit; After is from Date to End
	Change        Estimate  // with days weighted as the test weighs them
	Adjusted      *Estimate // within the same projects and tasks; nil if the two sides share too few

	// P is the chance of a change at least this large had nothing changed,
	// allowing for every date and metric tried.
	P float64

	// Supporting reports that the metric was tested only at the date that
	// another finding gave, so that P allows for the metrics tried alone.
	Supporting bool

	Class     Class
	Cause     Cause
	Breakdown Breakdown
	Coincides []Event // what else changed within two active days of Date

	// Project is private. It is the project that the change is confined to, or
	// that the work moved to; empty if there is no such project.
	Project string

	// Resolve says what would part the causes of an Ambiguous finding.
	Resolve *Advice
}

// Ongoing reports whether the change lasts to the last day.
func (f *Finding) Ongoing() bool { return f.End == 0 }

// Direction says whether a change is for the worse.
type Direction string

// The directions.
const (
	Worse  Direction = "worse"
	Better Direction = "better"
)

// Class says on whose side the cause of a change lies.
type Class string

// The classes.
const (
	ModelSide Class = "model-side" // it holds within the same projects and tasks
	UserSide  Class = "user-side"  // it goes away with the mix held fixed, or follows the user's setting
	Ambiguous Class = "ambiguous"  // the data can't part the two
)

// Cause is the likeliest reason for a change.
type Cause string

// The causes. Where one names an event, Finding.Coincides starts with it.
const (
	CauseMix         Cause = "mix"          // other projects or kinds of task
	CauseProject     Cause = "project"      // one project changed, and the others did not
	CauseModel       Cause = "model"        // another model
	CauseEffort      Cause = "effort"       // another effort setting: the user's, or a new default
	CauseClient      Cause = "client"       // another client version
	CauseServedModel Cause = "served-model" // replies came from a model that was not asked for
	CauseLogging     Cause = "logging"      // the client changed what it logs at the same time
	CauseUnseen      Cause = "unseen"       // nothing that the logs show
)

// A Breakdown divides a change among its possible causes. The parts add up to
// 1, and one that worked against the change is negative. They are taken in this
// order, so of two causes that always went together the first gets it all.
type Breakdown struct {
	Mix       float64 `json:"mix"` // projects and kinds of task
	Model     float64 `json:"model"`
	Effort    float64 `json:"effort"`
	Client    float64 `json:"client"`
	Remainder float64 `json:"remainder"`
}

// An Event is a change in the circumstances of the work.
type Event struct {
	Date     metric.Date // the first active day under the new circumstances
	Kind     EventKind
	From, To string  // models, client versions or effort levels; for LoggingChange, client versions
	ByUser   bool    // the user ran /model or /effort about then
	Logging  Logging // for LoggingChange
}

// EventKind says what changed.
type EventKind string

// The kinds of event. The first three follow what did most of each day's work.
const (
	ModelChange       EventKind = "model"
	ClientChange      EventKind = "client"
	EffortChange      EventKind = "effort"
	ServedModelChange EventKind = "served-model" // replies began to come from a model not asked for, To
	LoggingChange     EventKind = "logging"      // never scored
)

// Logging is a change in what the client records, rather than in what it does.
type Logging string

// The changes in logging.
const (
	ThinkingHidden  Logging = "thinking-hidden"  // thinking lost its text
	ThinkingShown   Logging = "thinking-shown"   // thinking got its text back
	OutputCorrected Logging = "output-corrected" // output tokens are no longer placeholders
	SearchInShell   Logging = "search-in-shell"  // Grep and Glob gave way to the shell
	ReadsInShell    Logging = "reads-in-shell"   // most reads moved to the shell
	NewTokenizer    Logging = "new-tokenizer"    // the same text makes about 30% more tokens
	EffortLogged    Logging = "effort-logged"    // the effort setting is recorded
	ThinkingCounted Logging = "thinking-counted" // thinking tokens are recorded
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

// ModelUse is how much one model was used.
type ModelUse struct {
	Model       string
	First, Last metric.Date
	Days        int
	Replies     int64
}

// A Comparison sets model B against model A on the projects and kinds of task
// that both worked on. It has no bearing on the verdict.
type Comparison struct {
	A, B string

	// Comparable is false, and Differences empty, when they share too little.
	Comparable bool

	SharedProjects int
	SharedTasks    int // kinds of task
	DaysA, DaysB   int // active days of shared work
	Differences    []Difference
}

// A Difference is one metric in a Comparison. Metrics that lack the data, or
// whose unit depends on the model, are left out.
type Difference struct {
	Metric   metric.ID
	A, B     float64  // ratios of sums on the shared work, in the metric's unit
	Adjusted Estimate // B over A, within projects and kinds of task

	// Direction is set if B differs by more than chance gives among this many
	// metrics, and is otherwise empty.
	Direction Direction
}

// A Period is a stretch of days with one visibility of thinking.
type Period struct {
	Visibility     Visibility
	From, Until    metric.Date // both included
	Days           int         // with thinking
	Blocks, Hidden int64
}

// Visibility says whether the logs hold the text of thinking.
type Visibility string

// The visibilities. Each occurs at most once in a result.
const (
	Visible    Visibility = "visible"    // at most a tenth of the blocks are hidden
	Transition Visibility = "transition" // a mixture
	Hidden     Visibility = "hidden"     // at least nine tenths are
)
