package report

import (
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
)

const worseByChance = "worse, within chance"

// status puts a metric's band into words, with the reason wherever the band
// would look wrong beside the change.
func (b *builder) status(r *drift.MetricResult) string {
	found := b.finding(r.Metric.ID)
	switch {
	case r.Overall == nil:
		return "no data"
	case r.Thinking != nil && !r.Thinking.Comparable && b.hasSides() && len(r.Thinking.Models) > 1:
		return "not comparable"
	case r.Band == drift.NoBand:
		return "nothing to compare"
	case r.Role != drift.Decides:
		return b.unscored(r, found)
	case r.Band == drift.Red:
		return "worse" + b.ownDate(found)
	case r.P == nil:
		return "too little to test"
	case found != nil && found.Direction == drift.Worse:
		return "worse" + b.ownDate(found) + ", not decisive"
	case r.Diluted:
		return "diluted by other calls"
	case r.Band == drift.Yellow:
		return worseByChance
	case found != nil:
		return "better" + b.ownDate(found)
	}
	return b.unremarkable(r)
}

// unscored says why a metric has no part in the verdict.
func (b *builder) unscored(r *drift.MetricResult, found *drift.Finding) string {
	switch {
	case r.Metric.Worse == metric.Neither && r.Band == drift.Yellow:
		return "changed by the client"
	case r.Metric.Worse == metric.Neither:
		return "not scored (set by the client)"
	case r.Role == drift.Shown:
		return "not scored (imprecise phrase list)"
	case found != nil:
		return "changed" + b.ownDate(found) + ", no measure of quality"
	}
	return "not scored (no measure of quality)"
}

// unremarkable is the status of a scored metric that is green without a finding.
func (b *builder) unremarkable(r *drift.MetricResult) string {
	const fewEvents = 2
	def := &r.Metric
	if r.Before == nil || r.After == nil || *r.Before == *r.After {
		return "no clear change"
	}
	// A gain is named from the size at which a loss turns yellow.
	gained := *r.After >= *r.Before*1.25
	if def.Worse == metric.Higher {
		gained = *r.Before >= *r.After*1.5
	}
	// Had nothing changed, the smaller side would have its share of the events.
	before, after := def.Over(b.before), def.Over(b.after)
	expected := float64(before.Num+after.Num) * float64(min(before.Den, after.Den)) / float64(max(before.Den+after.Den, 1))
	switch {
	case expected <= fewEvents:
		return "too few events to tell"
	case gained:
		return "better, within chance"
	}
	return "no clear change"
}

// ownDate dates a finding, which may be nil, if the tables are split elsewhere.
func (b *builder) ownDate(f *drift.Finding) string {
	if f == nil || f.Date == b.Split.Date {
		return ""
	}
	return " from " + ShortDate(f.Date)
}
