package report

import (
	"cmp"
	"fmt"
	"slices"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report/document"
)

// An Hour is the thinking in one hour of the day.
type Hour struct {
	Hour    int     `json:"hour"`
	Depth   float64 `json:"depth"`   // its length, where 1 is the same model's mean
	Replies int64   `json:"replies"` // those that think
}

// Hours returns the hours that have any thinking. Each is set against what its
// models think on average, as lengths can't be compared between models.
func (s *Story) Hours() []Hour {
	basis := s.Measure(metric.ThinkingLength).Basis
	var all []metric.Hour
	for d := range s.Days {
		all = append(all, filter(s.Days[d].Hours, func(h metric.Hour) bool { return h.Thinking[basis].Num > 0 })...)
	}
	means := map[string]metric.Ratio{}
	for _, h := range all {
		mean := means[h.Model]
		mean.Add(h.Thinking[basis])
		means[h.Model] = mean
	}
	var seen, expected [24]float64
	var replies [24]int64
	for _, h := range all {
		length := h.Thinking[basis]
		seen[h.Hour] += float64(length.Num)
		expected[h.Hour] += float64(length.Den) * quotient(means[h.Model])
		replies[h.Hour] += min(h.ThinkingReplies, length.Den)
	}
	hours := []Hour{}
	for hour := range seen {
		if replies[hour] > 0 {
			hours = append(hours, Hour{hour, seen[hour] / expected[hour], replies[hour]})
		}
	}
	return hours
}

// hoursSection shows the depth of thinking through the day: by the hour in a
// chart, and by four hours in a table.
func hoursSection(s *Story) document.Section {
	const (
		fewReplies = 20
		block      = 4
	)
	hours := s.Hours()
	if len(hours) == 0 {
		return document.NewSection("hours", catalog.New("hour.none"))
	}
	chart := document.Chart{
		Title: catalog.New("page.hours.depth"), Note: catalog.New("page.hours.key", "n", fewReplies), Columns: true, Format: catalog.WholePercent,
		Axis: document.Axis{Last: 23, Name: func(hour int) catalog.Message { return catalog.Plain(fmt.Sprintf("%02d:00", hour)) }},
	}
	var depths [24 / block]float64
	var replies [24 / block]int64
	for _, h := range hours {
		sample := catalog.New("chart.sample", "what", catalog.New("page.hours.sample"), "n", h.Replies)
		chart.Points = append(chart.Points, document.Point{X: h.Hour, Y: h.Depth, Thin: h.Replies < fewReplies, Note: sample})
		depths[h.Hour/block] += h.Depth * float64(h.Replies)
		replies[h.Hour/block] += h.Replies
	}
	table := document.NewTable(catalog.Message{}, catalog.New("column.hour"), catalog.New("column.depth"), MetricName(metric.ThinkingShare))
	table.Charted = chart.Drawable()
	for i, n := range replies {
		if n > 0 {
			depth := depths[i] / float64(n)
			name := catalog.Plain(fmt.Sprintf("%02d:00–%02d:59", i*block, (i+1)*block-1))
			table.AddRow(name, catalog.WholePercent(depth), catalog.Count(n))[1].Bar = depth
		}
	}
	section := document.NewSection("hours", catalog.New("hour.lead", "zone", s.Input.Zone), table)
	section.AddChart(chart)
	return section
}

// wordsSection lists the words whose use in prompts shifted most.
func wordsSection(s *Story) document.Section {
	const (
		fewUses = 5
		rows    = 5
	)
	words := filter(s.Rates, func(r Rate) bool { return r.Group == Words && r.Overall.Num >= fewUses })
	if len(words) == 0 {
		return document.NewSection("words", catalog.New("word.none", "times", fewUses))
	}
	slices.SortStableFunc(words, func(a, b Rate) int {
		return cmp.Or(cmp.Compare(b.imbalance(), a.imbalance()), cmp.Compare(b.Overall.Num, a.Overall.Num))
	})
	lead := catalog.New("word.no_shift")
	if words[0].sided() {
		lead = catalog.New("word.lead", "before", words[0].Before.Den, "after", words[0].After.Den)
	}
	return document.NewSection("words", lead, rateTable(catalog.New("word.heading"), first(words, rows), 100))
}

// visibilitySection shows when the logs held the text of thinking.
func visibilitySection(s *Story) document.Section {
	if len(s.Visibility) == 0 {
		return document.NewSection("visibility", catalog.New("visibility.none"))
	}
	table := document.NewTable(catalog.Message{}, catalog.New("column.period"), catalog.New("column.blocks"), catalog.New("column.hidden"))
	for _, p := range s.Visibility {
		name := catalog.New("visibility.period", "name", catalog.New("visibility."+catalog.Slug(p.Visibility)+".name"),
			"dates", document.Dates(p.From, p.Until, s.window.Date))
		table.AddRow(name, catalog.Count(p.Blocks), catalog.Percent(float64(p.Hidden)/float64(p.Blocks)))
	}
	return document.NewSection("visibility", catalog.New("visibility.note"), table)
}

// turnsSection shows what Claude does in a turn.
func turnsSection(s *Story) document.Section {
	turns := filter(s.Rates, func(r Rate) bool { return r.Group == PerTurn })
	if len(turns) == 0 {
		return document.NewSection("rates", catalog.New("turn.none"))
	}
	return document.NewSection("rates", catalog.New("turn.lead"), rateTable(catalog.New("column.per_turn"), turns, 1))
}

// rateTable returns a row for each of some rates of one group, per so many of what they are a part of.
func rateTable(heading catalog.Message, rates []Rate, per float64) document.Table {
	figure := func(r metric.Ratio) catalog.Message { return catalog.Number(per * quotient(r)) }
	overall := document.NewTable(catalog.Message{}, heading, catalog.New("column.overall"))
	sides := document.NewTable(catalog.Message{}, heading, catalog.New("column.before"), catalog.New("column.after"))
	for _, r := range rates {
		overall.AddRow(r.Name, figure(r.Overall))
		sides.AddRow(r.Name, figure(r.Before), figure(r.After))
	}
	if rates[0].sided() {
		return sides
	}
	return overall
}
