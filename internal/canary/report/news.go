package report

import (
	"math"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/check"
	"cc-canary/internal/canary/drift"
)

// News returns the two lines of a check: what happened, and what to do about the
// first of it. There must be at least one item.
func News(items []check.Item) (happened, next catalog.Message) {
	for _, item := range items {
		sentence, step := newsOf(item)
		happened = catalog.Sentences(happened, sentence)
		next = catalog.FirstOf(next, step)
	}
	return catalog.New("news.line", "news", happened), next
}

func newsOf(item check.Item) (happened, next catalog.Message) {
	date := catalog.Date(item.Date.Time())
	switch item.Kind {
	case check.Recovery:
		return catalog.New("news.recovery", "date", date, "onset", catalog.Date(item.Onset.Time())), catalog.New("news.next.recovery")
	case check.CostJump:
		size := catalog.WholePercent(item.Jump.Factor - 1)
		return catalog.New("news.cost."+catalog.Slug(item.Jump.Reason), "date", date, "size", size), catalog.New("news.next.cost")
	case check.LimitSize:
		return QuotaNews(*item.Limit)
	}
	// The strongest finding of each of the first two kinds of signal stands for the rest.
	lead := item.Findings[0]
	others := filter(item.Findings, func(f drift.Finding) bool { return f.Signal != lead.Signal })
	changes := catalog.Each(append([]drift.Finding{lead}, first(others, 1)...), briefChange)
	return catalog.New("news.regression", "date", date, "changes", changes), catalog.New("news.next.regression", "date", item.Date.String())
}

func briefChange(f drift.Finding) catalog.Message {
	if f.Before == 0 {
		return catalog.New("news.appeared", "metric", MetricName(f.Metric))
	}
	return catalog.New("news.size."+way(f), "metric", MetricName(f.Metric), "size", catalog.WholePercent(math.Abs(f.After/f.Before-1)))
}
