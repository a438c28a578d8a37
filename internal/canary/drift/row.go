package drift

import "cc-canary/internal/canary/metric"

// A MetricResult is one metric on both sides of the split.
type MetricResult struct {
	// Metric is the definition. For thinking length it is on Thinking.Basis, so
	// that its Over and Value methods give figures in the same unit as these.
	Metric metric.Metric

	// Overall, Before and After are ratios of sums, in the metric's unit. Overall is of the
	// window. Before and After are on each side of the metric's first finding, or without one,
	// of the split, and can take in days before the window.
	Overall, Before, After *float64

	// Model is the one that Before and After are of, where models differ by nature and others
	// were left out. It did most on both sides.
	Model string

	Band   Band
	Role   Role
	Status Status

	// Since is the date of the metric's finding, if that is not the split's.
	Since metric.Date

	// Diluted reports that a yellow rate for each call or reply moved as the
	// number of other calls did, and so is no evidence of a change of its own.
	Diluted bool

	// P is the chance of a change at least this large had nothing changed,
	// allowing for every date and metric tried. It is nil without a test.
	P *float64

	// Change is After over Before, with the interval of the change on a typical day. Adjusted
	// is that change within projects and kinds of task.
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
