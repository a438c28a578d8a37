package report

import (
	"cmp"
	"math"
	"slices"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report/document"
)

// A Measure is one metric as a report shows it: in a sentence, a row and a card.
type Measure struct {
	drift.Row
	Finding *drift.Finding // the one that the figures are of, if any
	Bound   drift.Bound    // zero, but for a core metric without an alarm

	Date   metric.Date // the first day of After; 0 without two sides
	Factor float64     // After over Before; NaN if they can't be compared
	Fall   float64     // the share by which it fell, or 0

	Name     catalog.Message
	Unit     catalog.Message // what its figures count
	Format   document.Format
	Band     document.Band
	Standing catalog.Message // the band in words, with its days if those are not the split's
}

// MetricName returns a metric's name.
func MetricName(id metric.ID) catalog.Message { return catalog.New("metric." + string(id) + ".name") }

func newMeasure(row drift.Row, s *Story) *Measure {
	id := row.Metric.ID
	m := &Measure{Row: row, Factor: math.NaN(), Name: MetricName(id), Unit: unit(row), Format: catalog.Number}
	if row.Metric.Unit == metric.Share {
		m.Format = catalog.Percent
	}
	switch {
	case m.Before == nil || m.After == nil || m.Status == drift.StatusNotComparable:
	case *m.Before == *m.After:
		m.Factor = 1
	case *m.Before > 0:
		m.Factor = *m.After / *m.Before
		m.Fall = max(0, 1-m.Factor)
	}
	for _, b := range s.Bounds {
		if b.Metric == id {
			m.Bound = b
		}
	}
	if s.sided {
		m.Date = cmp.Or(row.Since, s.Split.Date)
	}
	var end metric.Date
	i := slices.IndexFunc(s.Findings, func(f drift.Finding) bool { return f.Metric == id })
	if i >= 0 {
		m.Finding = &s.Findings[i]
		m.Date = m.Finding.Date
		end = m.Finding.End
	}
	m.Band, m.Standing = m.grade(s)
	if m.Since != 0 {
		m.Standing = catalog.New("headline.dated", "status", m.Standing, "days", s.window.Period(m.Since, end))
	}
	return m
}

// unit says what a row's figures count. For the length of thinking, that depends on what the logs hold.
func unit(row drift.Row) catalog.Message {
	basis := catalog.New("basis." + catalog.Slug(row.Basis.String()))
	switch {
	case row.Metric.ID != metric.ThinkingLength:
		return catalog.New("metric." + string(row.Metric.ID) + ".unit")
	case row.Basis.Measured():
		return catalog.New("unit.measured", "what", basis)
	default:
		return catalog.New("unit.estimated", "what", basis)
	}
}

// grade returns the metric's colour, and the same in words. A colour is a judgement, so
// what was not tested has none, and a test too weak to have shown much earns no green.
func (m *Measure) grade(s *Story) (document.Band, catalog.Message) {
	status := catalog.New("status." + catalog.Slug(m.Status))
	outcome := m.Bound.Outcome
	switch {
	case m.Finding != nil:
		return findingBand(m.Finding, m.Role), status
	case outcome == drift.LooksWorse:
		return document.Yellow, catalog.New("headline.looks_worse")
	case m.Status == drift.StatusWorseByChance, m.Status == drift.StatusDiluted:
		return document.Yellow, status
	case m.Status != drift.StatusSteady && m.Status != drift.StatusBetterByChance:
		return document.NoBand, status
	case outcome == drift.OtherModels:
		return document.NoBand, catalog.New("headline.other_models")
	case outcome == drift.Uncertain, outcome == drift.Sparse, outcome == "" && m.blind():
		return document.NoBand, catalog.New("headline.blind")
	case outcome == drift.Held && s.Judged, s.Verdict != drift.Inconclusive:
		return document.Green, status
	default:
		return document.NoBand, status
	}
}

// findingBand returns the colour of a finding in a metric with some role.
func findingBand(f *drift.Finding, role drift.Role) document.Band {
	switch {
	case f.Decisive:
		return document.Red
	case f.Direction == drift.Worse:
		return document.Yellow
	case role == drift.Decides:
		return document.Green
	default:
		return document.NoBand // fewer tokens, say, are no sign of better work
	}
}

// blind reports whether the metric's test could miss even a fivefold change.
func (m *Measure) blind() bool {
	const plain = 5
	return m.Detectable > plain || m.Detectable < 1.0/plain
}

