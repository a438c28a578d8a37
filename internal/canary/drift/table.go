package drift

import (
	"cmp"
	"math"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
)

// table returns every metric on both sides of its first finding, or else of the split, given
// the result's findings, split and timeline.
func (a *analysis) table(split stats.Span, r *Result) []MetricResult {
	rows := make([]MetricResult, len(a.metrics))
	inParallel(len(rows), func(i int) {
		def := &a.metrics[i]
		shown, found := a.shown[def.ID]
		if !found {
			shown = change{measure: mainMeasure(a.measuresFor(def.ID), split), at: split}
		}
		m := shown.measure
		at := shown.at
		sums := m.figures(at)
		row := MetricResult{
			Metric: m.Metric, Role: m.role, Sensitivity: a.main[i].sensitivity(a.reference()),
			Before: m.value(sums.before), After: m.value(sums.after), Model: sums.model,
			Overall: m.value(m.sum(a.start, len(a.days), "")),
			Band:    m.band(sums, r.Findings, r.Timeline),
		}
		if def.ID == metric.ThinkingLength {
			row.Thinking = &Thinking{Basis: m.basis, Models: sums.models, Comparable: sums.before.Den > 0 && sums.after.Den > 0}
		}
		if m.ownScale {
			row.Overall = cmp.Or(m.value(m.sum(a.start, len(a.days), sums.model)), row.Overall)
		}
		row.Change, row.Adjusted = m.estimates(at, sums)
		switch strongest, ok := a.strongest[def.ID]; {
		case found:
			row.P = new(shown.p)
		case ok:
			row.P = new(strongest.p)
		case row.Sensitivity != nil:
			row.P = new(1.0)
		}
		row.Diluted = !found && row.Band == Yellow && m.clearlyDiluted(at, worse)
		if found && row.Sensitivity != nil {
			a.sharpen(row.Sensitivity, a.main[i], at)
		}
		a.setStatus(&row, &shown, sums, r)
		rows[i] = row
	})
	return rows
}

func (m *measure) value(r metric.Ratio) *float64 {
	if v, ok := m.Value(r); ok {
		return &v
	}
	return nil
}

func (m *measure) band(sums figures, findings []Finding, timeline []Event) Band {
	before, after := sums.before, sums.after
	i := slices.IndexFunc(findings, func(f Finding) bool { return f.Metric == m.ID && f.Direction == Worse })
	switch {
	case i >= 0 && findings[i].Decisive:
		return Red
	case i >= 0:
		return Yellow
	case before.Den == 0 || after.Den == 0 || sums.unlike:
		return NoBand
	}
	old := float64(before.Num) / float64(before.Den)
	now := float64(after.Num) / float64(after.Den)
	if m.Worse == metric.Neither {
		toggled := func(e Event) bool { return e.Logging == ThinkingHidden || e.Logging == ThinkingShown }
		if math.Abs(now-old) >= changedShare || now != old && slices.ContainsFunc(timeline, toggled) {
			return Yellow
		}
		return Green
	}
	// A change that moving one event to the other side would undo has no size.
	excess := float64(after.Num) - float64(before.Num+after.Num)*float64(after.Den)/float64(before.Den+after.Den)
	if math.Abs(excess) > 1 && m.harm(math.Log(now/old)) >= m.least {
		return Yellow
	}
	return Green
}

// mainMeasure returns the measure of a metric that best tells before from after: the first
// that can compare most of the blocks on the two sides, or else has most.
func mainMeasure(measures []*measure, at stats.Span) *measure {
	if len(measures) == 1 {
		return measures[0]
	}
	var best *measure
	most := -1.0
	for _, m := range measures {
		if best != nil && m.basis == best.basis {
			continue
		}
		if cover := m.cover(at); cover > betterCover*most {
			best = m
			most = cover
		}
	}
	return best
}

// cover returns how much of the denominator can be compared across a span. The whole of it
// breaks ties.
func (m *measure) cover(at stats.Span) float64 {
	const tieBreak = 1000
	before := m.volumes(at.Lo, at.From, modelOf)
	after := m.volumes(at.From, at.To, modelOf)
	var early, late, shared float64
	for _, model := range m.models(at.Lo, at.To) {
		early += before[model]
		late += after[model]
		shared += min(before[model], after[model])
	}
	if !m.PerModel {
		shared = min(early, late)
	}
	return shared + (early+late)/tieBreak
}
