package report

import (
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report/text"
)

// metricTable returns the headline metrics, or the others.
func (b *builder) metricTable(headline bool) Table {
	t := Table{Columns: b.sideColumns(text.New("column.metric"))}
	if b.hasSides() {
		t.Caption = b.sidesCaption()
		t.Columns = slices.Concat(t.Columns, numeric(text.New("column.change")), columns(text.New("column.band")))
	}
	for _, m := range b.charts.Metrics {
		if m.Headline != headline {
			continue
		}
		row := cells(m.Label, m.Overall.Text)
		if b.hasSides() {
			row = append(cells(m.Label, m.Before.Text, m.After.Text, m.Change.Text), Cell{Text: m.Status, Band: m.Band})
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// sidesCaption says which days "before" and "after" are.
func (b *builder) sidesCaption() text.Message {
	caption := []text.Message{text.New("headline.sides", "before", b.stretch(b.before), "after", b.stretch(b.after))}
	if b.Split.Date < b.after[0].Date {
		caption = append(caption, text.New("headline.idle_split", "date", b.date(b.Split.Date)))
	}
	if rest := len(b.days) - len(b.before) - len(b.after); rest > 0 {
		caption = append(caption, text.New("headline.since_recovery", "days", rest))
	}
	return text.Sentences(caption...)
}

// stretch describes some active days.
func (b *builder) stretch(days []metric.Day) text.Message {
	return text.New("headline.stretch", "dates", span(days[0].Date, days[len(days)-1].Date, b.date), "days", len(days))
}

func (b *builder) headline() Section {
	s := Section{ID: HeadlineSection, Title: HeadlineSection.Title(), Tables: []Table{b.metricTable(true)}}
	var elsewhere []text.Message
	for _, m := range b.charts.Metrics {
		if m.Band == Red && !m.Headline {
			elsewhere = append(elsewhere, m.Name)
		}
	}
	if len(elsewhere) > 0 {
		s.note(text.New("headline.red_elsewhere", "metrics", elsewhere))
	}
	if b.hasSides() {
		s.note(text.New("headline.bands"))
	} else {
		s.note(text.New("headline.no_sides"))
	}
	s.note(b.thinkingNote())
	return s
}

// thinkingNote says what the length of thinking was taken from.
func (b *builder) thinkingNote() text.Message {
	r := b.result(metric.ThinkingLength)
	t := r.Thinking
	if t == nil || r.Overall == nil {
		return text.Message{}
	}
	if t.Basis.Measured() {
		return text.New("headline.thinking_measured", "unit", basisName(t.Basis))
	}
	estimated := text.New("headline.thinking_estimated")
	switch {
	case len(t.Models) < 2:
		return estimated
	case t.Comparable || !b.hasSides():
		return text.Sentences(estimated, text.New("headline.thinking_one_model", "model", Logged(t.Models[0])))
	}
	return text.Sentences(estimated, text.New("headline.thinking_no_model"))
}

func (b *builder) allMetrics() Section {
	lead := text.New("headline.others_overall")
	if b.hasSides() {
		lead = text.New("headline.others_steady")
	}
	if moved := b.moved(func(m *metric.Metric) bool { return !m.Headline }); !moved.IsZero() {
		lead = text.Sentences(text.New("headline.others"), moved)
	}
	s := section(MetricsSection, lead)
	s.table(b.metricTable(false))
	return s
}
