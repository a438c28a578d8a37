package html

import (
	"cmp"
	"html/template"
	"slices"
	"strings"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/report/html/chart"
	"cc-canary/internal/canary/report/text"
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
func (c painter) dailyPlot(points []report.Point, sample text.Message, after chart.Tone) *chart.Plot {
	p := &chart.Plot{Axis: chart.Days(c.From, c.Until, c.lang), Robust: true}
	p.Readout = chart.Readout{From: c.From, Sample: c.lang.Say(sample), Entries: make([]chart.Entry, p.Axis.Slots)}
	if c.Split > c.From && c.Split <= c.Until {
		p.Split = &chart.Split{From: int(c.Split - c.From), To: p.Axis.Slots}
		if c.recovered() {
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
		p.Readout.Entries[v.Slot] = c.entry(point.Text, sampleSize(point.N))
	}
	return p
}

// recovered reports whether "after" ends before the report's days do.
func (c painter) recovered() bool { return c.SplitEnd > c.Split && c.SplitEnd <= c.Until }

// recoveryKey explains a chart's second dashed line, if it has one.
func (c painter) recoveryKey() text.Message {
	if !c.recovered() {
		return text.Message{}
	}
	return text.New("page.recovery", "date", report.ShortDate(c.SplitEnd))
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
	Size   text.Message // of the whole sample
}

// Caption gives the card's unit, and the size of its sample.
func (c card) Caption() text.Message {
	if c.Size.IsZero() {
		return c.UnitText
	}
	return text.New("page.cards.caption", "unit", c.UnitText, "n", c.Size)
}

// Explanation says what the metric measures, and what its sample counts.
func (c card) Explanation() text.Message {
	if c.Size.IsZero() {
		return c.Meaning
	}
	return text.Sentences(c.Meaning, text.New("page.cards.sample", "sample", c.Sample))
}

func cardAnchor(id metric.ID) string { return "metric-" + string(id) }

// drawn reports whether a metric has days enough for a chart.
func (c painter) drawn(m *report.Metric) bool {
	return c.Until > c.From && slices.ContainsFunc(m.Days, func(p report.Point) bool { return p.Known })
}

// metricCards returns the cards of the headline metrics or of the others, and
// how to read them.
func (c painter) metricCards(headline bool) (cards []card, key text.Message) {
	if c.From == 0 {
		return nil, key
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
		if c.drawn(m) {
			shown.Plot = c.metricPlot(m).SVG()
			key = text.New("page.cards.key")
			if c.Split != 0 {
				key = text.Sentences(key, text.New("page.cards.levels", "date", report.ShortDate(c.Split)), c.recoveryKey())
			}
		}
		cards = append(cards, shown)
	}
	return cards, key
}

func (c painter) metricPlot(m *report.Metric) *chart.Plot {
	p := c.dailyPlot(m.Days, m.Sample, toneOf(m.Band))
	p.Height = 92
	p.Format = c.ticks(m.Format)
	p.High = 0.1
	if m.Unit == metric.Share {
		p.High = 0.01
	}
	p.Description = c.lang.Say(text.New("page.cards.description_split", "name", m.Name, "before", m.Before.Text, "after", m.After.Text))
	if p.Split == nil {
		p.Description = c.lang.Say(text.New("page.cards.description", "name", m.Name, "value", m.Overall.Text))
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
func (c painter) leadingPlot(f report.Finding) template.HTML {
	i := slices.IndexFunc(c.Metrics, func(m report.Metric) bool { return m.ID == f.Metric })
	if i < 0 || f.Date != c.Split || !c.drawn(&c.Metrics[i]) {
		return ""
	}
	p := c.metricPlot(&c.Metrics[i])
	p.Height = 64
	return p.SVG()
}

// healthFigure returns the first screen's chart, or nil with too few days.
func (c painter) healthFigure(verdict report.Band) *figure {
	if c.Until <= c.From {
		return nil
	}
	tone := toneOf(verdict)
	p := c.dailyPlot(c.Health, c.HealthSample, tone)
	if len(p.Values) < 2 {
		return nil
	}
	p.Form = chart.Columns
	p.Height = 200
	p.Low, p.High = -1, 1 // so that a steady history looks steady
	if c.SplitTested {
		p.Low, p.High = -0.05, 0.05
	}
	p.Format = signed(c.ticks(text.Number))
	description := text.New("page.health.description", "from", report.NumericDate(c.From), "until", report.NumericDate(c.Until))
	if p.Split != nil {
		description = text.Sentences(description, text.New("page.health.description_split", "split", c.SplitLabel))
		p.Split.Label = c.lang.Say(c.SplitLabel)
		if tone != afterTone {
			p.Split.Tone = tone
		}
		p.Levels = slices.Concat(
			c.averageLevel(chart.Level{To: p.Split.From, Tone: beforeTone}),
			c.averageLevel(chart.Level{From: p.Split.From, To: p.Split.To, Tone: tone}))
	}
	p.Description = c.lang.Say(description)
	c.addEvents(p)
	note := text.New("page.health.key")
	if len(p.Levels) == 2 {
		note = text.Sentences(note, text.New("page.health.levels"))
	}
	if p.Split != nil {
		note = text.Sentences(note, c.recoveryKey())
	}
	if p.Split != nil && !c.SplitTested {
		note = text.Sentences(note, text.New("page.health.untested"))
	}
	return &figure{
		Title:    text.New("page.health.title"),
		Subtitle: text.New("page.health.subtitle"),
		Plot:     p.SVG(),
		Note:     note,
	}
}

// averageLevel returns the level at the mean health of its days, weighted by
// their size, or nothing if it has none.
func (c painter) averageLevel(l chart.Level) []chart.Level {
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
func (c painter) addEvents(p *chart.Plot) {
	events := slices.DeleteFunc(slices.Clone(c.Events), func(e report.Event) bool { return e.Date < c.From || e.Date > c.Until })
	for _, e := range events {
		entry := &p.Readout.Entries[e.Date-c.From]
		entry.Notes = append(entry.Notes, c.lang.Say(e.Text))
	}
	distance := func(e report.Event) metric.Date { return max(e.Date-c.Split, c.Split-e.Date) }
	slices.SortStableFunc(events, func(a, b report.Event) int { return cmp.Compare(distance(a), distance(b)) })
	for _, kind := range []report.EventKind{report.ModelEvent, report.ClientEvent, report.EffortEvent, report.LoggingEvent} {
		lane := chart.Lane{Name: c.lang.Say(text.New("page.lane." + text.Slug(kind)))}
		for _, e := range events {
			if e.Kind == kind {
				lane.Marks = append(lane.Marks, chart.Tick{Slot: int(e.Date - c.From), Text: strings.TrimPrefix(c.lang.Say(e.Label), "claude-")})
			}
		}
		if len(lane.Marks) > 0 {
			p.Lanes = append(p.Lanes, lane)
		}
	}
}
