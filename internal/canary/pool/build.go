package pool

import (
	"slices"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/report/document"
	"cc-canary/internal/canary/timeline"
	"cc-canary/internal/plaintext"
)

// Input is what a pool's report is made from.
type Input struct {
	People   []*Person // without repeats, in the order of their names
	Repeats  int       // reports left out as another of the same person's
	Rejected int       // files left out as unreadable
	Version  string    // the helper's
}

// Name returns what a report calls the person at an index: "person A" for 0.
func Name(index int) catalog.Message {
	return catalog.New("pool.person", "letters", plaintext.Letters(index))
}

// A group is some people, and what the test found them to share.
type group struct {
	Result
	people  []*Person
	lead    *Finding // the finding behind the verdict, or nil
	alarmed int      // people whose own verdict is a regression
}

// Build tests the people together and returns the report. It has no slots.
func Build(in Input) *document.Document {
	g := &group{people: in.People}
	var evidence []drift.Evidence
	var days, demos, bare int
	for _, p := range in.People {
		evidence = append(evidence, p.evidence)
		days += len(p.days)
		if p.verdict.Alarm() {
			g.alarmed++
		}
		if p.demo {
			demos++
		}
		if len(p.evidence.Days) == 0 {
			bare++
		}
	}
	g.Result = Analyze(evidence)
	if g.Verdict.Alarm() && len(g.Findings) > 0 {
		g.lead = &g.Findings[0]
	}

	d := &document.Document{
		Title:    catalog.New("pool.title"),
		Subtitle: catalog.New("pool.subtitle", "people", len(in.People), "days", days),
		Verdict:  report.NewVerdict(g.Verdict),
		Line:     document.Slot{Text: g.line()},
		Answers:  g.answers(),
		Charts:   g.charts(),
		Sections: []document.Section{g.findings(), g.ownVerdicts()},
		Footer:   catalog.New("pool.footer", "version", in.Version),
	}
	if len(g.Days) > 0 {
		d.Subtitle = catalog.New("pool.subtitle.dated", "people", len(in.People), "days", days,
			"from", document.NumericDate(g.Days[0].Date), "until", document.NumericDate(g.Days[len(g.Days)-1].Date))
	}
	notice := func(n int, text catalog.Message) {
		if n > 0 {
			d.Notices = append(d.Notices, text)
		}
	}
	notice(demos, catalog.New("pool.notice.demo", "reports", demos))
	notice(in.Rejected, catalog.New("pool.notice.rejected", "files", in.Rejected))
	notice(in.Repeats, catalog.New("pool.notice.repeats", "reports", in.Repeats))
	notice(bare, catalog.New("pool.notice.bare", "reports", bare))
	if demos > 0 {
		d.Title = catalog.New("pool.title.demo")
	}

	d.Sections = append(d.Sections, document.Section{ID: "what-would-help", Title: catalog.New("section.what-would-help"), Items: g.steps()})
	d.Appendices = []document.Section{{
		ID: "method", Title: catalog.New("pool.method"), Slot: document.Slot{Text: catalog.New("pool.method.lead")},
		Notes: []catalog.Message{catalog.New("pool.method.noisy.text", "least", MinPeople), catalog.New("pool.method.limits.text")},
	}}
	if g.lead != nil {
		draft := g.draft(d.Subtitle)
		draft.Version = in.Version
		draft.Demo = demos > 0
		d.Appendices = append(d.Appendices, draft.Section())
	}
	return d
}

func (g *group) line() catalog.Message {
	n := len(g.people)
	switch f := g.lead; {
	case f != nil && g.Verdict == drift.Suspected:
		return catalog.New("pool.verdict.suspected", "with", with(f.Trigger), "change", title(f), "agree", f.Agree, "people", len(f.People))
	case f != nil:
		return catalog.New("pool.verdict.confirmed", "with", with(f.Trigger), "change", title(f), "agree", f.Agree, "people", len(f.People))
	case g.Verdict == drift.Holding && BeyondChance(g.alarmed, n):
		return catalog.New("pool.verdict.not_shared", "alarmed", g.alarmed, "people", n)
	case g.Verdict == drift.Holding && g.Tested < n:
		return catalog.New("pool.verdict.some_tested", "tested", g.Tested, "people", n)
	case g.Verdict == drift.Holding:
		return catalog.New("pool.verdict.holding", "people", n)
	case n < MinPeople:
		return catalog.New("pool.verdict.few_people", "people", n, "least", MinPeople)
	case g.Tested < MinPeople:
		return catalog.New("pool.verdict.few_days", "least", MinPeople)
	default:
		return catalog.New("pool.verdict.weak")
	}
}

func (g *group) answers() []document.Fact {
	var s document.Section
	switch {
	case g.lead != nil:
		sure := catalog.New("pool.sure.suspected", "chance", document.Chance(g.P))
		if g.Verdict == drift.Confirmed {
			sure = catalog.New("pool.sure.confirmed", "chance", document.Chance(g.P))
		}
		var back catalog.Message
		end := g.recovery()
		if end != 0 {
			back = catalog.New("pool.when.back", "date", document.NumericDate(end))
		}
		s.AddItem(catalog.New("pool.when"), catalog.Sentences(when(g.lead), back))
		s.AddItem(catalog.New("answer.why"), why(g.lead))
		s.AddItem(catalog.New("answer.how_sure"), sure)
	case BeyondChance(g.alarmed, len(g.people)):
		s.AddItem(catalog.New("pool.alone"), catalog.New("pool.alone.many", "alarmed", g.alarmed, "people", len(g.people)))
	}
	if g.Sensitivity != nil && g.lead == nil {
		s.AddItem(catalog.New("pool.seen"), catalog.New("pool.seen.change", "change", catalog.SignedPercent(g.Sensitivity.Detectable-1), "metric", metricName(g.Sensitivity.Metric)))
	}
	return append(s.Items, report.NextStep(g.steps()[0]))
}

