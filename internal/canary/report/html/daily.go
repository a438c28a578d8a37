package html

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/report/html/chart"
)

// The tones of the two sides of the split, where no band colours them.
const (
	beforeTone chart.Tone = ""
	afterTone  chart.Tone = "after"
)

// toneOf colours only what got worse, so that colour draws the eye to it.
func toneOf(band report.Band) chart.Tone {
	if band == report.Red || band == report.Yellow {
		return chart.Tone(band)
	}
	return afterTone
}

// dailyPlot returns a plot of points on the report's days, with its split.
func dailyPlot(c *report.Charts, points []report.Point, sample string, after chart.Tone) *chart.Plot {
	p := &chart.Plot{Axis: chart.Days(c.From, c.Until), Robust: true}
	p.Readout = chart.Readout{From: c.From, Sample: sample, Entries: make([]chart.Entry, p.Axis.Slots)}
	if c.Split > c.From && c.Split <= c.Until {
		p.Split = &chart.Split{From: int(c.Split - c.From), To: p.Axis.Slots}
		if recovered(c) {
			p.Split.To = int(c.SplitEnd - c.From)
		}
	}
	var sizes []int64
	for _, point := range points {
		sizes = append(sizes, point.N)
	}
	thin := thinBelow(sizes)
	for _, point := range points {
		if !point.Known || point.Date < c.From || point.Date > c.Until {
			continue
		}
		v := chart.Value{Slot: int(point.Date - c.From), Y: point.Value, Thin: point.N < thin}
		if p.Split != nil && v.Slot >= p.Split.From && v.Slot < p.Split.To {
			v.Tone = after
		}
		p.Values = append(p.Values, v)
		p.Readout.Entries[v.Slot] = chart.Entry{Value: point.Text, N: sampleSize(point.N)}
	}
	return p
}

// recovered reports whether "after" ends before the report's days do.
func recovered(c *report.Charts) bool { return c.SplitEnd > c.Split && c.SplitEnd <= c.Until }

// recoveryKey explains a chart's second dashed line, if it has one.
func recoveryKey(c *report.Charts) string {
	if !recovered(c) {
		return ""
	}
	return " “After” ends at the second dashed line: the recovery, on " + report.ShortDate(c.SplitEnd) + "."
}

// thinBelow returns the sample size under which a value is drawn fainter: a
// third of the median.
func thinBelow(sizes []int64) int64 {
	sizes = slices.DeleteFunc(slices.Sorted(slices.Values(sizes)), func(n int64) bool { return n == 0 })
	if len(sizes) == 0 {
		return 0
	}
	return (sizes[len(sizes)/2] + 2) / 3
}

// A card shows one metric before and after, and by day.
type card struct {
	*report.Metric
	Anchor string
	Split  bool // it has a before or an after
	Tone   chart.Tone
	Plot   template.HTML
	Size   string // of the whole sample
}

func cardAnchor(id metric.ID) string { return "metric-" + string(id) }

// drawn reports whether a metric has days enough for a chart.
func drawn(c *report.Charts, m *report.Metric) bool {
	return c.Until > c.From && slices.ContainsFunc(m.Days, func(p report.Point) bool { return p.Known })
}

// metricCards returns the cards of the headline metrics or of the others, and
// how to read them.
func metricCards(c *report.Charts, headline bool) (cards []card, key string) {
	if c.From == 0 {
		return nil, ""
	}
	for i := range c.Metrics {
		m := &c.Metrics[i]
		if m.Headline != headline {
			continue
		}
		shown := card{Metric: m, Anchor: cardAnchor(m.ID), Split: c.Split != 0 && (m.Before.Known || m.After.Known), Tone: toneOf(m.Band)}
		var size int64
		for _, day := range m.Days {
			size += day.N
		}
		shown.Size = sampleSize(size)
		if drawn(c, m) {
			shown.Plot = metricPlot(c, m).SVG()
			key = "Each dot is an active day, fainter if it holds little data; ▲ is off the scale."
			if c.Split != 0 {
				key += " The solid lines are the values before and after " + report.ShortDate(c.Split) + "." + recoveryKey(c)
			}
		}
		cards = append(cards, shown)
	}
	return cards, key
}

