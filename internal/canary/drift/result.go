package drift

import "cc-canary/internal/canary/metric"

// Options adjusts an analysis.
type Options struct {
	// Split, unless 0, is the one date to test: the first day of "after".
	Split metric.Date

	// Earlier are the active days before the window, oldest first. They are the baseline: the
	// test takes in all days, and the window only says which are reported on. So a change
	// that goes on has the same date, size and verdict in every window.
	Earlier []metric.Day

	// From and Until are the window. They are optional.
	From, Until metric.Date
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
	// show the most, or for Holding, rule out the least. It is nil when nothing could be tested.
	Sensitivity *Sensitivity

	// Bounds say what is ruled out for each primary metric. They are nil with an alarm, and
	// where nothing could be tested.
	Bounds []Bound

	// Past are the alarms that a report on an earlier day or a longer window would have
	// raised, and that this verdict no longer has, the latest first.
	Past []PastAlarm

	Split       Split
	Health      []Health       // one for each active day of the window
	Metrics     []MetricResult // in the order of metric.All
	Findings    []Finding      // decisive, other worse, better, then those of weak metrics; the strongest first
	Timeline    []Event        // oldest first
	Models      []ModelUse     // in order of first use
	Comparisons []Comparison   // of each model that did real work with its predecessor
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
	ActiveDays int // in the window and before it
	MoreDays   int // further active days that would probably be enough; 0 if waiting won't help
	Window     int // for an empty or brief window, one in days that takes in older logs; else 0

	Metric metric.ID   // for Borderline and OtherCalls, the one that came closest to an alarm
	Date   metric.Date // for OtherDate, the date of the regression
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
	OtherCalls  Reason = "other-calls"   // a share clearly fell as searches or other calls rose, which may or may not be all
	OtherDate   Reason = "other-date"    // nothing got worse at the given date, but something did at another
)
