package report

import (
	"cmp"
	"math"
	"slices"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/incident"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/report/document"
	"cc-canary/internal/canary/timeline"
)

// remarksSection has a row for each further subject on which there is something to say.
func remarksSection(s *Story) document.Section {
	table := document.Table{Columns: []document.Column{{Name: catalog.New("column.subject")}, {Name: catalog.New("column.remark")}}}
	add := func(subject, text catalog.Message) {
		if !text.IsZero() {
			table.AddRow(subject, text)
		}
	}
	described := first(s.Seen, 2)
	for _, e := range described {
		add(document.Upper(incidentName(e)), catalog.Sentences(
			catalog.New("incident."+catalog.Slug(e.ID)+".what"),
			catalog.New("remark.seen", "period", s.window.Period(e.Start, e.End)),
			catalog.New("incident.source", "status", incidentStatus(e), "sources", first(e.Sources, 1))))
	}
	others := catalog.Each(s.Seen[len(described):], func(e incident.Exposure) catalog.Message {
		return catalog.New("incident.dated", "incident", incidentName(e), "dates", s.window.Period(e.Start, e.End))
	})
	add(catalog.New("remark.incidents"), catalog.New("remark.also_seen", "incidents", others))
	add(catalog.New("remark.exposed"), exposures(s))
	add(catalog.New("remark.metrics"), worseMetrics(s.Measures))
	add(catalog.New("remark.work"), largestShift(s.Rates, ByFolder, Tasks))
	add(catalog.New("remark.tools"), largestShift(s.Rates, Tools))
	add(catalog.New("remark.gaps"), gaps(s.Days))
	add(catalog.New("remark.sources"), sources(s))

	section := document.Section{ID: "remarks", Title: catalog.New("section.remarks")}
	section.AddTable(table)
	section.AddNote(catalog.New("remark.method", "days", drift.Span))
	// These subjects have no section of their own, so a note on one goes here.
	section.Spare = []string{"incidents", "limits", "metrics", "phrases", "tools", "sources", "method"}
	if len(s.Lead) == 0 {
		section.Spare = append(section.Spare, "root-cause")
	}
	return section
}

// exposures names the harmful incidents that could have reached the user, and that
// the logs neither show nor rule out. One that fits a finding is told with it.
func exposures(s *Story) catalog.Message {
	open := filter(s.Incidents, func(e incident.Exposure) bool {
		fits := slices.ContainsFunc(s.Changes, func(c *Change) bool { return c.Incident == e.ID && !c.incident.IsZero() })
		return !fits && !e.Harmless && e.Outcome != incident.Seen && e.Outcome != incident.Absent
	})
	return catalog.New("remark.exposures", "incidents", document.Few(catalog.Each(open, incidentName)))
}

// worseMetrics names the metrics outside the headline that are worse within chance,
// but for those so rare or uneven that they often are.
func worseMetrics(measures []*Measure) catalog.Message {
	var items []catalog.Message
	for _, m := range measures {
		if m.Status == drift.StatusWorseByChance && !m.Metric.Headline && m.Bound.Outcome == "" && !m.blind() {
			items = append(items, catalog.New("model.metric_change", "metric", m.Name, "change", catalog.SignedPercent(m.Factor-1)))
		}
	}
	return catalog.New("remark.worse", "metrics", document.Few(items))
}

// largestShift tells the share among some groups that moved most across the split, if that is notable.
func largestShift(rates []Rate, groups ...Group) catalog.Message {
	const notable = 0.1 // of replies or calls; it only chooses what to mention
	size := func(r Rate) float64 { return math.Abs(quotient(r.After) - quotient(r.Before)) }
	shifted := filter(rates, func(r Rate) bool { return slices.Contains(groups, r.Group) && r.sided() && size(r) >= notable })
	if len(shifted) == 0 {
		return catalog.Message{}
	}
	top := slices.MaxFunc(shifted, func(a, b Rate) int { return cmp.Compare(size(a), size(b)) })
	return catalog.New("shift."+catalog.Slug(groups[0]), "name", top.Name, "before", catalog.Percent(quotient(top.Before)), "after", catalog.Percent(quotient(top.After)))
}

// gaps says what these logs can't show.
func gaps(days []metric.Day) catalog.Message {
	const (
		busyDay = 0.3 // of replies: one day then sways every total
		heard   = 0.8 // of prompts, in a language that the phrase lists know
	)
	total := metric.Total(days)
	var all []catalog.Message
	for d := range days {
		share := float64(days[d].Total()[record.Replies]) / float64(total[record.Replies])
		if share >= busyDay && len(days) >= drift.MinDays {
			all = append(all, catalog.New("limit.busy_day", "date", document.ShortDate(days[d].Date), "share", catalog.WholePercent(share)))
		}
	}
	covered, typed := total[record.CoveredPrompts], total[record.TypedPrompts]
	if float64(covered) < heard*float64(typed) {
		all = append(all, catalog.New("limit.language", "covered", covered, "typed", typed))
	}
	if lacksEffort(days) {
		all = append(all, catalog.New("limit.effort"))
	}
	return catalog.Sentences(all...)
}

// sources says what of the logs was skipped, or is in no metric.
func sources(s *Story) catalog.Message {
	read := &s.Input.Scan.Input
	skipped := catalog.And(
		catalog.New("source.damaged", "n", catalog.Some(read.Damaged)),
		catalog.New("source.oversized", "n", catalog.Some(read.Oversized)),
		catalog.New("source.unreadable", "n", catalog.Some(read.UnreadableFiles)))
	// Scripted sessions are in the metrics of someone who has no others.
	left := -timeline.Replies(s.Days, timeline.TaskOf)[record.ScriptedTask.String()]
	for _, day := range s.Days {
		left += day.AgentReplies + day.ScriptedReplies
	}
	if s.Input.IncludeAgents {
		left = 0
	}
	return catalog.Sentences(
		catalog.New("source.all_but", "skipped", skipped),
		catalog.New("source.shell", "n", catalog.Some(timeline.Count(s.Days, record.UnreadCommands))),
		catalog.New("source.history", "n", catalog.Some(read.DeletedFiles)),
		forgotten(s),
		catalog.New("source.agents", "n", catalog.Some(left)))
}

// forgotten tells of the window's idle days between what the history remembers and
// the oldest log on disk, unless they are so few that a holiday may explain them.
func forgotten(s *Story) catalog.Message {
	logs := &s.Input.Scan
	from := max(s.window.From, logs.Oldest)
	until := min(s.window.Until, logs.OldestOnDisk-1)
	for _, day := range daysBetween(s.Days, from, until) {
		from = day.Date + 1
	}
	if s.Input.Filtered || until-from < 7 {
		return catalog.Message{}
	}
	return catalog.New("source.gap", "dates", document.Dates(from, until, s.window.Date))
}
