package report

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/quota"
	"cc-canary/internal/canary/report/document"
	"cc-canary/internal/canary/spend"
)

// quotaSection returns a report's section, if a limit was hit or read.
func quotaSection(story *Story) document.Section {
	const rows = 3 // the chart has the rest, as have the JSON and canary quota
	q := story.Input.Quota
	if q == nil || len(q.Hits) == 0 && !slices.ContainsFunc(q.Limits, wasRead) {
		return document.Section{}
	}
	return Quota(q, story.window, rows, story.Projects.Alias)
}

// quotaAnswer returns a line for the first screen, if a limit was hit or has changed.
func quotaAnswer(story *Story) document.Fact {
	q := cmp.Or(story.Input.Quota, &quota.Summary{})
	text := limitChanges(q, story.window)
	if len(q.Hits) > 0 {
		text = catalog.Sentences(text, hitCount(q, story.window))
	}
	return document.Fact{Label: catalog.New("section.quota"), Text: text, Command: story.window.Command("quota")}
}

func wasRead(l quota.Limit) bool { return l.Reason != quota.NoReadings }

// A Namer gives the name to show for a project's folder.
type Namer func(folder string) catalog.Message

// Quota returns the section on the plan's limits, with a row for each of the last so many hits.
func Quota(q *quota.Summary, window document.Window, rows int, name Namer) document.Section {
	s := document.Section{ID: "quota", Title: catalog.New("section.quota")}
	s.Slot.Text = catalog.Sentences(limitChanges(q, window), hitCount(q, window))
	for _, l := range q.Limits {
		if wasRead(l) {
			s.AddItem(document.Upper(limitName(l.Name)), catalog.Sentences(limitState(l), limitSize(l)))
			s.AddChart(sizeChart(l, window))
		}
	}
	if len(s.Items) == 0 {
		s.Items = []document.Fact{{Label: catalog.New("quota.unread.label"), Text: catalog.New("quota.unread"), Command: "/cc-canary setup --status-line"}}
		s.AddChart(hitChart(q.Hits, window, name))
	}
	s.AddTable(hitTable(q.Hits, rows, name))
	if slices.ContainsFunc(q.Limits, func(l quota.Limit) bool { return len(l.Changes) > 0 || l.Earlier != nil }) {
		s.AddNote(catalog.New("quota.caveat"))
	}
	if len(q.Hits) > 0 {
		s.AddNote(catalog.New("quota.hits.note"))
	}
	if slices.ContainsFunc(q.Hits[max(0, len(q.Hits)-rows):], func(h quota.Hit) bool { return lockedAtMost(h) || spentAtMost(h) }) {
		s.AddNote(catalog.New("quota.hits.no_reset"))
	}
	return s
}

// QuotaNews returns what check tells of a change, and the next step.
func QuotaNews(c quota.Change) (happened, next catalog.Message) {
	return limitChange(c, catalog.Date(c.Date.Time())), catalog.New("quota.next")
}

func limitName(limit string) catalog.Message {
	switch limit {
	case quota.FiveHour, quota.SevenDay, quota.Spend, quota.Unnamed, "seven_day_opus", "seven_day_sonnet":
		return catalog.New("quota.limit." + limit)
	}
	return catalog.New("quota.limit.other")
}

// limitChanges tells the latest change of each limit that has one.
func limitChanges(q *quota.Summary, window document.Window) catalog.Message {
	var sentences []catalog.Message
	for _, l := range q.Limits {
		latest := l.Earlier // which still holds in the window
		if len(l.Changes) > 0 {
			latest = &l.Changes[len(l.Changes)-1]
		}
		if latest != nil {
			sentences = append(sentences, limitChange(*latest, window.Date(latest.Date)))
		}
	}
	return catalog.Sentences(sentences...)
}

func limitChange(c quota.Change, date catalog.Message) catalog.Message {
	size := catalog.WholePercent(math.Abs(c.Factor - 1))
	text := catalog.New("quota.larger", "limit", limitName(c.Limit), "size", size, "date", date)
	if c.Factor < 1 {
		text = catalog.New("quota.smaller", "limit", limitName(c.Limit), "size", size, "date", date)
	}
	// Plans differ by 4, 5 or 20 times.
	if c.Factor < 1.0/3 || c.Factor > 3 {
		return catalog.Sentences(text, catalog.New("quota.plan"))
	}
	return text
}

