// Package spending chooses what to tell of a [spend.Summary], for a report and for
// `canary spend` alike. They differ in length, and in what they may name.
package spending

import (
	"slices"
	"time"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report/document"
	"cc-canary/internal/canary/spend"
	"cc-canary/internal/plaintext"
)

// A View is a summary, and the names that its reader may be shown.
type View struct {
	*spend.Summary

	// Alias gives a project's shareable name. With it, skills and MCP servers get
	// aliases too. Without it the view is private, and shows the names in the summary.
	Alias func(folder string) catalog.Message

	// Selection ends each explain command: the flags that chose the summary's work.
	Selection string
}

// Window names some days, or if since is not zero the hours from then on.
func Window(from, until metric.Date, since time.Time) catalog.Message {
	if since.IsZero() {
		return document.Dates(from, until, func(d metric.Date) catalog.Message { return catalog.FullDate(d.Time()) })
	}
	return catalog.New("spend.since", "time", since.Format("15:04"), "date", catalog.FullDate(since))
}

// Section returns a report's section on spending, or a zero one.
func (v View) Section() document.Section {
	switch {
	case v.Total == 0 && len(v.Unpriced) == 0:
		return document.Section{}
	case v.Total == 0:
		return document.NewSection("spend", v.leftOut())
	}
	tools := catalog.New("spend.filling", "parts", leading(v.tools(), 3, worthTelling, v.Total, dollars))
	rebuilds := v.Rebuilds.Sum()
	caches := catalog.New("spend.rebuilt", "usd", dollars(rebuilds), "share", v.notable(rebuilds), "parts", leading(v.causes(), 2, 0.1, rebuilds, dollars))

	s := document.NewSection("spend", catalog.Sentences(v.total(), v.leftOut()))
	s.AddItem(catalog.New("spend.section.change"), v.change())
	s.AddItem(catalog.New("spend.section.context"), catalog.Sentences(v.start(), tools))
	s.AddItem(catalog.New("spend.section.caches"), caches)
	s.AddItem(catalog.New("spend.section.setups"), v.setupAnswer())
	s.Items = append(s.Items, v.troubles()...)
	s.AddChart(v.dayChart())
	s.AddChart(v.startChart())
	s.AddNote(v.unordered(), catalog.New("spend.more", "command", v.window().Command("spend")))
	return s
}

// Terminal returns the sections of `canary spend`: the answer and what to do, then the tables.
func (v View) Terminal(title catalog.Message) []document.Section {
	section := func(id string, lead catalog.Message, tables ...document.Table) document.Section {
		s := document.NewSection("spend", lead, tables...)
		s.Title = catalog.New("spend.section." + id)
		return s
	}
	head := document.Section{Title: title, Slot: document.Slot{Text: v.leftOut()}}
	switch {
	case v.Total == 0:
		return []document.Section{head}
	case v.Split != nil:
		head.Slot.Text = catalog.Sentences(v.split(), v.total(), v.leftOut())
	default:
		head.Slot.Text = catalog.Sentences(v.total(), v.change(), v.leftOut())
	}
	var none catalog.Message
	actions := section("savings", none)
	actions.Items = v.actions()
	if len(v.Savings) == 0 {
		actions.AddNote(catalog.New("saving.none"))
	}
	parts := section("parts", none, v.partTables()...)
	parts.AddNote(v.unordered())
	context := section("context", v.start(), v.costTable("tool", v.tools()), v.costTable("context", v.contexts()))
	caches := section("caches", none, v.costTable("cause", v.causes()))
	if v.Rebuilds[spend.Unexplained].Share(v.Total) >= worthTelling {
		caches.AddNote(catalog.New("spend.unexplained", "command", v.explain(v.window(), metric.CacheMiss)))
	}
	troubles := section("troubles", none)
	troubles.Items = v.troubles()

	all := []document.Section{
		head, actions, parts, section("change", none, v.changeTable()), context, caches, troubles, section("setups", v.setupAnswer(), v.setupTables()...),
	}
	return slices.DeleteFunc(all, func(s document.Section) bool {
		return s.Slot.Text.IsZero() && len(s.Items)+len(s.Tables)+len(s.Notes) == 0
	})
}

