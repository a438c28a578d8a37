package report

import (
	"fmt"

	"cc-canary/internal/canary/metric"
)

func (b *builder) weeks() Section {
	rates := []metric.Metric{b.result(metric.ReadEdit).Metric, b.result(metric.ReasoningLoops).Metric, b.result(metric.TokensPerPrompt).Metric}
	weekly := []WeeklySeries{{Name: "Cost in USD", UnitText: "at API prices", Format: dollars}}
	for _, m := range rates {
		unit, _ := Units(b.result(m.ID))
		weekly = append(weekly, WeeklySeries{Name: m.Name, UnitText: unit, Format: Number})
	}

	// The weeks before the first log are unknown, rather than empty, and a year
	// of empty weeks after the last one is enough to make the point.
	from := min(max(b.in.From, b.in.Scan.Oldest), b.charts.From)
	until := min(b.in.Until, b.charts.Until+366)
	var weeks []Week
	for start := from.Monday(); start <= until; start += 7 {
		days := b.days[b.dayIndex(start):b.dayIndex(start+7)]
		w := Week{Start: start, Label: ShortDate(start), ActiveDays: len(days), Partial: start < from || start+6 > until}
		switch {
		case len(days) == 0:
			w.Note = "no activity"
		case w.Partial:
			w.Note = "partial"
		}
		weeks = append(weeks, w)
		weekly[0].Values = append(weekly[0].Values, costFigure(days))
		for i := range rates {
			value, known := rates[i].Value(rates[i].Over(days))
			weekly[i+1].Values = append(weekly[i+1].Values, figure(value, known, Number))
		}
	}
	b.charts.Weeks, b.charts.Weekly = weeks, weekly

	s := section(WeeksSection, "Week by week", b.weeksLine())
	s.Tables = []Table{b.weeksTable()}
	s.Notes = []string{"Weeks start on Monday, and only active days are counted. A partial week is cut short by the window or the start of the logs. " +
		"Loops are per 1,000 tool calls. Cost is at API prices, subagents included: on a subscription it is not your bill."}
	if b.Verdict.Alarm() { // the summary has no room for it then
		s.Notes = append(s.Notes, b.workload())
	}
	if _, unpriced := Cost(b.days); unpriced {
		s.Notes = append(s.Notes, "A cost that ends in + leaves out models without a price.")
	}
	return s
}

// costFigure never shows a model without a price as free.
func costFigure(days []metric.Day) Figure {
	usd, unpriced := Cost(days)
	f := figure(usd, len(days) > 0, dollars)
	switch {
	case unpriced && usd == 0:
		return Figure{Text: "unknown"}
	case unpriced:
		f.Text += "+"
	}
	return f
}

// extremes returns the indexes of the lowest and highest known figure, or -1.
func extremes(values []Figure) (low, high int) {
	low, high = -1, -1
	for i, v := range values {
		if v.Known && (low < 0 || v.Value < values[low].Value) {
			low = i
		}
		if v.Known && (high < 0 || v.Value > values[high].Value) {
			high = i
		}
	}
	return low, high
}

func (b *builder) weeksLine() string {
	if b.charts.From.Monday() == b.charts.Until.Monday() {
		return "All the work falls in one week, so there is no trend yet."
	}
	var dearest, reads string
	costs, ratios := b.charts.Weekly[0].Values, b.charts.Weekly[1].Values
	if _, high := extremes(costs); high >= 0 {
		dearest = fmt.Sprintf("The week of %s cost the most, at %s.", b.date(b.charts.Weeks[high].Start), costs[high].Text)
	}
	if low, high := extremes(ratios); low != high {
		reads = fmt.Sprintf("Reads per edit ranged from %s to %s.", ratios[low].Text, ratios[high].Text)
	}
	return sentences(dearest, reads, "One odd week proves nothing.")
}

func (b *builder) weeksTable() Table {
	t := Table{Columns: []Column{{Name: "Week"}, {Name: "Days"}}}
	var peaks []float64
	for _, series := range b.charts.Weekly {
		t.Columns = append(t.Columns, Column{Name: series.Name, Numeric: true, Bars: true})
		peak := 0.0
		for _, v := range series.Values {
			peak = max(peak, v.Value)
		}
		peaks = append(peaks, peak)
	}
	weeks := b.charts.Weeks
	for i := 0; i < len(weeks); i++ {
		w := weeks[i]
		row := cells(w.Start.String(), Count(w.ActiveDays))
		if w.ActiveDays == 0 {
			empty := 1
			for ; i+1 < len(weeks) && weeks[i+1].ActiveDays == 0; i++ {
				empty++
			}
			row[1].Text = "empty"
			if empty > 1 {
				row[1].Text = Counted(empty, "empty week")
			}
			t.Rows = append(t.Rows, append(row, make([]Cell, len(peaks))...))
			continue
		}
		if w.Partial {
			row[1].Text += ", partial"
		}
		for s, series := range b.charts.Weekly {
			cell := Cell{Text: series.Values[i].Text}
			if peaks[s] > 0 {
				cell.Bar = series.Values[i].Value / peaks[s]
			}
			row = append(row, cell)
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}