func limitState(l quota.Limit) catalog.Message {
	switch {
	case l.Reason == quota.FewDays && l.Earlier != nil: // few since that change
		l.Changes = []quota.Change{*l.Earlier}
	case l.State == quota.Unknown:
		return catalog.New("quota.unknown." + catalog.Slug(l.Reason))
	case l.State == quota.Same:
		return catalog.New("quota.same", "from", document.ShortDate(l.Checked[0]), "until", document.ShortDate(l.Checked[1]))
	}
	return catalog.Sentences(catalog.Each(l.Changes, func(c quota.Change) catalog.Message {
		return catalog.New("quota.change", "estimate", document.Estimate(c.Estimate), "dates", document.Dates(c.Earliest, c.Latest, document.ShortDate))
	})...)
}

func limitSize(l quota.Limit) catalog.Message {
	if l.USD == nil {
		return catalog.Message{}
	}
	size := catalog.New("quota.size", "usd", catalog.Dollars(*l.USD), "low", catalog.Dollars(*l.Low), "high", catalog.Dollars(*l.High))
	// Less may be the fit's own noise, and the weekly limit's share is the five-hour one's.
	if l.Elsewhere < 0.05 || l.Name != quota.FiveHour {
		return size
	}
	return catalog.Sentences(size, catalog.New("quota.elsewhere", "share", catalog.WholePercent(l.Elsewhere)))
}

// sizeChart shows the size that each day's readings give, and the levels around the latest change.
func sizeChart(l quota.Limit, window document.Window) document.Chart {
	if len(l.Days) == 0 {
		return document.Chart{}
	}
	chart := document.Chart{
		Title: document.Upper(limitName(l.Name)), Subtitle: catalog.New("quota.chart.size"), Value: catalog.Dollars(*l.USD),
		Axis: document.DayAxis(l.Days[0].Date, window.Until), Format: catalog.Dollars, Sketch: len(l.Changes) > 0,
	}
	for _, d := range l.Days {
		chart.Points = append(chart.Points, document.Point{X: int(d.Date), Y: d.USD, Thin: d.Error > 0.1})
	}
	level := document.Span{First: chart.Axis.First, Last: chart.Axis.Last, Y: *l.USD}
	n := len(l.Changes)
	if n > 0 {
		before := document.Span{First: level.First, Last: int(*l.Date) - 1, Y: level.Y / l.Change.Factor}
		if n > 1 {
			before.First = int(l.Changes[n-2].Date)
		}
		level.First = int(*l.Date)
		chart.Levels = []document.Span{before}
	}
	if l.State != quota.Unknown {
		chart.Levels = append(chart.Levels, level)
	}
	return chart
}

// hitCount counts the hits and the time that they took, and says for which days they can't be counted.
func hitCount(q *quota.Summary, window document.Window) catalog.Message {
	count := catalog.New("quota.hits.locked", "n", len(q.Hits), "time", lockedOut(q.Hits))
	switch {
	case len(q.Hits) > 0:
		count = catalog.FirstOf(count, catalog.New("quota.hits", "n", len(q.Hits)))
	case q.HitsUnknownUntil != 0:
		count = catalog.New("quota.hits.none_known")
	default:
		count = catalog.New("quota.hits.none")
	}
	return catalog.Sentences(count, catalog.New("quota.hits.unknown", "date", window.Date(q.HitsUnknownUntil)))
}

// lockedOut returns how long some hits took, or nothing if a reset is unknown. Two limits can be hit at once.
func lockedOut(hits []quota.Hit) catalog.Message {
	var seconds, until int64
	for _, h := range hits {
		if h.Resets == nil {
			return catalog.Message{}
		}
		seconds += max(0, h.Resets.Unix()-max(h.Time.Unix(), until))
		until = max(until, h.Resets.Unix())
	}
	return wait(math.Round(float64(seconds) / 60))
}

