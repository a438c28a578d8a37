package drift

import (
	"cc-canary/internal/canary/incident"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
	"cc-canary/internal/canary/timeline"
	"cc-canary/internal/canary/usual"
)

// Options adjusts an analysis.
type Options struct {
	// Split, unless 0, is the one date to test: the first day of "after".
	Split metric.Date

	// Earlier are the active days before the window, oldest first. The scan takes in all
	// days, and the window only says which are reported on. So a change that goes on has
	// the same date, size and verdict in every window.
	Earlier []metric.Day

	// Usual, if set, stands in for the built-in table, so that a trial can leave its own history out.
	Usual usual.Table
}

// A Result is all that is known of one person's days. Every figure of a metric's change
// comes from one comparison, so that its finding, row and bound can't disagree.
type Result struct {
	Verdict Verdict

	// Reason says why the verdict is Inconclusive, or Suspected and not Confirmed.
	Reason Reason

	// ActiveDays counts those of the window and before it. MoreDays, for TooFewDays, is how
	// many are still missing. No other wait can be promised.
	ActiveDays, MoreDays int

	// Elsewhere, for OtherDate, is the date of the regression.
	Elsewhere metric.Date

	// P is the chance of evidence of a regression at least this strong had nothing changed,
	// allowing for every date and metric tried. It is at most 0.05 with an alarm.
	P float64

	// Findings are the changes that last into the window: those behind the verdict, other
	// worse ones, better ones, then those of weak metrics. The first is the lead.
	Findings []Finding

	// Bounds say what holds of each core metric that has no decisive finding, whatever the verdict.
	Bounds []Bound

	// Moves are the window's changes to a model that thinks less, oldest first.
	Moves []Move

	Past      []PastAlarm         // the latest first
	Incidents []incident.Exposure // those that the window was exposed to, oldest first

	Split       Split
	Metrics     []Row               // in the order of metric.All
	Health      []Health            // one for each active day of the window
	Timeline    []timeline.Event    // of the window, oldest first
	Models      []timeline.ModelUse // of the window, in order of first use
	Comparisons []Comparison        // of each model that did real work with its predecessor
	Visibility  []timeline.Period   // of thinking, oldest first; empty without thinking
	Evidence    Evidence
}

// An Estimate is a factor of change, after over before, with its 95% interval.
type Estimate = stats.Estimate

// A Finding is a change in one metric that chance does not explain. Here and in
// the other results, the fields with a JSON name are in a report's JSON, in this order.
type Finding struct {
	Metric    metric.ID     `json:"metric"`
	Signal    metric.Signal `json:"-"`
	Direction Direction     `json:"direction"`
	Date      metric.Date   `json:"date"` // the first changed day, the same for metrics that changed together
	Class     Class         `json:"class"`

	// End is the first day without the change, or 0 while it lasts. ModelLeft reports that it
	// ended because the model that had it is no longer used; otherwise it recovered.
	End       metric.Date `json:"end"`
	ModelLeft bool        `json:"model_left,omitempty"`
	Days      int         `json:"-"` // active days from Date to End, or to the last day

	// Decisive reports that the finding is behind the verdict. A worse finding that is
	// not, such as a rise in cache misses, can stand beside Holding.
	Decisive bool `json:"decisive"`

	// From and Until are the first day of Before and the last of After: at most 15 active
	// days on each side of Date.
	From, Until metric.Date `json:"-"`
	Model       string      `json:"-"` // if Before and After are of one model alone
	Before      float64     `json:"before"`
	After       float64     `json:"after"`
	Change      Estimate    `json:"change"` // After over Before
	Adjusted    *Estimate   `json:"-"`      // within the same projects; nil if the two sides share too few

	P         float64   `json:"p"` // as in Result
	Cause     Cause     `json:"cause"`
	Breakdown Breakdown `json:"breakdown"`

	// Trigger is what changed, for the causes model, served-model, effort, client and logging.
	Trigger *timeline.Event `json:"-"`

	// Project is private. For CauseProject it is the one that changed, and for CauseMix the
	// one that the work moved to, or empty if it is the kinds of task that changed.
	Project string `json:"-"`

	Earliest metric.Date `json:"earliest"` // of the days that fit nearly as well as Date
	Latest   metric.Date `json:"latest"`
	Pending  int         `json:"pending_days"` // further active days until the evidence for Date is final

	// Clients are the versions that came into use from Earliest to Latest, give or take an
	// active day, oldest first. They are listed, not blamed.
	Clients []string `json:"clients,omitempty"`

	// Incident is the known incident, among Result.Incidents, that fits in date and kind.
	Incident incident.ID `json:"incident,omitempty"`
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

// A Move is a change of the most used model, and what each model did in one metric.
type Move struct {
	timeline.Event
	Metric        metric.ID
	Before, After float64 // of From and of To, on up to 15 active days each

	// Usual is After over Before for other people. It is 0 if the table of usual levels lacks
	// one of the models, and the move is then untestable.
	Usual float64
}

// A PastAlarm is an alarm that is not behind the verdict, and what became of it.
type PastAlarm struct {
	Metric metric.ID     `json:"metric"`
	Signal metric.Signal `json:"signal"`
	Fate   Fate          `json:"fate"`
	Date   metric.Date   `json:"date"`         // the first changed day
	End    metric.Date   `json:"end,omitzero"` // the first day without the change, unless it was withdrawn
}

// Fate says why an alarm is over.
type Fate string

// The fates.
const (
	Recovered Fate = "recovered"  // the metric was back at its old level before the window
	ModelLeft Fate = "model-left" // the model that had the change was given up before the window
	Withdrawn Fate = "withdrawn"  // the first days after the date raised it, and later ones don't bear it out
)
