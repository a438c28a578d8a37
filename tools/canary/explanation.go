package main

import (
	"slices"
	"strings"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/explain"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/report/document"
	"cc-canary/internal/canary/report/spending"
)

// explanation lays the turns or the failures out for a terminal. hint is zero unless the window has no work in it.
func explanation(r *explain.Result, hint catalog.Message, lang *catalog.Language) string {
	var out strings.Builder
	add := func(paragraph ...catalog.Message) {
		lead := "\n"
		for _, line := range slices.DeleteFunc(paragraph, catalog.Message.IsZero) {
			out.WriteString(lead + lang.Say(line) + "\n")
			lead = "   "
		}
	}
	topics := catalog.Each(r.Topics, func(id metric.ID) catalog.Message { return catalog.New("explain.topic", "metric", topicName(id)) })
	window := spending.Window(r.From, r.Until, r.Since)
	add(catalog.New("explain.failures.title", "shown", catalog.Some(len(r.Groups)), "all", r.Found, "window", window))
	add(catalog.New("explain.title", "topics", topics, "shown", catalog.Some(len(r.Turns)), "all", r.Found, "window", window))
	switch {
	case r.Found > 0:
		add(catalog.New("explain.private"))
	case r.Gone == 0:
		if slices.Contains(r.Topics, explain.Corrections) {
			hint = catalog.FirstOf(hint, catalog.New("explain.unheard"))
		}
		add(catalog.Sentences(catalog.New("explain.none", "topics", catalog.Or(topics...), "window", window), hint))
	}
	for i, g := range r.Groups {
		cost := catalog.New("explain.failure.cost", "replies", g.Replies, "usd", catalog.Dollars(g.Cost.USD()))
		if g.Hook {
			cost = catalog.New("explain.failure.hook")
		}
		add(catalog.New("explain.failure", "number", i+1, "sessions", g.Sessions, "count", g.Count, "date", document.NumericDate(g.Last), "cost", cost),
			catalog.Plain(g.Call), catalog.New("explain.error", "text", catalog.Plain(g.Excerpt)))
	}
	if slices.ContainsFunc(r.Groups, func(g explain.Group) bool { return g.Sessions > 1 && !g.Hook }) {
		add(catalog.New("explain.failures.note"))
	}
	for i, t := range r.Turns {
		reply := catalog.New("explain.reply", "text", catalog.Plain(t.Reply))
		if t.Metric == metric.ToolErrorShare {
			reply = catalog.New("explain.error", "text", catalog.Plain(t.Reply))
		}
		when := catalog.New("explain.time", "date", catalog.NumericDate(t.Time), "time", t.Time.Format("15:04"))
		add(catalog.New("explain.heading", "number", i+1, "time", when, "project", lastPart(t.Project), "topic", figureOf(t)),
			catalog.New("explain.prompt", "text", catalog.Plain(t.Prompt)), reply,
			catalog.FirstOf(catalog.Plain(t.Resume), catalog.New("explain.session", "id", t.Session)))
	}
	if slices.ContainsFunc(r.Turns, func(t *explain.Turn) bool { return t.Metric == explain.Corrections }) {
		add(catalog.New("explain.noisy"))
	}
	if r.Groups != nil {
		add(catalog.New("explain.failures.gone", "errors", catalog.Some(r.Gone)))
	} else {
		add(catalog.New("explain.gone", "turns", catalog.Some(r.Gone)))
	}
	return strings.TrimSpace(out.String())
}

func topicName(id metric.ID) catalog.Message {
	switch id {
	case explain.Corrections:
		return catalog.New("explain.corrections")
	case explain.Failures:
		return catalog.New("explain.failures")
	}
	return report.MetricName(id)
}

// figureOf names a turn's metric, with its figure where one turn has one.
func figureOf(t *explain.Turn) catalog.Message {
	name := topicName(t.Metric)
	m, isMetric := metric.Lookup(t.Metric)
	value, known := m.Value(metric.Ratio{Num: t.Count, Den: t.Of})
	usual, _ := m.Value(*t.Usual)
	switch {
	case !isMetric:
		return name
	case m.Unit == metric.PerThousand || !known:
		return catalog.New("explain.count", "metric", name, "count", t.Count)
	case m.Unit == metric.Share:
		return catalog.New("explain.share", "metric", name, "count", t.Count, "of", t.Of, "usual", catalog.Percent(usual))
	default:
		return catalog.New("explain.value", "metric", name, "value", value, "usual", usual)
	}
}
