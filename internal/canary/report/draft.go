package report

import (
	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/report/document"
	"cc-canary/internal/canary/timeline"
)

// A Draft is a bug report for the user to file, in their voice.
type Draft struct {
	Title    catalog.Message // what changed, and when
	Verdict  drift.Verdict
	Version  string
	Demo     bool
	Facts    []catalog.Message // such as the logs' extent, and the models used
	Changes  []catalog.Message
	RuledOut []catalog.Message
	Open     []catalog.Message // what is not ruled out
}

// Section lays the draft out as lines to copy.
func (d *Draft) Section() document.Section {
	s := document.Section{ID: "draft", Title: catalog.New("draft.heading"), Slot: document.Slot{Text: catalog.New("draft.intro")}}
	if d.Demo {
		s.Slot.Text = catalog.New("draft.intro_demo")
		s.Code = append(s.Code, catalog.New("draft.demo"))
	}
	var blank catalog.Message
	s.Code = append(s.Code, catalog.New("draft.title", "title", d.Title), blank,
		catalog.New("draft.verdict", "verdict", NewVerdict(d.Verdict).Label, "version", d.Version))
	s.Code = append(s.Code, d.Facts...)
	list := func(heading catalog.Message, items []catalog.Message) {
		if len(items) > 0 {
			s.Code = append(s.Code, blank, heading)
		}
		for _, item := range items {
			s.Code = append(s.Code, catalog.New("draft.item", "item", item))
		}
	}
	list(catalog.New("draft.changes"), d.Changes)
	list(catalog.New("draft.ruled_out"), d.RuledOut)
	list(catalog.New("draft.open"), d.Open)
	return s
}

// draftSection returns a bug report on the regression, unless that is the user's own doing.
func draftSection(s *Story) document.Section {
	if !s.worthReporting() {
		return document.Section{}
	}
	c := s.Lead[0]
	days := daysBetween(s.known, c.From, c.Until)
	var anyYear document.Window // a draft is read on its own, so its dates have their year
	d := Draft{
		Title: catalog.New("draft.dated", "finding", c.Title, "period", anyYear.Period(c.Date, c.End)), Verdict: s.Verdict, Version: s.Input.Version, Demo: s.Input.Demo,
		Facts: []catalog.Message{
			catalog.New("draft.logs", "dates", document.Dates(c.From, c.Until, document.NumericDate), "days", len(days), "replies", timeline.Count(days, record.Replies)),
			c.settingLine(timeline.ModelChange, timeline.ModelOf, days, len(days)),
			c.settingLine(timeline.EffortChange, timeline.EffortOf, days, len(days)),
			// The client updates every few days, so only the days next to the date tell of it.
			c.settingLine(timeline.ClientChange, timeline.ClientOf, days, drift.MinSide),
		},
		RuledOut: []catalog.Message{catalog.New("draft.chance", "chance", document.Chance(c.P))},
	}
	for _, each := range s.Lead {
		d.Changes = append(d.Changes, catalog.New("draft.change", "finding", each.Title, "estimate", document.Estimate(each.Change)))
	}
	if !c.incident.IsZero() {
		d.Facts = append(d.Facts, c.incident)
	}
	switch {
	case c.mixRuledOut:
		d.RuledOut = append(d.RuledOut, catalog.New("draft.mix"))
	case c.Adjusted == nil:
		d.Open = append(d.Open, catalog.New("draft.mix_unknown"))
	default:
		d.Open = append(d.Open, catalog.New("draft.mix_part", "share", catalog.WholePercent(c.Breakdown.Mix)))
	}
	if c.edited != 0 {
		d.Open = append(d.Open, catalog.New("answer.own_change"))
	}
	d.Open = append(d.Open, catalog.New("draft.unlogged"))
	return d.Section()
}

// settingLine gives the model, effort or client on up to so many days on each side of the change. It
// agrees with the cause: what is blamed changed, and one model's figures name that model.
func (c *Change) settingLine(kind timeline.EventKind, of timeline.Circumstance, days []metric.Day, side int) catalog.Message {
	name := catalog.New("part." + catalog.Slug(kind))
	at := metric.IndexFrom(days, c.Date)
	switch {
	case c.Trigger != nil && c.Trigger.Kind == kind:
		return SettingLine(name, c.Trigger.From, c.Trigger.To)
	case c.Model != "" && kind == timeline.ModelChange:
		return SettingLine(name, c.Model, c.Model)
	default:
		return SettingLine(name, timeline.Replies(days[max(0, at-side):at], of).Top(), timeline.Replies(first(days[at:], side), of).Top())
	}
}

// SettingLine gives a draft's line on a setting before and after a change. An empty value was not logged.
func SettingLine(setting catalog.Message, before, after string) catalog.Message {
	switch {
	case before == after && after == "":
		return catalog.New("draft.setting", "setting", setting, "values", catalog.New("finding.not_logged"))
	case before == after:
		return catalog.New("draft.setting", "setting", setting, "values", document.Logged(after))
	default:
		return catalog.New("draft.switched", "setting", setting, "before", document.Logged(before), "after", document.Logged(after))
	}
}
