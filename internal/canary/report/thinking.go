package report

import (
	"fmt"
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report/text"
)

func (b *builder) hours() Section {
	s := section(HoursSection, text.New("hour.none"))
	hours := b.depthByHour()
	peak := 0.0
	busy := make([]Figure, len(hours))
	for i, h := range hours {
		peak = max(peak, h.Depth.Value)
		if h.N >= fewThoughts {
			busy[i] = h.Depth
		}
	}
	if peak == 0 {
		return s
	}
	t := Table{Columns: []Column{
		{Name: text.New("column.hour")},
		{Name: text.New("column.depth"), Numeric: true, Bars: true},
		{Name: MetricName(metric.ThinkingShare), Numeric: true},
	}}
	for _, h := range hours {
		if h.Depth.Known {
			t.Rows = append(t.Rows, []Cell{{Text: clock(h.Hour)}, {Text: h.Depth.Text, Bar: h.Depth.Value / peak}, {Text: text.Count(h.N)}})
		}
	}
	b.charts.Hours = hours
	b.charts.HourUnit = text.New("hour.unit")
	s.Slot.Text = text.New("hour.few", "least", fewThoughts)
	if low, high := extremes(busy); low != high {
		s.Slot.Text = text.New("hour.range", "low_hour", clock(low), "low", busy[low].Text, "high_hour", clock(high), "high", busy[high].Text)
	}
	s.table(t)
	s.note(text.New("hour.note", "least", fewThoughts, "zone", b.in.Zone))
	return s
}

func clock(hour int) text.Message { return text.Plain(fmt.Sprintf("%02d:00", hour)) }

// depthByHour sets each hour's thinking against what its models think on
// average, as lengths can't be compared between models.
func (b *builder) depthByHour() []Hour {
	basis := metric.BySignature
	if t := b.result(metric.ThinkingLength).Thinking; t != nil {
		basis = t.Basis
	}
	means := map[string]metric.Ratio{}
	for d := range b.days {
		for _, h := range b.days[d].Hours {
			mean := means[h.Model]
			mean.Add(h.Thinking[basis])
			means[h.Model] = mean
		}
	}
	var seen, expected [24]float64
	hours := make([]Hour, len(seen))
	for d := range b.days {
		for _, h := range b.days[d].Hours {
			if r := h.Thinking[basis]; r.Den > 0 {
				mean := means[h.Model]
				seen[h.Hour] += float64(r.Num)
				expected[h.Hour] += float64(r.Den) * float64(mean.Num) / float64(mean.Den)
				hours[h.Hour].N += min(h.ThinkingReplies, r.Den)
			}
		}
	}
	for i := range hours {
		hours[i].Hour = i
		hours[i].Depth = figure(seen[i]/expected[i], true, text.WholePercent)
	}
	return hours
}

func (b *builder) visibility() Section {
	s := section(VisibilitySection, text.New("visibility.none"))
	if len(b.Visibility) == 0 {
		return s
	}
	t := Table{Columns: append(
		columns(text.New("column.period"), text.New("column.from"), text.New("column.until")),
		numeric(text.New("column.blocks"), text.New("column.hidden"))...)}
	for _, kind := range []drift.Visibility{drift.Visible, drift.Transition, drift.Hidden} {
		p := Period{Name: text.New("visibility." + text.Slug(kind) + ".name"), Hidden: Figure{Text: text.Unknown()}}
		row := append(cells(p.Name, text.New("visibility.absent")), make([]Cell, 3)...)
		if i := slices.IndexFunc(b.Visibility, func(p drift.Period) bool { return p.Visibility == kind }); i >= 0 {
			found := b.Visibility[i]
			p = Period{Name: p.Name, From: found.From, Until: found.Until, Blocks: found.Blocks, Hidden: quotient(found.Hidden, found.Blocks, text.Percent)}
			row = cells(p.Name, NumericDate(p.From), NumericDate(p.Until), text.Count(p.Blocks), p.Hidden.Text)
		}
		b.charts.Visibility = append(b.charts.Visibility, p)
		t.Rows = append(t.Rows, row)
	}
	s.Slot.Text = b.visibilityLine()
	s.table(t)
	s.note(text.New("visibility.note"))
	return s
}

func (b *builder) visibilityLine() text.Message {
	var stages []text.Message
	for _, p := range b.Visibility {
		state := text.New("visibility.partly", "share", quotient(p.Hidden, p.Blocks, text.Percent).Text)
		if p.Visibility != drift.Transition {
			state = text.New("visibility." + text.Slug(p.Visibility) + ".name")
		}
		if len(b.Visibility) == 1 {
			return text.New("visibility.throughout", "state", state)
		}
		stages = append(stages, text.New("visibility.stage", "state", state, "date", b.date(p.From)))
	}
	return text.New("visibility.stages", "stages", stages)
}
