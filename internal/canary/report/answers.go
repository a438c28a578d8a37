package report

import (
	"cmp"
	"maps"
	"slices"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/incident"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report/document"
	"cc-canary/internal/canary/timeline"
)

// answers returns what a reader asks on seeing the verdict.
func answers(s *Story) []document.Fact {
	var list document.Section
	switch {
	case len(s.Lead) > 0:
		titles := catalog.Each(s.Lead, func(c *Change) catalog.Message { return catalog.New("answer.one_change", "change", c.Title) })
		list.AddItem(catalog.New("answer.changed"), catalog.Sentences(titles...))
		list.AddItem(catalog.New("answer.why"), why(s.Lead[0], s))
		sure := catalog.New("sure." + cmp.Or(catalog.Slug(s.Reason), "confirmed"))
		list.AddItem(catalog.New("answer.how_sure"), catalog.Sentences(sure, catalog.New("story.pending", "days", catalog.Some(s.Lead[0].Pending))))
	case s.Verdict == drift.Holding:
		list.AddItem(catalog.New("answer.holds"), catalog.Sentences(ruledOut(s), doubts(s)))
	case s.Judged && s.Reason != drift.OtherDate: // what held on a date beside a regression would be false comfort
		list.AddItem(catalog.New("answer.holds"), ruledOut(s))
	}
	if len(s.Lead) == 0 && len(s.Changes) > 0 && s.Judged {
		c := s.Changes[0]
		list.AddItem(catalog.New("answer.also"), catalog.Sentences(catalog.New("story.dated", "change", c.Title, "period", c.period), c.weight, c.incident))
	}
	return filter(append(list.Items, quotaAnswer(s), NextStep(s.Steps[0])), func(f document.Fact) bool { return !f.Text.IsZero() })
}

// NextStep returns a step as the first screen gives it: its name and its command.
func NextStep(step document.Fact) document.Fact {
	return document.Fact{Label: catalog.New("answer.next"), Text: catalog.New("answer.step", "step", step.Label), Command: step.Command}
}

// why gives a change's cause, and all else that could have a part in it.
func why(c *Change, s *Story) catalog.Message {
	sentences := []catalog.Message{c.cause, c.incident}
	parts := map[string]float64{"mix": c.Breakdown.Mix, "model": c.Breakdown.Model, "effort": c.Breakdown.Effort, "client": c.Breakdown.Client}
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		// The cause itself has its share told too, unless that is about all of the change.
		if min(parts[name], 1-parts[name]) >= notablePart {
			sentences = append(sentences, catalog.New("cause.part", "cause", catalog.New("part."+name), "share", catalog.WholePercent(parts[name])))
		}
	}
	if c.unexplained {
		sentences = append(sentences, catalog.New("cause.clients", "versions", document.FewLogged(c.Clients)))
	}
	if c.unexplained && lacksEffort(daysBetween(s.known, c.From, c.Until)) {
		sentences = append(sentences, catalog.New("cause.no_effort"))
	}
	if c.Class == drift.Ambiguous {
		sentences = append(sentences, catalog.New("cause.either"))
	}
	if c.edited != 0 {
		sentences = append(sentences, catalog.New("answer.own_change"))
	}
	return catalog.Sentences(sentences...)
}

// ruledOut says how large a fall the logs rule out in each metric that held, and
// accounts for any fall that its card shows all the same.
func ruledOut(s *Story) catalog.Message {
	limits := map[metric.Date][]catalog.Message{}
	var falls []catalog.Message
	for _, m := range s.bounded {
		b := m.Bound
		if b.Outcome != drift.Held || b.Since == 0 { // it may hold only across models, where no card has a figure
			continue
		}
		limits[b.Since] = append(limits[b.Since], catalog.New("bound.limit", "size", catalog.WholePercent(m.RuledOut()), "metric", m.plainName()))
		switch {
		case b.Undiluted && m.Fall > m.RuledOut() || m.Status == drift.StatusDiluted:
			falls = append(falls, catalog.New("story.diluted", "metric", m.Name, "size", catalog.WholePercent(m.Fall)))
		case m.Band == document.Yellow:
			falls = append(falls, catalog.New("story.by_chance", "metric", m.plainName(), "size", catalog.WholePercent(m.Fall)))
		}
	}
	held := catalog.Each(slices.Sorted(maps.Keys(limits)), func(date metric.Date) catalog.Message {
		return catalog.New("bound.held", "date", s.window.Date(date), "limits", limits[date])
	})
	return catalog.Sentences(append(held, falls...)...)
}

