package drift

import "cc-canary/internal/canary/metric"

// A Finding is a change in one metric that chance does not explain.
type Finding struct {
	Metric    metric.ID
	Signal    metric.Signal
	Direction Direction

	// Decisive reports that the finding is behind the verdict. A worse finding
	// that is not, such as a rise in cache misses, can stand beside Holding.
	Decisive bool

	Date metric.Date // the first changed day
	End  metric.Date // the first day without the change; 0 while it lasts
	Days int         // active days from Date to End

	// ModelLeft reports that the change ended because the model that had it is no longer used,
	// and the others can't be compared with it. Otherwise it ended by recovering.
	ModelLeft bool

	// Before, After, Model and Change are those of the metric's [MetricResult], if this is its
	// first finding. After is from Date to End.
	Before, After float64
	Model         string
	Change        Estimate

	Adjusted *Estimate // within the same projects and tasks; nil if the two sides share too few

	// P is the chance of a change at least this large had nothing changed,
	// allowing for every date and metric tried.
	P float64

	// Supporting reports that the metric was tested only at the date that
	// another finding gave, so that P allows for the metrics tried alone.
	Supporting bool

	// Raised, unless 0, is an earlier day on which the evidence was enough to raise the alarm.
	// It has weakened since, but is enough to keep it, and P is above SuspectLevel.
	Raised metric.Date

	Class     Class
	Cause     Cause
	Breakdown Breakdown
	Coincides []Event // what else changed within two active days of Date

	// Project is private. It is the project that the change is confined to, or
	// that the work moved to; empty if there is no such project.
	Project string

	// Unmet are the criteria that its cause keeps it from meeting: WithinProjects, NotOwnSetting
	// and NotLogging. It is empty exactly if the class is ModelSide.
	Unmet []Criterion

	// Updates, for CauseClient, is how often the client changed in the days compared, if that
	// is so often that one update near Date may be chance. Otherwise it is 0.
	Updates int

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

// DirectionOf returns the direction of a change in which higher is worse.
func DirectionOf(harm float64) Direction {
	if harm > 0 {
		return Worse
	}
	return Better
}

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

// The causes, each the largest part of its [Breakdown]. Where one names an event,
// Finding.Coincides starts with it.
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
	Mix       float64 `json:"mix"` // projects and kinds of task, and a change that one project alone has
	Model     float64 `json:"model"`
	Effort    float64 `json:"effort"`
	Client    float64 `json:"client"`
	Remainder float64 `json:"remainder"`
}