func wait(minutes float64) catalog.Message {
	if minutes < 100 {
		return catalog.New("quota.minutes", "n", catalog.Decimal(minutes, 0))
	}
	return catalog.New("quota.hours", "n", catalog.Decimal(minutes/60, 1))
}

// hitChart shows what was spent before each hit of the limit that was hit most.
func hitChart(hits []quota.Hit, window document.Window, name Namer) document.Chart {
	var chart document.Chart
	byLimit := map[string][]document.Point{}
	for _, h := range hits {
		byLimit[h.Limit] = append(byLimit[h.Limit], document.Point{X: int(metric.DateOf(h.Time)), Y: h.Total.USD(), Note: spentOn(h, name)})
		points := byLimit[h.Limit]
		if len(points) > len(chart.Points) {
			chart = document.Chart{
				Title: catalog.New("quota.chart.hits"), Subtitle: document.Upper(limitName(h.Limit)),
				Axis: document.DayAxis(window.From, window.Until), Format: catalog.Dollars, Points: points,
			}
		}
	}
	return chart
}

// lockedAtMost reports whether a hit's wait is only an upper bound: without a reset, it runs to the next reply.
func lockedAtMost(h quota.Hit) bool { return h.Resets == nil && h.LockedMinutes != nil }

// spentAtMost reports whether a hit's sum is only an upper bound, as the start of its window is unknown.
func spentAtMost(h quota.Hit) bool { return h.Resets == nil && h.Limit != quota.Spend }

func hitTable(hits []quota.Hit, rows int, name Namer) document.Table {
	table := document.Table{Columns: []document.Column{
		{Name: catalog.New("quota.column.time")}, {Name: catalog.New("quota.column.limit")},
		{Name: catalog.New("quota.column.locked"), Numeric: true}, {Name: catalog.New("quota.column.spent"), Numeric: true},
		{Name: catalog.New("quota.column.on")},
	}}
	if len(hits) > rows {
		table.Caption = catalog.New("quota.hits.last", "n", rows)
		hits = hits[len(hits)-rows:]
	}
	for _, h := range hits {
		locked, spent := catalog.Unknown(), catalog.Dollars(h.Total.USD())
		if h.LockedMinutes != nil {
			locked = wait(float64(*h.LockedMinutes))
		}
		if lockedAtMost(h) {
			locked = catalog.New("quota.at_most", "n", locked)
		}
		if len(h.Unpriced) > 0 {
			spent = catalog.New("quota.unpriced", "usd", spent)
		} else if spentAtMost(h) {
			spent = catalog.New("quota.at_most", "n", spent)
		}
		when := catalog.New("quota.time", "date", catalog.ShortDate(h.Time), "time", h.Time.Format("15:04"))
		table.AddRow(when, limitName(h.Limit), locked, spent, spentOn(h, name))
	}
	return table
}

// spentOn names the dearest model, project and kind of token of a hit's window, and subagents if they weigh.
func spentOn(h quota.Hit, name Namer) catalog.Message {
	switch {
	case h.Total == 0 && len(h.Unpriced) > 0:
		return document.FewLogged(slices.Sorted(maps.Keys(h.Unpriced)))
	case h.Total == 0:
		return catalog.New("quota.on.nothing")
	}
	part := func(what catalog.Message, cost spend.Money) catalog.Message {
		return catalog.New("quota.on", "name", what, "share", catalog.WholePercent(cost.Share(h.Total)))
	}
	model := h.ByModel.DearestFirst()[0]
	kind := h.ByKind.DearestFirst()[0]
	parts := []catalog.Message{
		part(document.Logged(model), h.ByModel[model]), part(catalog.New("quota.kind."+catalog.Slug(kind)), h.ByKind[kind]),
		part(name(h.ByProject[0].Folder), h.ByProject[0].Cost),
	}
	if h.Subagent >= h.Total/4 {
		parts = append(parts, part(catalog.New("quota.on.subagents"), h.Subagent))
	}
	return catalog.Commas(parts...)
}