// summary holds what else a reader should know before the tables. It is often empty.
func summary(s *Story) catalog.Message {
	if len(s.Days) == 0 {
		return catalog.New("summary.empty")
	}
	var sentences []catalog.Message
	if s.Judged {
		sentences = append(sentences, move(s), confounders(s))
	}
	// Another report may have shown this alarm, so its reader is told what became of it.
	for _, p := range first(s.Past, 1) {
		sentences = append(sentences, catalog.New("past."+catalog.Slug(p.Fate), "metric", MetricName(p.Metric), "date", s.window.Date(p.Date), "end", s.window.Date(p.End)))
	}
	// The answers name the incident that fits the first change.
	others := filter(s.Seen, func(e incident.Exposure) bool { return len(s.Changes) == 0 || s.Changes[0].Incident != e.ID })
	sentences = append(sentences, catalog.New("incident.summary", "incidents", document.Few(catalog.Each(others, incidentName))))
	if len(s.Lead) > 0 && s.Lead[0].Project != "" {
		sentences = append(sentences, catalog.New("project.key"))
	}
	return catalog.Sentences(sentences...)
}

// move tells the latest change to a model that thinks less, or else one that keeps
// thinking from being compared, with both models' rates.
func move(s *Story) catalog.Message {
	moves := slices.Clone(s.Moves)
	// The lengths of two models' signatures are in different units, so only the share will do.
	obstacle := s.Measure(metric.ThinkingShare).Bound.Switch
	if obstacle != nil {
		moves = slices.Insert(moves, 0, *obstacle)
	}
	// Among the days of a change with another cause, the two models' rates would only tell it twice.
	moves = slices.DeleteFunc(moves, func(m drift.Move) bool {
		return m.Before == m.After || slices.ContainsFunc(s.Lead, func(c *Change) bool {
			return c.Metric == m.Metric && c.Cause != drift.CauseModel && c.From <= m.Date && m.Date <= c.Until
		})
	})
	if len(moves) == 0 {
		return catalog.Message{}
	}
	latest := slices.MaxFunc(moves, func(a, b drift.Move) int { return int(a.Date - b.Date) })
	m := s.Measure(latest.Metric)
	name := m.Name
	if latest.Metric == metric.ThinkingLength {
		name = catalog.New("story.estimated", "metric", name)
	}
	after := m.Format(latest.After)
	if latest.Before > 0 {
		after = catalog.New("story.move.by", "after", after, "change", catalog.SignedPercent(latest.After/latest.Before-1))
	}
	told := catalog.New("story.move", "date", s.window.Date(latest.Date), "event", happened(latest.Event), "metric", name, "before", m.Format(latest.Before), "after", after)
	usual := catalog.New("story.move.usual", "change", catalog.SignedPercent(latest.Usual-1))
	switch {
	case latest.Usual == 0:
		return catalog.Sentences(told, catalog.New("story.move.unknown"))
	case m.Bound.Outcome == drift.OtherModels:
		return catalog.Sentences(told, usual)
	default:
		return catalog.Sentences(told, usual, catalog.New("story.move.allowed"))
	}
}

// confounders warns of what else could move the figures across a date that the user named.
func confounders(s *Story) catalog.Message {
	var clauses []catalog.Message
	updates := 0
	for _, e := range s.Timeline {
		switch {
		case s.Split.Rule != drift.Given || e.Date <= s.Split.From || e.Date > s.Split.Until || e.Kind == timeline.LoggingChange:
		case e.Kind == timeline.ClientChange:
			updates++
		default:
			clauses = append(clauses, catalog.New("event.dated", "event", happened(e), "date", s.window.Date(e.Date)))
		}
	}
	clauses = append(clauses, catalog.New("event.updates", "n", catalog.Some(updates)))
	return catalog.New("notice.confounders", "date", s.window.Date(s.Split.Date), "events", document.Few(clauses))
}
