package report

import (
	"slices"
	"strings"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/report/document"
	"cc-canary/internal/canary/timeline"
)

// firstCharts returns the first screen's charts: daily health, and the cards of what
// the verdict's sentence is about. One metric can fall without moving health.
func firstCharts(s *Story) []document.Chart {
	axis := document.DayAxis(s.Days[0].Date, s.Days[len(s.Days)-1].Date)
	period := axis.Period(s.Split.Date, 0)
	switch {
	case len(s.Lead) > 0:
		period = axis.Period(s.Lead[0].Date, s.Lead[0].End)
		period.Band = NewVerdict(s.Verdict).Band
		period.Label = catalog.New("chart.worse", "period", s.Lead[0].period)
	case !s.sided:
		period = document.Span{}
	case s.Split.Rule == drift.Given:
		period.Label = catalog.New("split.label_given", "date", document.ShortDate(s.Split.Date))
	default:
		period.Label = catalog.New("split.label", "date", document.ShortDate(s.Split.Date))
	}
	health := HealthChart(s.Health, period)
	if !health.Drawable() {
		return nil
	}
	addModelLanes(&health, s.Days)
	for _, e := range s.Timeline {
		if e.Kind != timeline.ModelChange && e.Kind != timeline.ServedModelChange { // the models' own lanes show those
			health.AddMark(catalog.New("chart.lane."+catalog.Slug(e.Kind)), dayMark(e.Date, document.Upper(happened(e))))
		}
	}
	for _, edit := range s.Edits {
		health.AddMark(catalog.New("chart.lane.instructions"), dayMark(edit.Date, catalog.New("timeline.instructions")))
	}
	for _, e := range s.Seen {
		mark := axis.Period(e.Start, e.End)
		mark.Label = document.Upper(incidentName(e))
		health.AddMark(mark.Label, mark)
	}

	charts := []document.Chart{health}
	for _, c := range s.Lead {
		charts = append(charts, c.measure.Card(s.Days))
	}
	for _, m := range s.bounded {
		if m.Bound.Outcome == drift.LooksWorse && s.Reason == drift.Borderline {
			charts = append(charts, m.Card(s.Days))
		}
	}
	return charts
}

// HealthChart draws daily health. Only a period with a band is coloured: two colours
// would otherwise suggest a change that no test found.
func HealthChart(days []drift.Health, period document.Span) document.Chart {
	if len(days) == 0 {
		return document.Chart{}
	}
	c := document.Chart{
		Title: catalog.New("page.health.title"), Subtitle: catalog.New("page.health.subtitle"), Note: catalog.New("page.health.key"),
		Columns: true, Axis: document.DayAxis(days[0].Date, days[len(days)-1].Date), Format: catalog.Number, Period: period,
		Reach: 1, // so that a steady history looks steady
	}
	if period.Band == document.NoBand && period.First > c.Axis.First {
		c.Note = catalog.Sentences(c.Note, catalog.New("page.health.untested"))
	}
	for _, day := range filter(days, func(day drift.Health) bool { return day.Score != nil }) {
		point := document.Point{X: int(day.Date), Y: *day.Score, Thin: day.Weight < 0.2}
		if period.Holds(point.X) {
			point.Band = period.Band
		}
		c.Points = append(c.Points, point)
	}
	c.Sketch = len(c.Points) >= drift.MinDays
	return c
}

// addModelLanes gives each of the busiest models a lane, marked on the days when it
// worked, and fainter when it wrote under half of the replies. The lanes come in the
// order of their first days, so a change of model reads as a step.
func addModelLanes(c *document.Chart, days []metric.Day) {
	const (
		most  = 6
		least = 0.02 // of all replies
	)
	total := timeline.Replies(days, timeline.ModelOf)
	busiest := filter(first(total.Ranked(), most), func(model string) bool { return float64(total[model]) > least*float64(total.Total()) })
	for day := range slices.Chunk(days, 1) {
		replies := timeline.Replies(day, timeline.ModelOf)
		for _, model := range filter(busiest, func(model string) bool { return replies[model] > 0 }) {
			mark := dayMark(day[0].Date, catalog.Message{})
			mark.Thin = 2*replies[model] < timeline.Count(day, record.Replies)
			c.AddMark(document.Logged(strings.TrimPrefix(model, "claude-")), mark)
		}
	}
}

func dayMark(date metric.Date, label catalog.Message) document.Span {
	return document.Span{First: int(date), Last: int(date), Label: label}
}
