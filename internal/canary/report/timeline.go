package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

func (b *builder) timeline() Section {
	b.charts.HealthSample = "replies"
	for _, h := range b.Health {
		p := Point{Date: h.Date, Figure: Figure{Text: unknown}}
		if h.Score != nil {
			p.Figure = figure(*h.Score, true, func(v float64) string { return decimals(v, 2) })
		}
		if i := b.dayIndex(h.Date); i < len(b.days) {
			p.N = b.days[i].Total()[record.Replies]
		}
		b.charts.Health = append(b.charts.Health, p)
	}
	for _, e := range b.Timeline {
		shown := Event{Date: e.Date, Kind: EventKind(e.Kind), Label: Logged(e.To), Text: Upper(happened(e))}
		switch e.Kind {
		case drift.ServedModelChange:
			shown.Kind = ModelEvent
		case drift.LoggingChange:
			shown.Label, _ = logging(e.Logging)
			shown.Text += " (not scored)"
		default:
		}
		b.charts.Events = append(b.charts.Events, shown)
	}

	s := section(TimelineSection, "Inflection and timeline", b.splitLine())
	if t := b.timelineTable(); len(t.Rows) > 0 {
		s.Tables = []Table{t}
	}
	if len(b.Timeline) == 0 && len(b.days) > 1 {
		s.Notes = []string{"The logs show no lasting change of model, effort or client version in the window."}
	}
	return s
}

func (b *builder) splitLabel() string {
	rule := map[drift.Rule]string{drift.Inflection: "Inflection", drift.Median: "Median split", drift.Given: "Your date"}
	return rule[b.Split.Rule] + ", " + ShortDate(b.Split.Date)
}

// splitLine says how the date was chosen, and whether it is evidence.
func (b *builder) splitLine() string {
	date := b.date(b.Split.Date)
	way := "rose"
	if b.Split.Shift < 0 {
		way = "fell"
	}
	shift := fmt.Sprintf("Daily health, the mean of the scored metrics, %s there by %s times its own standard deviation", way, decimals(math.Abs(b.Split.Shift), 2))
	if math.Abs(b.Split.Shift) < 0.005 {
		shift = "Daily health, the mean of the scored metrics, did not move there"
	}
	switch {
	case !b.hasSides() && b.Split.Rule == drift.Given:
		return fmt.Sprintf("You named %s, but all the active days are on one side of it.", date)
	case !b.hasSides():
		return "One active day can't be split into a before and an after."
	case b.Split.Rule == drift.Given:
		return fmt.Sprintf("You named %s, so no other date was tested. %s.", date, shift)
	case b.Split.Tested && math.Abs(b.Split.Shift) < drift.InflectionFloor:
		return fmt.Sprintf("The inflection is on %s, where the test dates a change. %s: most metrics took no part.", date, shift)
	case b.Split.Tested:
		return fmt.Sprintf("The inflection is on %s, where the test dates a change. %s.", date, shift)
	case b.Split.Rule == drift.Inflection:
		return fmt.Sprintf("The inflection is on %s. %s. Most histories have such a day by chance, so it only divides the tables and is no evidence of a change.", date, shift)
	case len(b.days) < drift.MinDays:
		return fmt.Sprintf("There are too few days to look for an inflection, so the tables are split at the median, %s.", date)
	}
	return fmt.Sprintf("There is no inflection: at no date does daily health shift by %v times its own standard deviation. The tables are split at the median, %s.", drift.InflectionFloor, date)
}

// timelineTable lists the events and the findings. The client updates every
// few days, so updates with nothing else between them share a row, but for one
// that came with a finding.
func (b *builder) timelineTable() Table {
	type entry struct {
		date    metric.Date
		text    string
		metrics []string     // that moved, after the text
		update  *drift.Event // if it may share a row
	}
	var entries []entry
	for i, e := range b.Timeline {
		en := entry{date: e.Date, text: b.charts.Events[i].Text}
		suspect := slices.ContainsFunc(b.Findings, func(f drift.Finding) bool { return len(f.Coincides) > 0 && f.Coincides[0] == e })
		if e.Kind == drift.ClientChange && !suspect {
			en.update = &b.Timeline[i]
		}
		entries = append(entries, en)
	}
	add := func(date metric.Date, label string, id metric.ID) {
		i := slices.IndexFunc(entries, func(e entry) bool { return e.date == date && e.text == label })
		if i < 0 {
			i, entries = len(entries), append(entries, entry{date: date, text: label})
		}
		entries[i].metrics = append(entries[i].metrics, b.name(id))
	}
	for i := range b.Findings {
		f := &b.Findings[i]
		label := "Changed: "
		if b.result(f.Metric).Role == drift.Decides {
			label = Upper(string(f.Direction)) + ": "
		}
		add(f.Date, label, f.Metric)
		if !f.Ongoing() {
			add(f.End, "Back at the old level: ", f.Metric)
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.date, b.date) })

	t := Table{Columns: []Column{{Name: "Date"}, {Name: "What changed"}}}
	for i := 0; i < len(entries); i++ {
		first, updates := entries[i], 1
		for ; first.update != nil && i+1 < len(entries) && entries[i+1].update != nil; i++ {
			updates++
		}
		if last := entries[i]; updates > 1 {
			first.text = fmt.Sprintf("The client went from %s to %s in %d steps, the last on %s", Logged(first.update.From), Logged(last.update.To), updates, ShortDate(last.date))
		}
		if rest := len(first.metrics) - 2; rest > 1 {
			first.metrics = append(first.metrics[:2], Count(rest)+" more metrics")
		}
		t.Rows = append(t.Rows, cells(first.date.String(), first.text+Series(first.metrics)))
	}
	return t
}
