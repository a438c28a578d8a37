package pool

import (
	"cmp"
	"slices"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/report/document"
	"cc-canary/internal/canary/timeline"
)

// findings tells what the people share, with each one's part in the first few changes.
func (g *group) findings() document.Section {
	const detailed = 3
	s := document.Section{ID: "findings", Title: catalog.New("pool.shared")}
	switch {
	case g.Tested < MinPeople:
		s.Slot.Text = catalog.New("pool.shared.untested")
	case len(g.Findings) == 0:
		s.Slot.Text = catalog.New("pool.shared.none", "people", g.Tested)
	}
	var others []catalog.Message
	for i := range g.Findings {
		f := &g.Findings[i]
		if i >= detailed {
			others = append(others, catalog.New("finding.heading", "finding", title(f), "about", with(f.Trigger)))
			continue
		}
		part := document.Section{Title: catalog.New("finding.heading", "finding", title(f), "about", with(f.Trigger)), Band: document.Red}
		if f.Direction == drift.Better {
			part.Band = document.Green
		}
		part.Slot.Text = catalog.Sentences(catalog.New("pool.who.text", "agree", f.Agree, "people", len(f.People)),
			catalog.New("pool.evidence.text", "chance", document.Chance(f.P)))
		part.AddTable(eachPerson(f, part.Band))
		s.Parts = append(s.Parts, part)
	}
	if len(others) > 0 {
		s.AddNote(catalog.New("finding.others", "findings", others))
	}
	return s
}

// eachPerson sets each person's change beside the group's. Of many, it takes those
// with the least and the greatest, and those at each tenth of the way between.
func eachPerson(f *Finding, band document.Band) document.Table {
	t := document.NewTable(catalog.Message{}, catalog.New("pool.column.who"), catalog.New("pool.column.change"))
	add := func(name catalog.Message, e drift.Estimate) []document.Cell {
		interval := e
		row := t.AddRow(name, document.Estimate(interval))
		row[1].Interval = &interval
		return row
	}
	add(catalog.New("pool.each.together"), f.Change)[1].Band = band
	shown := f.People
	if len(shown) > maxListed {
		t.Caption = catalog.New("pool.each.deciles", "people", len(f.People))
		sorted := slices.SortedStableFunc(slices.Values(f.People), func(a, b PersonChange) int { return cmp.Compare(a.Change.Factor, b.Change.Factor) })
		shown = nil
		for tenth := range 11 {
			shown = append(shown, sorted[tenth*(len(sorted)-1)/10])
		}
	}
	for _, p := range shown {
		add(catalog.Commas(document.Upper(Name(p.Person)), document.Window{From: f.Trigger.Date, Until: f.Trigger.Date}.Period(p.Date, 0)), p.Change)
	}
	return t
}

func title(f *Finding) catalog.Message {
	if f.Change.Factor < 1 {
		return catalog.New("pool.fell", "metric", metricName(f.Metric), "size", catalog.WholePercent(min(1-f.Change.Factor, 0.99)))
	}
	return catalog.New("pool.rose", "metric", metricName(f.Metric), "size", catalog.WholePercent(f.Change.Factor-1))
}

// metricName returns the name of a metric, which a later release may have added.
func metricName(id metric.ID) catalog.Message {
	_, known := metric.Lookup(id)
	if known {
		return report.MetricName(id)
	}
	return catalog.New("pool.newer_metric")
}

// with names a trigger, to follow "it changed".
func with(t Trigger) catalog.Message {
	switch t.Kind {
	case SameModel:
		if t.Value == "" {
			return catalog.New("pool.with.new_models")
		}
		return catalog.New("pool.with.model", "model", document.Logged(t.Value))
	case SameClient:
		return catalog.New("pool.with.client", "version", document.Logged(t.Value))
	default:
		return catalog.New("pool.with.date", "date", document.NumericDate(t.Date))
	}
}

