package pool

import (
	"slices"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/report/document"
)

// alarm returns the verdict's sentence, the answers and the steps, for the shared regression.
func (g *group) alarm() (line catalog.Message, answers, steps []document.Fact) {
	f := &g.findings[0]
	t := f.causes[0]
	line = catalog.New("pool.verdict."+catalog.Slug(g.Verdict), "with", f.with(), "change", f.title(), "agree", f.agree(), "people", len(f.parts))
	when := f.when()
	end := g.recovery()
	if end != 0 {
		when = catalog.Sentences(when, catalog.New("pool.when.back", "date", document.NumericDate(end)))
	} else if t.From != "" {
		steps = append(steps, report.UndoStep(t.Kind, t.From))
	}
	answers = []document.Fact{
		{Label: catalog.New("pool.when"), Text: when},
		{Label: catalog.New("answer.why"), Text: f.why()},
		{Label: catalog.New("answer.how_sure"), Text: catalog.New("pool.sure."+catalog.Slug(g.Verdict), "chance", document.Chance(g.p))},
	}
	own := document.Fact{Label: catalog.New("pool.step.own"), Text: catalog.New("pool.step.own.how"), Command: "/cc-canary report --split " + t.Date.String()}
	return line, answers, append(steps, own, report.FileStep())
}

// recovery returns the date on which the group moved back from its regression, or 0.
func (g *group) recovery() metric.Date {
	lead := &g.findings[0]
	for _, f := range g.findings {
		if f.ID == lead.ID && f.direction == drift.Better && f.trigger.Date > lead.trigger.Date {
			return f.causes[0].Date
		}
	}
	return 0
}

// period returns the days of the shared regression, for the chart of the group's health.
func (g *group) period(health []drift.Health) document.Span {
	t := g.findings[0].causes[0]
	period := document.DayAxis(health[0].Date, health[len(health)-1].Date).Period(t.Date, g.recovery())
	period.Band = report.NewVerdict(g.Verdict).Band
	period.Label = catalog.New("pool.health.half", "date", document.ShortDate(t.Date))
	if t.Kind == sameDate {
		period.Label = catalog.New("pool.health.shared", "date", document.ShortDate(t.Date))
	}
	return period
}

// shared tells what the people share, with each one's part in the first few changes.
func (g *group) shared() document.Section {
	detailed := min(3, len(g.findings))
	s := document.Section{ID: "findings", Title: catalog.New("pool.shared")}
	switch {
	case g.tested < MinPeople:
		s.Slot.Text = catalog.New("pool.shared.untested")
	case len(g.findings) == 0:
		s.Slot.Text = catalog.New("pool.shared.none", "people", g.tested)
	}
	heading := func(f finding) catalog.Message {
		return catalog.New("finding.heading", "finding", f.title(), "about", f.with())
	}
	for _, f := range g.findings[:detailed] {
		part := document.Section{Title: heading(f), Band: document.Red}
		if f.direction == drift.Better {
			part.Band = document.Green
		}
		part.Slot.Text = catalog.New("pool.who", "agree", f.agree(), "people", len(f.parts), "chance", document.Chance(f.chance()))
		part.AddTable(f.eachPerson(part.Band))
		s.Parts = append(s.Parts, part)
	}
	s.AddNote(catalog.New("finding.others", "findings", catalog.Each(g.findings[detailed:], heading)))
	return s
}

// eachPerson sets each person's change beside the group's.
func (f *finding) eachPerson(band document.Band) document.Table {
	t := document.NewTable(catalog.Message{}, catalog.New("pool.column.who"), catalog.New("pool.column.change"))
	t.Charted = len(f.parts) > unfolded
	add := func(name catalog.Message, e drift.Estimate) {
		t.AddRow(name, document.Estimate(e))[1].Interval = &e
	}
	add(catalog.New("pool.each.together"), f.Estimate())
	t.Rows[0][1].Band = band
	year := document.Window{From: f.trigger.Date, Until: f.trigger.Date}
	for _, own := range f.parts {
		add(catalog.Commas(document.Upper(Name(own.person)), year.Period(own.days[own.onset].Date, 0)), own.Estimate())
	}
	return t
}

