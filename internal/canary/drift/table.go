package drift

import (
	"cmp"
	"math"
	"slices"

	"cc-canary/internal/canary/metric"
)

// table returns every metric on both sides of a span.
func (a *analysis) table(at span, findings []Finding, timeline []Event) []MetricResult {
	rows := make([]MetricResult, 0, len(a.metrics))
	for i, m := range a.metrics {
		c, found := a.channelFor(m.ID, at)
		before, after, overall, models := c.figures(at)
		row := MetricResult{
			Metric: c.Metric, Role: c.role, Sensitivity: a.plain[i].sensitivity(a.yardstick()),
			Before: c.value(before), After: c.value(after), Overall: c.value(overall),
		}
		if m.ID == metric.ThinkingLength {
			row.Thinking = &Thinking{Basis: c.basis, Models: models, Comparable: before.Den > 0 && after.Den > 0}
		}
		if raw, adjusted, ok, okAdjusted := c.estimates(at); ok {
			if row.Change = raw.estimate(); okAdjusted {
				row.Adjusted = adjusted.estimate()
			}
		}
		switch strongest, ok := a.strongest[m.ID]; {
		case found != nil:
			row.P = new(found.p)
		case ok:
			row.P = new(strongest.p)
		case row.Sensitivity != nil:
			row.P = new(1.0)
		}
		row.Band = c.band(before, after, findings, timeline)
		row.Diluted = found == nil && row.Band == Yellow && c.crowded(at, worse)
		if found != nil && row.Sensitivity != nil {
			a.sharpen(row.Sensitivity, a.plain[i], found.at)
		}
		rows = append(rows, row)
	}
	return rows
}

// channelFor returns the channel that shows a metric, and its change if it has one.
func (a *analysis) channelFor(id metric.ID, at span) (*channel, *change) {
	for i := range a.episodes {
		if c := a.episodes[i].find(id); c != nil {
			return c.channel, c
		}
	}
	return plainest(a.channelsFor(id), at), nil
}

func (c *channel) value(r metric.Ratio) *float64 {
	if v, ok := c.Value(r); ok {
		return &v
	}
	return nil
}

func (c *channel) band(before, after metric.Ratio, findings []Finding, timeline []Event) Band {
	const changedShare = 0.2
	i := slices.IndexFunc(findings, func(f Finding) bool { return f.Metric == c.ID && f.Direction == Worse })
	switch {
	case i >= 0 && findings[i].Decisive:
		return Red
	case i >= 0:
		return Yellow
	case before.Den == 0 || after.Den == 0:
		return NoBand
	}
	old, now := float64(before.Num)/float64(before.Den), float64(after.Num)/float64(after.Den)
	if c.Worse == metric.Neither {
		toggled := func(e Event) bool { return e.Logging == ThinkingHidden || e.Logging == ThinkingShown }
		if math.Abs(now-old) >= changedShare || now != old && slices.ContainsFunc(timeline, toggled) {
			return Yellow
		}
		return Green
	}
	// A change that moving one event to the other side would undo has no size.
	excess := float64(after.Num) - float64(before.Num+after.Num)*float64(after.Den)/float64(before.Den+after.Den)
	if math.Abs(excess) > 1 && c.harm(math.Log(now/old)) >= c.least {
		return Yellow
	}
	return Green
}

// plainest returns the channel of a metric that best tells before from after: the
// first that can compare most of the blocks on the two sides, or else has most.
func plainest(channels []*channel, at span) *channel {
	if len(channels) == 1 {
		return channels[0]
	}
	var best *channel
	most := -1.0
	for _, c := range channels {
		if best != nil && c.basis == best.basis {
			continue
		}
		before, after := c.volumes(at.lo, at.from, modelOf), c.volumes(at.from, at.to, modelOf)
		var early, late, shared float64
		for _, model := range c.models(at.lo, at.to) {
			early, late, shared = early+before[model], late+after[model], shared+min(before[model], after[model])
		}
		if !c.perModel {
			shared = min(early, late)
		}
		if cover := shared + (early+late)/1000; cover > 1.25*most {
			best, most = c, cover
		}
	}
	return best
}

// figures returns the metric's ratio of sums on both sides of a span and over
// all days. Where models have scales of their own, they are the figures of the
// first of models, which did most on both sides.
func (c *channel) figures(at span) (before, after, overall metric.Ratio, models []string) {
	w := c.work
	if c.ID == metric.ThinkingLength {
		models = c.models(0, len(w.days))
	}
	if c.perModel {
		early, late := c.volumes(at.lo, at.from, modelOf), c.volumes(at.from, at.to, modelOf)
		slices.SortStableFunc(models, func(a, b string) int {
			return cmp.Compare(min(early[b], late[b]), min(early[a], late[a]))
		})
	}
	for i, cell := range w.cells {
		if c.perModel && (c.den[i] == 0 || cell.Model != models[0]) {
			continue
		}
		r := metric.Ratio{Num: int64(c.num[i]), Den: int64(c.den[i])}
		if c.logged && r.Den > 0 {
			r = c.Of(cell.Cell)
		}
		overall.Add(r)
		switch {
		case at.lo <= cell.day && cell.day < at.from:
			before.Add(r)
		case at.from <= cell.day && cell.day < at.to:
			after.Add(r)
		}
	}
	return before, after, overall, models
}