func metricPlot(c *report.Charts, m *report.Metric) *chart.Plot {
	p := dailyPlot(c, m.Days, m.Sample, toneOf(m.Band))
	p.Height = 92
	p.Format = tidy(m.Format)
	p.High = 0.1
	if m.Unit == metric.Share {
		p.High = 0.01
	}
	p.Description = fmt.Sprintf("%s by day: %s before, %s after.", m.Name, m.Before.Text, m.After.Text)
	if p.Split == nil {
		p.Description = fmt.Sprintf("%s by day: %s overall.", m.Name, m.Overall.Text)
		return p
	}
	if m.Before.Known {
		p.Levels = append(p.Levels, chart.Level{To: p.Split.From, Y: m.Before.Value, Tone: beforeTone})
	}
	if m.After.Known {
		p.Levels = append(p.Levels, chart.Level{From: p.Split.From, To: p.Split.To, Y: m.After.Value, Tone: toneOf(m.Band)})
	}
	return p
}

// leadingPlot draws the metric of the first finding. One metric can fall without
// moving the health score, and the first screen must still show the fall.
func leadingPlot(c *report.Charts, f report.Finding) template.HTML {
	i := slices.IndexFunc(c.Metrics, func(m report.Metric) bool { return m.ID == f.Metric })
	if i < 0 || f.Date != c.Split || !drawn(c, &c.Metrics[i]) {
		return ""
	}
	p := metricPlot(c, &c.Metrics[i])
	p.Height = 64
	return p.SVG()
}

// healthFigure returns the first screen's chart, or nil with too few days.
func healthFigure(r *report.Report) *figure {
	c := &r.Charts
	if c.Until <= c.From {
		return nil
	}
	tone := toneOf(r.Verdict.Band)
	p := dailyPlot(c, c.Health, c.HealthSample, tone)
	if len(p.Values) < 2 {
		return nil
	}
	p.Form = chart.Columns
	p.Height = 200
	p.Low, p.High = -1, 1 // so that a steady history looks steady
	if c.SplitTested {
		p.Low, p.High = -0.05, 0.05
	}
	p.Format = signed(tidy(report.Number))
	p.Description = fmt.Sprintf("Daily health score from %s to %s.", c.From, c.Until)
	if p.Split != nil {
		p.Description += " " + c.SplitLabel + "."
		p.Split.Label = c.SplitLabel
		if tone != afterTone {
			p.Split.Tone = tone
		}
		p.Levels = slices.Concat(
			averageLevel(c, chart.Level{To: p.Split.From, Tone: beforeTone}),
			averageLevel(c, chart.Level{From: p.Split.From, To: p.Split.To, Tone: tone}))
	}
	addEvents(p, c)
	note := "A bar is an active day, fainter if it holds little data."
	if len(p.Levels) == 2 {
		note += " The solid lines are the averages before and after."
	}
	if p.Split != nil {
		note += recoveryKey(c)
	}
	if p.Split != nil && !c.SplitTested {
		note += " No finding has this date, so the line is no evidence of a change."
	}
	return &figure{
		Title:    "Daily health",
		Subtitle: "The mean of the scored metrics, in standard deviations from the usual. Higher is better.",
		Plot:     p.SVG(),
		Note:     note,
	}
}

// averageLevel returns the level at the mean health of its days, weighted by
// their size, or nothing if it has none.
func averageLevel(c *report.Charts, l chart.Level) []chart.Level {
	var sum, weight float64
	for _, point := range c.Health {
		if slot := int(point.Date - c.From); point.Known && slot >= l.From && slot < l.To {
			sum += point.Value * float64(max(point.N, 1))
			weight += float64(max(point.N, 1))
		}
	}
	if weight == 0 {
		return nil
	}
	l.Y = sum / weight
	return []chart.Level{l}
}

// addEvents gives each kind of event a lane. The events nearest to the split
// are the likeliest causes, so they keep their labels in a crowd.
func addEvents(p *chart.Plot, c *report.Charts) {
	events := slices.DeleteFunc(slices.Clone(c.Events), func(e report.Event) bool { return e.Date < c.From || e.Date > c.Until })
	for _, e := range events {
		entry := &p.Readout.Entries[e.Date-c.From]
		entry.Notes = append(entry.Notes, e.Text)
	}
	distance := func(e report.Event) metric.Date { return max(e.Date-c.Split, c.Split-e.Date) }
	slices.SortStableFunc(events, func(a, b report.Event) int { return cmp.Compare(distance(a), distance(b)) })
	for _, kind := range []report.EventKind{report.ModelEvent, report.ClientEvent, report.EffortEvent, report.LoggingEvent} {
		lane := chart.Lane{Name: string(kind)}
		if kind == report.LoggingEvent {
			lane.Name = "logs"
		}
		for _, e := range events {
			if e.Kind == kind {
				lane.Marks = append(lane.Marks, chart.Tick{Slot: int(e.Date - c.From), Text: strings.TrimPrefix(e.Label, "claude-")})
			}
		}
		if len(lane.Marks) > 0 {
			p.Lanes = append(p.Lanes, lane)
		}
	}
}
