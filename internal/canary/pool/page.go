package pool

import (
	"maps"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/report/document"
	"cc-canary/internal/canary/stats"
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

// unfolded is the most people in a list that a page does not fold away.
const unfolded = 20

// A group is some people, and what the test found them to share.
type group struct {
	Input
	Result
	alarmed int // people whose own verdict is a regression
}

// Build tests the people together and returns the report. It has no slots.
func Build(in Input) *document.Document {
	var evidence []drift.Evidence
	days := 0
	for _, p := range in.People {
		evidence = append(evidence, p.Evidence)
		days += len(p.Days)
	}
	g := &group{Input: in, Result: Analyze(evidence)}
	g.alarmed = g.count(func(p *Person) bool { return p.Verdict.Alarm() })
	demos := g.count(func(p *Person) bool { return p.Demo })
	d := &document.Document{
		Title:    catalog.New("pool.title"),
		Subtitle: catalog.New("pool.subtitle", "people", len(in.People), "days", days),
		Notices: slices.DeleteFunc([]catalog.Message{
			catalog.New("pool.notice.demo", "reports", catalog.Some(demos)),
			catalog.New("pool.notice.rejected", "files", catalog.Some(in.Rejected)),
			catalog.New("pool.notice.repeats", "reports", catalog.Some(in.Repeats)),
			catalog.New("pool.notice.bare", "reports", catalog.Some(g.count(func(p *Person) bool { return len(p.Evidence.Days) == 0 }))),
		}, catalog.Message.IsZero),
		Verdict: report.NewVerdict(g.Verdict),
		Appendices: []document.Section{{
			ID: "method", Title: catalog.New("pool.method"), Slot: document.Slot{Text: catalog.New("pool.method.lead")},
			Notes: []catalog.Message{catalog.New("pool.method.noisy.text", "least", MinPeople), catalog.New("pool.method.limits.text")},
		}},
		Footer: catalog.New("pool.footer", "version", in.Version),
	}
	if demos > 0 {
		d.Title = catalog.New("pool.title.demo")
	}
	health := meanHealth(evidence)
	if len(health) > 0 {
		d.Subtitle = catalog.New("pool.subtitle.dated", "people", len(in.People), "days", days,
			"from", document.NumericDate(health[0].Date), "until", document.NumericDate(health[len(health)-1].Date))
	}

	help := document.Section{ID: "what-would-help", Title: catalog.New("section.what-would-help")}
	var period document.Span
	if g.Verdict.Alarm() {
		d.Line.Text, d.Answers, help.Items = g.alarm()
		period = g.period(health)
		d.Appendices = append(d.Appendices, g.draft(d.Subtitle, demos > 0).Section())
	} else {
		d.Line.Text, d.Answers, help.Items = g.calm()
	}
	d.Answers = append(d.Answers, report.NextStep(help.Items[0]))
	chart := report.HealthChart(health, period)
	if chart.Drawable() {
		d.Charts = append(d.Charts, chart)
	}
	d.Sections = []document.Section{g.shared(), g.ownVerdicts(), help}
	return d
}

// count returns how many of the people match.
func (g *group) count(match func(*Person) bool) int {
	n := 0
	for _, p := range g.People {
		if match(p) {
			n++
		}
	}
	return n
}

// beyondChance reports whether so many people have a regression of their own that false
// alarms would give as many less than once in a hundred times: a binomial test.
func beyondChance(alarmed, people int) bool {
	return alarmed > 0 && mathext.RegIncBeta(float64(alarmed), float64(people-alarmed+1), drift.SuspectLevel) < 0.01
}

// meanHealth returns the mean of those who worked, on each date on which anyone has a score.
func meanHealth(people []drift.Evidence) []drift.Health {
	scores := map[metric.Date][]float64{}
	for _, e := range people {
		for _, h := range e.Health() {
			if h.Score != nil {
				scores[h.Date] = append(scores[h.Date], *h.Score)
			}
		}
	}
	var health []drift.Health
	for _, date := range slices.Sorted(maps.Keys(scores)) {
		mean, _, n := stats.Moments(scores[date], slices.Repeat([]float64{1}, len(scores[date])))
		health = append(health, drift.Health{Date: date, Score: &mean, Weight: n / MinPeople / 2})
	}
	return health
}

// calm returns the verdict's sentence, the answers and the one step, where no regression is shared.
func (g *group) calm() (line catalog.Message, answers, steps []document.Fact) {
	n := len(g.People)
	var s document.Section
	if beyondChance(g.alarmed, n) {
		s.AddItem(catalog.New("pool.alone"), catalog.New("pool.alone.many", "alarmed", g.alarmed, "people", n))
	}
	if g.blindest != "" {
		s.AddItem(catalog.New("pool.seen"), catalog.New("pool.seen.change", "change", catalog.SignedPercent(g.detectable-1), "metric", report.MetricName(g.blindest)))
	}
	step := report.WatchStep()
	if g.Verdict != drift.Holding {
		step = document.Fact{Label: catalog.New("pool.step.more"), Text: catalog.New("pool.step.more.how"), Command: "/cc-canary report 60d --format json --out NAME.json"}
	}
	switch {
	case n < MinPeople:
		line = catalog.New("pool.verdict.few_people", "people", n, "least", MinPeople)
	case g.tested < MinPeople:
		line = catalog.New("pool.verdict.few_days", "least", MinPeople)
	case g.Verdict != drift.Holding:
		line = catalog.New("pool.verdict.weak")
	case beyondChance(g.alarmed, n):
		line = catalog.New("pool.verdict.not_shared", "alarmed", g.alarmed, "people", n)
	case g.tested < n:
		line = catalog.New("pool.verdict.some_tested", "tested", g.tested, "people", n)
	default:
		line = catalog.New("pool.verdict.holding", "people", n)
	}
	return line, s.Items, []document.Fact{step}
}

// ownVerdicts counts the people's own verdicts, and lists each.
func (g *group) ownVerdicts() document.Section {
	counts := catalog.Each(verdicts, func(v drift.Verdict) catalog.Message {
		return catalog.New("pool.own.count", "verdict", report.NewVerdict(v).Label, "people", catalog.Some(g.count(func(p *Person) bool { return p.Verdict == v })))
	})
	s := document.Section{ID: "verdicts", Title: catalog.New("pool.alone"), Slot: document.Slot{Text: catalog.New("pool.own", "verdicts", counts)}}
	t := document.Table{Charted: len(g.People) > unfolded, Columns: []document.Column{
		{Name: catalog.New("pool.column.person")}, {Name: catalog.New("pool.column.verdict")},
		{Name: catalog.New("column.days"), Numeric: true}, {Name: catalog.New("column.until")}, {Name: catalog.New("pool.column.regression")},
	}}
	for i, p := range g.People {
		verdict := report.NewVerdict(p.Verdict)
		row := t.AddRow(catalog.Plain(plaintext.Letters(i)), verdict.Label, catalog.Count(len(p.Days)), catalog.Message{}, p.mainFinding())
		row[1].Band = verdict.Band
		if len(p.Days) > 0 {
			row[3].Text = document.NumericDate(p.last())
		}
	}
	s.AddTable(t)
	switch {
	case beyondChance(g.alarmed, len(g.People)):
		s.AddNote(catalog.New("pool.own.beyond_chance"))
	case g.alarmed > 0:
		s.AddNote(catalog.New("pool.own.within_chance"))
	}
	return s
}

// mainFinding words the finding behind the person's verdict, if there is one. It may be of a metric
// or a class that a later release added.
func (p *Person) mainFinding() catalog.Message {
	i := slices.IndexFunc(p.Findings, func(f drift.Finding) bool { return f.Decisive })
	if i < 0 {
		return catalog.Message{}
	}
	f := p.Findings[i]
	name := report.MetricName(f.Metric)
	_, known := metric.Lookup(f.Metric)
	if !known {
		name = catalog.New("pool.newer_metric")
	}
	if f.Change.Factor > 0 && f.Change.Factor < 1e4 {
		name = catalog.New("pool.own.sized", "metric", name, "change", catalog.SignedPercent(f.Change.Factor-1))
	}
	var class catalog.Message
	if slices.Contains([]drift.Class{drift.ModelSide, drift.UserSide, drift.Ambiguous}, f.Class) {
		class = report.ClassName(f.Class)
	}
	return catalog.Commas(name, document.Window{From: f.Date, Until: p.last()}.Period(f.Date, f.End), class)
}
