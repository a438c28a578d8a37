package html

import (
	"slices"

	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/report/html/chart"
)

// causeFigure returns the breakdown of a finding's change, or nil without one.
func causeFigure(f report.Finding) *figure {
	if len(f.Causes) == 0 {
		return nil
	}
	low, high := 0.0, 1.0
	for _, cause := range f.Causes {
		low, high = min(low, cause.Share.Value), max(high, cause.Share.Value)
	}
	strip := chart.Bare(low, high)
	fig := &figure{Title: "Where the change comes from"}
	for _, cause := range f.Causes {
		tone := beforeTone
		if cause.Share.Value > 0 {
			tone = toneOf(f.Band)
		}
		fig.Rows = append(fig.Rows, row{Name: cause.Name, Picture: strip.Bar(cause.Share.Value, tone), Value: cause.Share.Text})
	}
	return fig
}

// versionFigures returns charts of the latest comparisons of models, and how to
// read them. The section's text names the models that are not comparable.
func versionFigures(comparisons []report.Comparison) (figures []figure, key string) {
	const latest = 3 // each takes about 10 KB
	comparisons = slices.DeleteFunc(slices.Clone(comparisons), func(c report.Comparison) bool { return len(c.Differences) == 0 })
	if len(comparisons) == 0 {
		return nil, ""
	}
	key = intervalKey + " A grey one is within chance, given how many were tried."
	if len(comparisons) > latest {
		comparisons = comparisons[len(comparisons)-latest:]
		key = key + " Earlier comparisons are in the table."
	}
	return comparisonFigures(comparisons), key
}

func comparisonFigures(comparisons []report.Comparison) []figure {
	var figures []figure
	for _, c := range comparisons {
		fig := intervalFigure(c.Differences)
		fig.Title = c.Other + " against " + c.Base
		fig.Subtitle = c.Text
		figures = append(figures, fig)
	}
	return figures
}

const intervalKey = "The dot is the difference, and the line its 95% interval."

func intervalFigure(differences []report.Difference) figure {
	low, high := 1.0, 1.0
	for _, d := range differences {
		low, high = min(low, 1+d.Low.Value), max(high, 1+d.High.Value)
	}
	strip := chart.Factors(low, high, func(factor float64) string { return signed(report.WholePercent)(factor - 1) })
	fig := figure{Axis: strip.Axis()}
	for _, d := range differences {
		r := row{Name: d.Name, Picture: strip.Empty(), Value: d.Change.Text}
		tone := beforeTone
		// The usual status would bury the others if each row had it.
		if d.Status != "" && d.Status != report.WithinChance {
			r.Band = d.Band
			r.Status = d.Status
			tone = toneOf(d.Band)
		}
		if d.Change.Known && d.Low.Known && d.High.Known {
			r.Picture = strip.Interval(1+d.Low.Value, 1+d.Change.Value, 1+d.High.Value, tone)
			r.Range = d.Low.Text + " to " + d.High.Text
		}
		fig.Rows = append(fig.Rows, r)
	}
	return fig
}

// shiftFigures returns a chart of rates before and after the split, or nothing
// if there are no two sides to compare.
func shiftFigures(shifts []report.Shift, title, noun string, format func(float64) string) []figure {
	if !slices.ContainsFunc(shifts, func(s report.Shift) bool { return s.Before.Known && s.After.Known }) {
		return nil
	}
	high := 0.0
	for _, s := range shifts {
		high = max(high, s.Before.Value, s.After.Value)
	}
	strip := chart.Linear(0, high, tidy(format))
	fig := figure{Title: title, Subtitle: "○ before, ● after", Axis: strip.Axis()}
	for _, s := range shifts {
		r := row{Name: s.Name, Picture: strip.Empty(), Value: s.Before.Text + " → " + s.After.Text, Range: report.Counted(s.N, noun)}
		if s.Before.Known && s.After.Known {
			r.Picture = strip.Shift(s.Before.Value, s.After.Value)
		}
		fig.Rows = append(fig.Rows, r)
	}
	return []figure{fig}
}

// visibilityFigures returns the periods of visibility on the report's days.
func visibilityFigures(c *report.Charts) []figure {
	if !slices.ContainsFunc(c.Visibility, func(p report.Period) bool { return p.From != 0 }) {
		return nil
	}
	axis := chart.Days(c.From, c.Until)
	fig := figure{Title: "When thinking was logged with its text, and without", Axis: axis.SVG()}
	for _, p := range c.Visibility {
		r := row{Name: p.Name, Picture: axis.Span(0, 0, afterTone), Range: "not in this window"}
		if p.From != 0 {
			r.Detail = report.ShortDate(p.From)
			if p.Until > p.From {
				r.Detail += " to " + report.ShortDate(p.Until)
			}
			r.Picture = axis.Span(int(p.From-c.From), int(p.Until-c.From)+1, afterTone)
			r.Value = p.Hidden.Text + " hidden"
			r.Range = "of " + report.Counted(p.Blocks, "block")
		}
		fig.Rows = append(fig.Rows, r)
	}
	return []figure{fig}
}
