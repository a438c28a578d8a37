package report

import (
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/report/text"
)

// status puts a metric's status into words, with the date of its finding if the
// tables are split elsewhere.
func status(r *drift.MetricResult) text.Message {
	if r.Since != 0 && slices.Contains([]drift.Status{drift.StatusWorse, drift.StatusWorseNotDecisive, drift.StatusBetter, drift.StatusChanged}, r.Status) {
		return text.New("status."+text.Slug(r.Status)+".since", "date", ShortDate(r.Since))
	}
	return text.New("status." + text.Slug(r.Status))
}
