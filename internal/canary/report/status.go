package report

import (
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report/text"
)

// status puts a metric's band into words, with the reason wherever the band
// would look wrong beside the change.
func (b *builder) status(r *drift.MetricResult) text.Message {
	found := b.finding(r.Metric.ID)
	switch {
	case r.Overall == nil:
		return text.New("status.no_data")
	case r.Thinking != nil && !r.Thinking.Comparable && b.hasSides() && len(r.Thinking.Models) > 1:
		return text.New("status.not_comparable")
	case r.Band == drift.NoBand:
		return text.New("status.nothing_to_compare")
	case r.Role != drift.Decides:
		return b.unscored(r, found)
	case r.Band == drift.Red:
		return b.dated(text.New("status.worse"), found)
	case r.P == nil:
		return text.New("status.too_little_to_test")
	case found != nil && found.Direction == drift.Worse:
		return text.New("status.not_decisive", "status", b.dated(text.New("status.worse"), found))
	case r.Diluted:
		return text.New("status.diluted_by_other_calls")
	case r.Band == drift.Yellow:
		return text.New("status.worse_within_chance")
	case found != nil:
		return b.dated(text.New("status.better"), found)
	}
	return b.unremarkable(r)
}

// unscored says why a metric has no part in the verdict.
func (b *builder) unscored(r *drift.MetricResult, found *drift.Finding) text.Message {
	switch {
	case r.Metric.Worse == metric.Neither && r.Band == drift.Yellow:
		return text.New("status.changed_by_the_client")
	case r.Metric.Worse == metric.Neither:
		return text.New("status.not_scored_set_by_the_client")
	case r.Role == drift.Shown:
		return text.New("status.not_scored_imprecise_phrase_list")
	case found != nil:
		return text.New("status.no_quality", "status", b.dated(text.New("status.changed"), found))
	}
	return text.New("status.not_scored_no_measure_of_quality")
}

// unremarkable is the status of a scored metric that is green without a finding.
func (b *builder) unremarkable(r *drift.MetricResult) text.Message {
	const fewEvents = 2
	def := &r.Metric
	if r.Before == nil || r.After == nil || *r.Before == *r.After {
		return text.New("status.no_clear_change")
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
		return text.New("status.too_few_events_to_tell")
	case gained:
		return text.New("status.better_within_chance")
	}
	return text.New("status.no_clear_change")
}

// dated adds a finding's date to a status, if the tables are split elsewhere.
func (b *builder) dated(status text.Message, f *drift.Finding) text.Message {
	if f == nil || f.Date == b.Split.Date {
		return status
	}
	return text.New("status.from", "status", status, "date", ShortDate(f.Date))
}
