package drift

import (
	"slices"

	"cc-canary/internal/canary/metric"
)

// Status says how a metric stands, with the reason wherever its band would look wrong
// beside its change.
type Status string

// The statuses.
const (
	StatusNoData        Status = "no-data"
	StatusNotComparable Status = "not-comparable" // no model is on both sides, and models differ by nature
	StatusOneSided      Status = "one-sided"      // one side has no data

	// Of a metric that has no part in the verdict.
	StatusClientChanged Status = "client-changed" // the client sets it, and changed it
	StatusClientSet     Status = "client-set"
	StatusImprecise     Status = "imprecise" // its phrase list is too imprecise to score
	StatusChanged       Status = "changed"   // a finding, but no measure of quality
	StatusUnscored      Status = "unscored"  // no finding, and no measure of quality

	// Of a metric that can raise the verdict.
	StatusWorse            Status = "worse"
	StatusUntested         Status = "untested" // too little to test
	StatusWorseNotDecisive Status = "worse-not-decisive"
	StatusDiluted          Status = "diluted"  // by other calls
	StatusReplaced         Status = "replaced" // searches took the place of reads
	StatusWorseByChance    Status = "worse-by-chance"
	StatusBetter           Status = "better"
	StatusFewEvents        Status = "few-events"
	StatusBetterByChance   Status = "better-by-chance"
	StatusSteady           Status = "steady" // no clear change
)

// setStatus sets a row's status, given the rest of it.
func (a *analysis) setStatus(row *MetricResult, shown *change, sums figures, r *Result) {
	var found *Finding
	if i := slices.IndexFunc(r.Findings, func(f Finding) bool { return f.Metric == row.Metric.ID }); i >= 0 {
		found = &r.Findings[i]
	}
	if found != nil && found.Date != r.Split.Date {
		row.Since = found.Date
	}
	switch {
	case row.Overall == nil:
		row.Status = StatusNoData
	case sums.unlike && found == nil:
		row.Status = StatusNotComparable
	case row.Band == NoBand:
		row.Status = StatusOneSided
	case row.Role != Decides:
		row.Status = unscoredStatus(row, found)
	case row.Band == Red:
		row.Status = StatusWorse
	case row.P == nil || found == nil && min(shown.at.From-shown.at.Lo, shown.at.To-shown.at.From) < MinSide:
		row.Status = StatusUntested
	case found != nil && found.Direction == Worse:
		row.Status = StatusWorseNotDecisive
	case row.Band == Yellow && shown.replaced(shown.at, worse):
		row.Status = StatusReplaced
	case row.Diluted:
		row.Status = StatusDiluted
	case row.Band == Yellow:
		row.Status = StatusWorseByChance
	case found != nil:
		row.Status = StatusBetter
	default:
		row.Status = greenStatus(row, sums)
	}
}

// unscoredStatus says why a metric has no part in the verdict.
func unscoredStatus(row *MetricResult, found *Finding) Status {
	switch {
	case row.Metric.Worse == metric.Neither && row.Band == Yellow:
		return StatusClientChanged
	case row.Metric.Worse == metric.Neither:
		return StatusClientSet
	case row.Role == Shown:
		return StatusImprecise
	case found != nil:
		return StatusChanged
	default:
		return StatusUnscored
	}
}

// greenStatus is the status of a scored metric that is green without a finding.
func greenStatus(row *MetricResult, sums figures) Status {
	def := &row.Metric
	if row.Before == nil || row.After == nil || *row.Before == *row.After {
		return StatusSteady
	}
	// A gain is named from the size at which a loss turns yellow.
	gained := *row.After >= *row.Before*LeastChange(def)
	if def.Worse == metric.Higher {
		gained = *row.Before >= *row.After*LeastChange(def)
	}
	// Had nothing changed, the smaller side would have its share of the events.
	before, after := sums.before, sums.after
	expected := float64(before.Num+after.Num) * float64(min(before.Den, after.Den)) / float64(max(before.Den+after.Den, 1))
	switch {
	case expected <= fewEvents:
		return StatusFewEvents
	case gained:
		return StatusBetterByChance
	default:
		return StatusSteady
	}
}
