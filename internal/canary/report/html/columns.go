package html

import (
	"fmt"
	"slices"
	"strings"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/report/html/chart"
)

// weekFigures returns a chart of each weekly series, and how to read them.
func weekFigures(c *report.Charts) (figures []figure, key string) {
	if len(c.Weeks) < 2 {
		return nil, ""
	}
	axis := chart.Axis{Slots: len(c.Weeks)}
	for i, week := range c.Weeks {
		axis.Ticks = append(axis.Ticks, chart.Tick{Slot: i, Text: week.Label})
	}
	split := weekSplit(c)
	for _, series := range c.Weekly {
		p := &chart.Plot{
			Description: series.Name + " by week.",
			Form:        chart.Columns, Height: 110, High: 0.1, Axis: axis, Format: tidy(series.Format), Split: split,
			Readout: chart.Readout{Sample: "active days"},
		}
		for i, value := range series.Values {
			week := c.Weeks[i]
			v := chart.Value{Slot: i, Y: value.Value, Tone: afterTone, Thin: week.Partial, Missing: !value.Known || week.ActiveDays == 0}
			if split != nil && (i < split.From || i >= split.To) {
				v.Tone = beforeTone
			}
			if !v.Missing {
				v.Label = value.Text
			}
			p.Values = append(p.Values, v)
			p.Readout.Entries = append(p.Readout.Entries, chart.Entry{
				Value: value.Text, N: report.Count(week.ActiveDays), Notes: []string{"Week of " + week.Label, week.Note},
			})
		}
		fig := figure{Title: series.Name, Plot: p.SVG()}
		if !strings.HasSuffix(series.Name, series.UnitText) {
			fig.Title += ", " + series.UnitText
		}
		figures = append(figures, fig)
	}
	key = "A fainter bar is a partial week; × is a week without data."
	if split != nil {
		key += " Weeks past the dashed line lie mostly after " + report.ShortDate(c.Split) + "."
		if split.To < len(c.Weeks) {
			key += recoveryKey(c)
		}
	}
	return figures, key
}

// weekSplit returns the weeks that lie mostly in "after", or nil unless there are
// some, and others before them.
func weekSplit(c *report.Charts) *chart.Split {
	firstFrom := func(date metric.Date) int {
		const midweek = 3
		if i := slices.IndexFunc(c.Weeks, func(w report.Week) bool { return w.Start+midweek >= date }); i >= 0 {
			return i
		}
		return len(c.Weeks)
	}
	split := &chart.Split{From: firstFrom(c.Split), To: len(c.Weeks)}
	if recovered(c) {
		split.To = firstFrom(c.SplitEnd)
	}
	if split.From == 0 || split.From >= split.To {
		return nil
	}
	return split
}

// hourFigures returns thinking by hour of the day, over the size of its sample.
func hourFigures(c *report.Charts) []figure {
	if !slices.ContainsFunc(c.Hours, func(h report.Hour) bool { return h.Depth.Known }) {
		return nil
	}
	const sample = "replies that think"
	axis := chart.Axis{Slots: len(c.Hours)}
	for i, h := range c.Hours {
		if h.Hour%3 == 0 {
			axis.Ticks = append(axis.Ticks, chart.Tick{Slot: i, Text: fmt.Sprintf("%02d:00", h.Hour)})
		}
	}
	depth := &chart.Plot{
		Description: "Thinking depth by hour of the day.",
		Form:        chart.Columns, Height: 130, Axis: axis, Format: report.WholePercent,
		Readout: chart.Readout{Sample: sample},
	}
	size := &chart.Plot{
		Description: "Replies that think, by hour of the day.",
		Form:        chart.Columns, Height: 44, Axis: axis, Format: tidy(report.Number),
	}
	const fewReplies = 20
	for i, h := range c.Hours {
		span := []string{fmt.Sprintf("%02d:00 to %02[1]d:59", h.Hour)}
		depth.Readout.Entries = append(depth.Readout.Entries, chart.Entry{Value: h.Depth.Text, N: sampleSize(h.N), Notes: span})
		size.Readout.Entries = append(size.Readout.Entries, chart.Entry{Value: report.Count(h.N), Notes: span})
		if h.Depth.Known {
			depth.Values = append(depth.Values, chart.Value{Slot: i, Y: h.Depth.Value, Tone: afterTone, Thin: h.N < fewReplies})
			size.Values = append(size.Values, chart.Value{Slot: i, Y: float64(h.N)})
		}
	}
	note := fmt.Sprintf("Fainter bars rest on fewer than %d replies. An hour without a bar had none.", fewReplies)
	return []figure{
		{Title: "Thinking depth", Subtitle: c.HourUnit, Plot: depth.SVG()},
		{Title: "Sample", Subtitle: sample, Plot: size.SVG(), Note: note},
	}
}
