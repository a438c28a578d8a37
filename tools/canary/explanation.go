package main

import (
	"slices"
	"strings"

	"cc-canary/internal/canary/explain"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/report/text"
)

// explanation lays the turns out for a terminal. active says that the window has any work in it.
func explanation(r *explain.Result, active bool, lang *text.Language) string {
	var out strings.Builder
	line := func(indent string, m text.Message) { out.WriteString(indent + lang.Say(m) + "\n") }
	var topics []text.Message
	for _, id := range r.Topics {
		topics = append(topics, text.New("explain.topic", "metric", topicName(id)))
	}
	window := report.Span(r.From, r.Until)
	switch {
	case r.Found > 0:
		line("", text.New("explain.title", "topics", topics, "shown", len(r.Turns), "all", r.Found, "window", window))
		line("", text.New("explain.private"))
	case r.Gone == 0:
		line("", text.New("explain.none", "topics", text.Or(topics...), "window", window))
		if active && slices.Contains(r.Topics, explain.Corrections) {
			line("", text.New("explain.unheard"))
		}
	}
	for i, t := range r.Turns {
		const indent = "   "
		when := text.New("explain.time", "date", text.NumericDate(t.Time), "time", t.Time.Format("15:04"))
		line("\n", text.New("explain.heading", "number", i+1, "time", when, "project", lastPart(t.Project), "topic", figureOf(t)))
		if t.Prompt != "" {
			line(indent, text.New("explain.prompt", "text", t.Prompt))
		}
		if t.Reply != "" && t.Metric == metric.ToolErrorShare {
			line(indent, text.New("explain.error", "text", t.Reply))
		} else if t.Reply != "" {
			line(indent, text.New("explain.reply", "text", t.Reply))
		}
		if t.Resume != "" {
			line(indent, text.Plain(t.Resume))
		} else {
			line(indent, text.New("explain.session", "id", t.Session))
		}
	}
	if slices.ContainsFunc(r.Turns, func(t *explain.Turn) bool { return t.Metric == explain.Corrections }) {
		line("\n", text.New("explain.noisy"))
	}
	if r.Gone > 0 {
		line("\n", text.New("explain.gone", "turns", r.Gone))
	}
	return out.String()
}

func topicName(id metric.ID) text.Message {
	if id == explain.Corrections {
		return text.New("explain.corrections")
	}
	return report.MetricName(id)
}

// figureOf names a turn's metric, with its figure where one turn has one.
func figureOf(t *explain.Turn) text.Message {
	name := topicName(t.Metric)
	m, isMetric := metric.Lookup(t.Metric)
	value, known := m.Value(metric.Ratio{Num: t.Count, Den: t.Of})
	usual, _ := m.Value(t.Usual)
	switch {
	case !isMetric:
		return name
	case m.Unit == metric.PerThousand || !known:
		return text.New("explain.count", "metric", name, "count", t.Count)
	case m.Unit == metric.Share:
		return text.New("explain.share", "metric", name, "count", t.Count, "of", t.Of, "usual", text.Percent(usual))
	default:
		return text.New("explain.value", "metric", name, "value", value, "usual", usual)
	}
}