func when(f *Finding) catalog.Message {
	first, last := f.Trigger.Date, f.Trigger.Date
	for _, p := range f.People {
		first = min(first, p.Date)
		last = max(last, p.Date)
	}
	date := document.NumericDate(f.Trigger.Date)
	if f.Trigger.Kind == SameDate || first == last {
		return catalog.New("pool.when.date", "date", date)
	}
	return catalog.New("pool.when.staggered", "first", document.NumericDate(first), "last", document.NumericDate(last), "date", date)
}

// why says what a change goes with, and what the data can't tell it from.
func why(f *Finding) catalog.Message {
	if len(f.Rivals) == 0 && f.Trigger.Kind == SameDate {
		return catalog.New("pool.why.date")
	}
	if len(f.Rivals) == 0 {
		return catalog.New("pool.why.one", "trigger", triggerName(f.Trigger))
	}
	var rivals []catalog.Message
	for _, t := range f.Rivals {
		rivals = append(rivals, triggerName(t))
	}
	return catalog.New("pool.why.rivals", "trigger", triggerName(f.Trigger), "rivals", rivals)
}

// triggerName names a trigger, to follow "it goes with".
func triggerName(t Trigger) catalog.Message {
	from, to := document.Logged(t.From), document.Logged(t.Value)
	switch {
	case t.Kind == SameModel && t.Value == "":
		return catalog.New("pool.trigger.new_models")
	case t.Kind == SameModel && t.From == "":
		return catalog.New("pool.trigger.to_model", "to", to)
	case t.Kind == SameModel:
		return catalog.New("pool.trigger.model", "from", from, "to", to)
	case t.Kind == SameClient && t.From == "":
		return catalog.New("pool.trigger.to_client", "to", to)
	case t.Kind == SameClient:
		return catalog.New("pool.trigger.client", "from", from, "to", to)
	default:
		return catalog.New("pool.trigger.date", "date", document.NumericDate(t.Date))
	}
}

// draft returns a bug report on the shared regression, in the group's voice.
func (g *group) draft(logs catalog.Message) *report.Draft {
	const drafted = 5 // findings
	f := g.lead
	d := &report.Draft{
		Title:   catalog.New("pool.draft.title", "change", title(f), "people", len(f.People), "with", with(f.Trigger)),
		Verdict: g.Verdict,
		Facts: []catalog.Message{
			catalog.New("pool.draft.logs", "logs", logs), catalog.New("pool.draft.when", "when", when(f)), catalog.New("pool.draft.why", "why", why(f)),
			g.setting(catalog.New("part.model"), func(day *drift.EvidenceDay) string { return day.Model }),
			g.setting(catalog.New("part.client"), func(day *drift.EvidenceDay) string { return day.Client }),
		},
		RuledOut: []catalog.Message{catalog.New("pool.draft.chance", "chance", document.Chance(g.P)), catalog.New("pool.draft.one_person")},
		Open:     []catalog.Message{catalog.New("pool.draft.not_ruled_out")},
	}
	for _, each := range g.Findings[:min(len(g.Findings), drafted)] {
		if each.Direction == drift.Worse {
			d.Changes = append(d.Changes, catalog.New("pool.draft.finding", "metric", metricName(each.Metric), "with", with(each.Trigger),
				"estimate", document.Estimate(each.Change), "agree", each.Agree, "people", len(each.People)))
		}
	}
	return d
}

// setting says what most of the lead finding's people used on their last few active
// days before it, and on their first few from it on.
func (g *group) setting(name catalog.Message, of func(*drift.EvidenceDay) string) catalog.Message {
	before := timeline.Tally{}
	after := timeline.Tally{}
	for _, p := range g.lead.People {
		days := g.people[p.Person].evidence.Days
		at := slices.IndexFunc(days, func(day drift.EvidenceDay) bool { return day.Date >= p.Date })
		for i := max(0, at-drift.MinSide); at >= 0 && i < min(len(days), at+drift.MinSide); i++ {
			if i < at {
				before[of(&days[i])]++
			} else {
				after[of(&days[i])]++
			}
		}
	}
	return report.SettingLine(name, before.Top(), after.Top())
}
