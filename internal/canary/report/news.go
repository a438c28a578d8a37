package report

import (
	"math"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/news"
	"cc-canary/internal/canary/report/text"
)

// News returns the two lines of a check: what happened, and what to do about the
// first of it. There must be at least one item.
func News(items []news.Item) (happened, next text.Message) {
	sentences := make([]text.Message, len(items))
	for i := range items {
		sentences[i] = newsSentence(&items[i])
	}
	switch first := items[0]; first.Kind {
	case news.Regression:
		next = text.New("news.next.regression", "date", first.Date.String())
	case news.Recovery:
		next = text.New("news.next.recovery")
	case news.CostJump:
		next = text.New("news.next.cost")
	}
	return text.New("news.line", "news", text.Sentences(sentences...)), next
}

func newsSentence(item *news.Item) text.Message {
	date := text.Date(item.Date.Time())
	switch item.Kind {
	case news.Recovery:
		return text.New("news.recovery", "date", date, "onset", text.Date(item.Onset.Time()))
	case news.CostJump:
		return text.New("news.cost."+text.Slug(item.Jump.Reason), "date", date, "size", text.WholePercent(item.Jump.Factor-1))
	default:
		return text.New("news.regression", "date", date, "changes", briefChanges(item.Findings))
	}
}

// briefChanges words the strongest finding of each of the first two kinds of signal.
func briefChanges(findings []drift.Finding) []text.Message {
	changes := []text.Message{briefChange(&findings[0])}
	for i := range findings {
		if findings[i].Signal != findings[0].Signal {
			return append(changes, briefChange(&findings[i]))
		}
	}
	return changes
}

func briefChange(f *drift.Finding) text.Message {
	name := MetricName(f.Metric)
	if f.Before == 0 {
		return text.New("news.appeared", "metric", name)
	}
	size := text.WholePercent(math.Abs(f.After/f.Before - 1))
	if f.After < f.Before {
		return text.New("news.fell", "metric", name, "size", size)
	}
	return text.New("news.rose", "metric", name, "size", size)
}