// Actions returns what is most worth doing: the habits that would have saved most,
// and if there is room a repair.
func (v View) Actions() []document.Fact {
	all := v.actions()
	return all[:min(len(all), spend.MaxSavings)]
}

// actions gives each habit its figure and its command, and then points to hooks that still fail.
func (v View) actions() (facts []document.Fact) {
	failures := v.explain(v.window(), "failures")
	for i, s := range v.Savings {
		saved := catalog.New("saving.saved", "usd", dollars(s.Saved), "share", v.share(s.Saved))
		if i > 0 {
			saved = catalog.New("saving.saved.instead", "usd", dollars(s.Saved), "share", v.share(s.Saved))
		}
		how := catalog.New("saving."+catalog.Slug(s.Habit)+".how", "times", s.Times, "start", tokens(v.Start.Latest), "plain", tokens(spend.PlainStart), "command", failures)
		facts = append(facts, document.Fact{
			Label: catalog.New("saving." + catalog.Slug(s.Habit) + ".label"), Text: catalog.Sentences(saved, how), Command: s.Command,
		})
	}
	// Hooks cost no tokens, so they are no saving, but whatever they were to do is not being done.
	if v.Failures.Hooks.Count > 0 && v.Failures.Hooks.Last > v.Until-spend.RecentDays {
		facts = append(facts, document.Fact{Label: catalog.New("spend.hooks.repair"), Text: v.hookFailures(), Command: failures})
	}
	return facts
}

func (v View) hookFailures() catalog.Message {
	return catalog.New("spend.failures.hooks", "count", catalog.Some(v.Failures.Hooks.Count), "date", v.date(v.Failures.Hooks.Last))
}

// troubles points to the failures that recur and to the worst days.
func (v View) troubles() (facts []document.Fact) {
	f := v.Failures.Calls
	calls := catalog.New("spend.failures.calls", "errors", f.Errors, "sessions", spend.RecurringSessions,
		"count", catalog.Some(f.Count), "replies", f.Replies, "usd", dollars(f.Cost))
	text := catalog.Sentences(calls, v.hookFailures())
	if !text.IsZero() {
		facts = append(facts, document.Fact{Label: catalog.New("spend.failures"), Text: text, Command: v.explain(v.window(), "failures")})
	}
	for _, d := range v.WorstDays {
		facts = append(facts, document.Fact{
			Label:   catalog.New("spend.day.label", "date", v.date(d.Date)),
			Text:    catalog.New("spend.day."+catalog.Slug(d.Trouble), "count", d.Count, "usual", catalog.Decimal(d.Usual, 0)),
			Command: v.explain(document.Window{From: d.Date, Until: d.Date}, d.Trouble),
		})
	}
	return facts
}

func (v View) window() document.Window { return document.Window{From: v.From, Until: v.Until} }

// explain returns the command that lists what is behind a figure.
func (v View) explain(days document.Window, topic metric.ID) string {
	return days.Command("explain") + " --metric " + string(topic) + v.Selection
}

// Shared readies the summary for a report's JSON: aliases replace its names, and sessions lose their ids.
func (v View) Shared() *spend.Summary {
	v.NameProjects(func(folder string) string { return v.Alias(folder).String() })
	for i := range v.BySkill {
		v.BySkill[i].Name = catalog.New("spend.skill.alias", "letter", plaintext.Letters(i)).String()
	}
	for i, row := range v.tools() {
		v.ByTool[i].Name = row.name.String()
	}
	for i, session := range v.Dearest {
		v.Dearest[i].ID = ""
		v.Dearest[i].Project = v.Alias(session.Folder).String()
	}
	return v.Summary
}

func (v View) dayChart() document.Chart {
	c := document.Chart{Title: catalog.New("spend.chart.days"), Columns: true, Axis: document.DayAxis(v.From, v.Until), Format: catalog.Dollars}
	for _, d := range v.Days {
		c.Points = append(c.Points, document.Point{X: int(d.Date), Y: d.Cost.USD()})
	}
	return c
}

func (v View) startChart() document.Chart {
	c := document.Chart{Title: catalog.New("spend.chart.start"), Axis: document.DayAxis(v.From, v.Until), Format: catalog.Number}
	for _, w := range v.Start.Weeks {
		c.Points = append(c.Points, document.Point{X: int(max(w.Monday, v.From)), Y: float64(w.Tokens)})
	}
	return c
}