// recovery returns the date on which the group moved back in the lead's metric, or 0.
func (g *group) recovery() metric.Date {
	for _, f := range g.Findings {
		if f.Metric == g.lead.Metric && f.Direction == drift.Better && f.Trigger.Date > g.lead.Trigger.Date {
			return f.Trigger.Date
		}
	}
	return 0
}

// steps returns at least one thing to do, each with its command.
func (g *group) steps() []document.Fact {
	if g.lead == nil && g.Verdict == drift.Holding {
		return []document.Fact{report.WatchStep()}
	}
	if g.lead == nil {
		return []document.Fact{{Label: catalog.New("pool.step.more"), Text: catalog.New("pool.step.more.how"), Command: "/cc-canary report 60d --format json --out NAME.json"}}
	}
	var steps []document.Fact
	t := g.lead.Trigger
	if t.Kind != SameDate && t.From != "" && g.recovery() == 0 {
		steps = append(steps, report.UndoStep(timeline.EventKind(t.Kind), t.From))
	}
	own := document.Fact{Label: catalog.New("pool.step.own"), Text: catalog.New("pool.step.own.how"), Command: "/cc-canary report --split " + t.Date.String()}
	return append(steps, own, report.FileStep())
}

// charts returns the chart of the group's health, if there are days enough.
func (g *group) charts() []document.Chart {
	var days []drift.Health
	for _, d := range g.Days {
		days = append(days, drift.Health{Date: d.Date, Score: &d.Score, Weight: float64(d.People) / MinPeople / 2})
	}
	var period document.Span
	f := g.lead
	if f != nil && len(days) > 0 {
		period = document.Span{First: int(f.Trigger.Date), Last: int(days[len(days)-1].Date), Band: report.NewVerdict(g.Verdict).Band}
		end := g.recovery()
		if end != 0 {
			period.Last = int(end) - 1
		}
		period.Label = catalog.New("pool.health.half", "date", document.ShortDate(f.Trigger.Date))
		if f.Trigger.Kind == SameDate {
			period.Label = catalog.New("pool.health.shared", "date", document.ShortDate(f.Trigger.Date))
		}
	}
	chart := report.HealthChart(days, period)
	if chart.Drawable() {
		return []document.Chart{chart}
	}
	return nil
}

// maxListed is the most people that a list has before it is summed up.
const maxListed = 20

// ownVerdicts counts the people's own verdicts, and lists each.
func (g *group) ownVerdicts() document.Section {
	var counts []catalog.Message
	for _, v := range verdicts() {
		others := slices.DeleteFunc(slices.Clone(g.people), func(p *Person) bool { return p.verdict == v })
		n := len(g.people) - len(others)
		if n > 0 {
			counts = append(counts, catalog.New("pool.own.count", "verdict", report.NewVerdict(v).Label, "people", n))
		}
	}
	s := document.Section{ID: "verdicts", Title: catalog.New("pool.alone"), Slot: document.Slot{Text: catalog.New("pool.own", "verdicts", counts)}}
	t := document.Table{Charted: len(g.people) > maxListed, Columns: []document.Column{
		{Name: catalog.New("pool.column.person")}, {Name: catalog.New("pool.column.verdict")},
		{Name: catalog.New("column.days"), Numeric: true}, {Name: catalog.New("column.until")}, {Name: catalog.New("pool.column.regression")},
	}}
	for i, p := range g.people {
		verdict := report.NewVerdict(p.verdict)
		row := t.AddRow(catalog.Plain(plaintext.Letters(i)), verdict.Label, catalog.Count(len(p.days)), catalog.Message{}, p.mainFinding())
		row[1].Band = verdict.Band
		if len(p.days) > 0 {
			row[3].Text = document.NumericDate(p.last())
		}
	}
	s.AddTable(t)
	switch {
	case BeyondChance(g.alarmed, len(g.people)):
		s.AddNote(catalog.New("pool.own.beyond_chance"))
	case g.alarmed > 0:
		s.AddNote(catalog.New("pool.own.within_chance"))
	}
	return s
}

// mainFinding words the finding behind the person's verdict, if there is one.
func (p *Person) mainFinding() catalog.Message {
	for _, f := range p.findings {
		if !f.Decisive {
			continue
		}
		name := metricName(f.Metric)
		factor := f.Change.Factor
		if factor > 0 && factor < 1e4 {
			name = catalog.New("pool.own.sized", "metric", name, "change", catalog.SignedPercent(factor-1))
		}
		var class catalog.Message
		if slices.Contains([]drift.Class{drift.ModelSide, drift.UserSide, drift.Ambiguous}, f.Class) {
			class = report.ClassName(f.Class)
		}
		return catalog.Commas(name, document.Window{From: f.Date, Until: p.last()}.Period(f.Date, f.End), class)
	}
	return catalog.Message{}
}