func (f *finding) title() catalog.Message {
	factor := f.Estimate().Factor
	if factor < 1 {
		return catalog.New("pool.fell", "metric", report.MetricName(f.ID), "size", catalog.WholePercent(min(1-factor, 0.99)))
	}
	return catalog.New("pool.rose", "metric", report.MetricName(f.ID), "size", catalog.WholePercent(factor-1))
}

// with names the finding's trigger, to follow "it changed".
func (f *finding) with() catalog.Message {
	t := f.causes[0]
	if t.Kind == sameModel && t.To == "" {
		return catalog.New("pool.with.new_models")
	}
	return catalog.New("pool.with."+string(t.Kind), "to", document.Logged(t.To), "date", document.NumericDate(t.Date))
}

func (f *finding) when() catalog.Message {
	t := f.causes[0]
	all := append(f.dates(), t.Date)
	first, last := slices.Min(all), slices.Max(all)
	if t.Kind == sameDate || first == last {
		return catalog.New("pool.when.date", "date", document.NumericDate(t.Date))
	}
	return catalog.New("pool.when.staggered", "first", document.NumericDate(first), "last", document.NumericDate(last), "date", document.NumericDate(t.Date))
}

// why says what a change goes with, and what the data can't tell it from.
func (f *finding) why() catalog.Message {
	names := catalog.Each(f.causes, triggerName)
	switch {
	case len(names) > 1:
		return catalog.New("pool.why.rivals", "trigger", names[0], "rivals", names[1:])
	case f.causes[0].Kind == sameDate:
		return catalog.New("pool.why.date")
	default:
		return catalog.New("pool.why.one", "trigger", names[0])
	}
}

// triggerName names a trigger, to follow "it goes with".
func triggerName(t trigger) catalog.Message {
	switch {
	case t.Kind == sameDate:
		return catalog.New("pool.trigger.date", "date", document.NumericDate(t.Date))
	case t.To == "":
		return catalog.New("pool.trigger.new_models")
	case t.From == "":
		return catalog.New("pool.trigger.to_"+string(t.Kind), "to", document.Logged(t.To))
	default:
		return catalog.New("pool.trigger."+string(t.Kind), "from", document.Logged(t.From), "to", document.Logged(t.To))
	}
}

// draft returns a bug report on the shared regression, in the group's voice.
func (g *group) draft(logs catalog.Message, demo bool) *report.Draft {
	const drafted = 5 // findings
	f := &g.findings[0]
	oldModel, newModel := f.settings(sameModel, drift.MinSide)
	oldClient, newClient := f.settings(sameClient, drift.MinSide)
	d := &report.Draft{
		Title:   catalog.New("pool.draft.title", "change", f.title(), "people", len(f.parts), "with", f.with()),
		Verdict: g.Verdict, Version: g.Version, Demo: demo,
		Facts: []catalog.Message{
			catalog.New("pool.draft.logs", "logs", logs), catalog.New("pool.draft.when", "when", f.when()), catalog.New("pool.draft.why", "why", f.why()),
			report.SettingLine(catalog.New("part.model"), oldModel, newModel),
			report.SettingLine(catalog.New("part.client"), oldClient, newClient),
		},
		RuledOut: []catalog.Message{catalog.New("pool.draft.chance", "chance", document.Chance(g.p)), catalog.New("pool.draft.one_person")},
		Open:     []catalog.Message{catalog.New("pool.draft.not_ruled_out")},
	}
	for _, each := range g.findings[:min(len(g.findings), drafted)] {
		if each.direction == drift.Worse {
			d.Changes = append(d.Changes, catalog.New("pool.draft.finding", "metric", report.MetricName(each.ID), "with", each.with(),
				"estimate", document.Estimate(each.Estimate()), "agree", each.agree(), "people", len(each.parts)))
		}
	}
	return d
}
