// Package drift decides whether the metrics of a history changed, when, by how
// much and why.
//
// It takes days of counts and returns values, never prose. It does no I/O, and
// the same days give the same result on every run. docs/method.md describes
// the statistics and their measured error rates.
//
// A change is always a factor, after over before: 0.3 is a fall of 70%, and 1
// is no change. No number in a result is NaN or infinite; one that can't be
// computed is nil. A date that doesn't apply is 0. The only private strings are
// the fields named Project.
package drift

import "cc-canary/internal/metric"

// Options adjusts an analysis.
type Options struct {
	// Split, unless 0, is the one date to test: the first day of "after".
	Split metric.Date

	// From and Until are the window that the days come from, and Oldest is the
	// first day with logs, in the window or not. They are optional, and serve
	// only to say whether a longer window would help.
	From, Until, Oldest metric.Date
}

// A Result is the analysis of one person's days.
type Result struct {
	Verdict Verdict

	// Unmet lists what a Suspected verdict lacks to be Confirmed.
	Unmet []Criterion

	// Shortfall says why a verdict is Inconclusive, and is nil for the others.
	Shortfall *Shortfall

	// P is the chance of evidence of a regression at least this strong had
	// nothing changed, allowing for every date and metric tried. It is 1 when
	// there is no evidence or no test.
	P float64

	// Signals are the independent kinds of signal that got worse.
	Signals []metric.Signal

	// Ongoing reports whether a regression behind the verdict lasts to the last day.
	Ongoing bool

	// Sensitivity is what these logs could have shown of the metric where they
	// show the most. It is nil when nothing could be tested.
	Sensitivity *Sensitivity

	Split       Split
	Health      []Health       // one for each active day
	Metrics     []MetricResult // in the order of metric.All
	Findings    []Finding      // decisive, other worse, better, then those of weak metrics; the strongest first
	Timeline    []Event        // oldest first
	Models      []ModelUse     // in order of first use
	Comparisons []Comparison   // of each model that did real work with the one before it
	Advice      []Advice       // the most useful first
	Visibility  []Period       // of thinking, oldest first; empty without thinking
	Evidence    Evidence
}

// Verdict is the answer to "did it get worse?".
type Verdict string

// The verdicts.
const (
	Holding      Verdict = "HOLDING"
	Suspected    Verdict = "SUSPECTED REGRESSION"
	Confirmed    Verdict = "CONFIRMED REGRESSION"
	Inconclusive Verdict = "INCONCLUSIVE"
)

// Alarm reports whether the verdict is a regression, suspected or confirmed.
func (v Verdict) Alarm() bool { return v == Suspected || v == Confirmed }

// A Criterion is something that a confirmed regression must meet.
type Criterion string

// The criteria.
const (
	StrongEvidence Criterion = "strong-evidence" // worse at the 1% level
	TwoSignals     Criterion = "two-signals"     // by a size that matters, in two independent kinds of signal
	WithinProjects Criterion = "within-projects" // it holds within the same projects and tasks
	NotOwnSetting  Criterion = "not-own-setting" // no setting of the user's explains it
	NotLogging     Criterion = "not-logging"     // no change in logging could explain it
)

// A Shortfall says why the logs allow no verdict, and what would.
type Shortfall struct {
	Reason     Reason
	ActiveDays int // in the window
	MoreDays   int // further active days that would probably be enough; 0 if waiting won't help
	Window     int // a window, in days, that takes in older logs; 0 if there are none
}

// Reason is the cause of an inconclusive verdict.
type Reason string

// The reasons.
const (
	NoDays      Reason = "no-days"       // the window is empty
	TooFewDays  Reason = "too-few-days"  // fewer than MinDays active days, or too few with tool calls or thinking
	TooNoisy    Reason = "too-noisy"     // days differ so much that a large change could hide
	SplitAtEdge Reason = "split-at-edge" // the given date has fewer than MinSide active days on one side
	Borderline  Reason = "borderline"    // a metric is worse by a size that matters, but within what chance gives
)