// RuledOut returns the fall that the metric's bound rules out, in whole percent. It
// is never less than the fall that the metric's own figures show, unless other calls
// account for that.
func (m *Measure) RuledOut() float64 {
	// Ruling out less than is known to be is still true, and "more than 0%" would read as a promise.
	const least = 0.1
	fall := max(least, 1-m.Bound.RuledOut)
	if !m.Bound.Undiluted {
		fall = max(fall, m.Fall)
	}
	return math.Ceil(100*fall-1e-9) / 100
}

// ofModel adds to a label that the figures are one model's alone, if they are.
func (m *Measure) ofModel(label catalog.Message) catalog.Message {
	if m.Model == "" {
		return label
	}
	return catalog.New("unit.for_model", "unit", label, "model", document.Logged(m.Model))
}

func (m *Measure) figure(value *float64) catalog.Message {
	if value == nil {
		return catalog.Unknown()
	}
	return m.Format(*value)
}

// Sides returns the metric before and after, or over the window if it has no two sides.
func (m *Measure) Sides() catalog.Message {
	switch {
	case m.Date == 0 || m.Before == nil && m.After == nil:
		return m.figure(m.Overall)
	case math.IsNaN(m.Factor):
		return catalog.New("figure.shift", "before", m.figure(m.Before), "after", m.figure(m.After))
	default:
		return catalog.New("figure.shift_by", "before", m.figure(m.Before), "after", m.figure(m.After), "change", catalog.SignedPercent(m.Factor-1))
	}
}

// Card returns the metric's figures, with a chart of some days, of which there is at least one.
func (m *Measure) Card(days []metric.Day) document.Chart {
	c := document.Chart{
		Title: m.Name, Subtitle: m.ofModel(m.Unit), Value: m.Sides(), Status: m.Standing, Band: m.Band,
		Axis: document.DayAxis(days[0].Date, days[len(days)-1].Date), Format: m.Format, Reach: 0.01, Points: m.points(days),
	}
	if m.Date == 0 {
		return c
	}
	c.Period = c.Axis.Period(m.Date, 0)
	// The band is of the days that were compared, or of all those of a finding.
	coloured := c.Axis.Period(m.Date, m.Until+1)
	if m.Finding != nil {
		c.Period = c.Axis.Period(m.Date, m.Finding.End)
		coloured = c.Period
	}
	for i, point := range c.Points {
		if coloured.Holds(point.X) {
			c.Points[i].Band = m.Band
		}
	}
	if m.Before != nil && m.After != nil {
		before := document.Span{First: int(m.From), Last: int(m.Date) - 1, Y: *m.Before}
		if before.Last < c.Axis.First { // its days precede the window, so it runs across as the line to compare with
			before.Last = c.Axis.Last
		}
		c.Levels = []document.Span{before, {First: int(m.Date), Last: min(int(m.Until), coloured.Last), Y: *m.After, Band: m.Band}}
	}
	return c
}

// points returns the metric on each day. Where its figures are one model's, so are these:
// models differ in it by nature, and a change of model would look like a jump.
func (m *Measure) points(days []metric.Day) []document.Point {
	sample := catalog.New("metric." + string(m.Metric.ID) + ".sample")
	if m.Metric.ID == metric.ThinkingLength && m.Basis == metric.ByTokens {
		sample = catalog.New("unit.replies")
	}
	var points []document.Point
	var sizes []int64
	for d, day := range days {
		sums := overCells(days[d:d+1], m.Metric.Of, func(c *metric.Cell) bool { return m.Model == "" || c.Model == m.Model })
		value, known := m.Metric.Value(sums)
		if known {
			points = append(points, document.Point{X: int(day.Date), Y: value, Note: catalog.New("chart.sample", "what", sample, "n", sums.Den)})
			sizes = append(sizes, sums.Den)
		}
	}
	// A day with under a third of the median sample is drawn fainter.
	sorted := slices.Sorted(slices.Values(sizes))
	for i, size := range sizes {
		points[i].Thin = 3*size < sorted[len(sorted)/2]
	}
	return points
}

// overCells sums a ratio over those cells of some days that match.
func overCells(days []metric.Day, of func(*metric.Cell) metric.Ratio, match func(*metric.Cell) bool) (sum metric.Ratio) {
	for c := range metric.Cells(days) {
		if match(c) {
			sum.Add(of(c))
		}
	}
	return sum
}