// The least data that is tested, in active days.
const (
	MinDays = 8 // in all, to search for a date
	MinSide = 3 // on each side of a date
)

// A Split is the date that divides "before" from "after".
type Split struct {
	Date metric.Date // the first day of "after"; 0 with fewer than two active days, unless given
	Rule Rule

	// Tested reports that the date is that of a finding. Otherwise it only
	// divides the table, and is no evidence of a change.
	Tested bool

	// End, unless 0, is the first day after a dip that recovered. "After" is
	// then the dip alone, and the days from End on are in neither column.
	End metric.Date

	Shift                 float64 // of health, after minus before, in standard deviations
	DaysBefore, DaysAfter int     // active days
}

// Rule says how a split's date was chosen.
type Rule string

// The rules.
const (
	Inflection Rule = "inflection" // a finding's date, or the largest shift in health if it reaches InflectionFloor
	Median     Rule = "median"     // no shift reaches the floor, so the date halves the replies
	Given      Rule = "given"      // Options.Split
)

// InflectionFloor is the least shift in health, in standard deviations, that
// counts as an inflection.
const InflectionFloor = 0.75

// Health is one day's composite score: the mean of its standardised metrics,
// signed so that higher is better.
type Health struct {
	Date   metric.Date
	Score  *float64 // nil on a day without any scored metric
	Weight float64  // 0 to 1: thin days count for less
}

// A MetricResult is one metric on both sides of the split.
type MetricResult struct {
	// Metric is the definition. For thinking length it is on Thinking.Basis, so
	// that its Over and Value methods give figures in the same unit as these.
	Metric metric.Metric

	Overall, Before, After *float64 // ratios of sums, in the metric's unit
	Band                   Band
	Role                   Role

	// P is the chance of a change at least this large had nothing changed,
	// allowing for every date and metric tried. It is nil without a test.
	P *float64

	// Change is the change at the split with days weighted as the test weighs
	// them. Adjusted is the same within projects and kinds of task.
	Change, Adjusted *Estimate

	Sensitivity *Sensitivity // nil without a test
	Thinking    *Thinking    // for thinking length only
}

// Band is a metric's colour.
type Band string

// The bands.
const (
	Red    Band = "red"    // worse, with evidence: it has a decisive finding
	Yellow Band = "yellow" // worse by a size that matters, but within chance or not decisive; for hidden thinking, changed
	Green  Band = "green"
	NoBand Band = "none" // no data on one side
)

// Role says what a change in a metric can lead to.
type Role string

// The roles.
const (
	Decides Role = "decides" // it can raise the verdict
	Informs Role = "informs" // it can be a finding, but says nothing of quality alone
	Shown   Role = "shown"   // it is never tested
)

// An Estimate is a factor of change with its 95% interval.
type Estimate struct {
	Factor float64 `json:"factor"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
}

// Sensitivity says what the logs could have shown of a metric. Both figures are
// factors on the metric's worse side: 0.6 is a fall of 40%, 1.5 a rise of 50%.
type Sensitivity struct {
	Metric metric.ID

	// Detectable is the smallest lasting change, midway or at the given date,
	// that would be flagged four times in five.
	Detectable float64

	// RuledOut bounds the change at that date: anything worse is ruled out with
	// 95% confidence. It is 1 if any worsening is.
	RuledOut float64
}

// Thinking says how the length of thinking was measured.
type Thinking struct {
	Basis metric.Basis

	// Models are those that thought. Signatures can't be compared between
	// models, so on that basis Overall, Before and After are those of Models[0],
	// which did most on both sides, and Change is within each model. Change is
	// that of the typical length, the geometric mean, which is the steadier.
	Models []string

	// Comparable is false if no model thought on both sides of the split, on a
	// basis that needs one. Before or After is then nil.
	Comparable bool
}
