package report

import (
	"fmt"

	"cc-canary/internal/drift"
	"cc-canary/internal/metric"
)

func (b *builder) limits() Section {
	s := section(LimitsSection, "Limits", "This compares one person's work with their own past. It measures habits, such as reading before editing, and can't tell whether the code was right.")
	add := func(label, format string, args ...any) {
		s.Items = append(s.Items, Fact{label, fmt.Sprintf(format, args...)})
	}

	if len(b.days) > 1 {
		var busiest int64
		for d := range b.days {
			busiest = max(busiest, b.days[d].Total()[metric.Replies])
		}
		if share := quotient(busiest, b.total[metric.Replies], WholePercent); share.Value >= 0.3 && len(b.days) >= drift.MinDays {
			add("One busy day", "It holds %s of all replies, and weighs that much in the tables.", share.Text)
		}
	}
	if typed, covered := b.total[metric.TypedPrompts], b.total[metric.CoveredPrompts]; covered*5 < typed*4 {
		add("Language", "Frustration could be judged in %s of %s; for the rest it is unknown.", Count(covered), Counted(typed, "typed prompt"))
	}
	if share := quotient(b.total[metric.PlaceholderReplies], b.total[metric.Replies], WholePercent); share.Value >= 0.1 {
		add("Output tokens", "For %s of replies the client logged a placeholder instead of the count, so their cost is too low.", share.Text)
	}
	if efforts := repliesBy(b.days, func(c *metric.Cell) string { return c.Effort }); efforts[""]*2 > b.total[metric.Replies] {
		add("Effort", "The client logged no effort setting for most replies, so a change in it can't be ruled out.")
	}

	t := Table{Caption: "For each metric behind the verdict, the worst lasting change that is ruled out, and the smallest that would show", Columns: append([]Column{{Name: "Metric"}}, numeric("Ruled out beyond", "Would show")...)}
	for _, r := range b.Metrics {
		if r.Role == drift.Decides && r.Sensitivity != nil {
			t.Rows = append(t.Rows, cells(r.Metric.Name, SignedPercent(r.Sensitivity.RuledOut-1), SignedPercent(r.Sensitivity.Detectable-1)))
		}
	}
	if len(t.Rows) > 0 {
		s.Tables = []Table{t}
	}
	return s
}

func (b *builder) method() Section {
	s := section(MethodSection, "Method", "A program computed every figure and the verdict. A model may have reworded the sentence that opens each part, and can't add a figure or change the verdict.")
	s.Notes = []string{
		"Rates are ratios of sums. The test compares days, not single events, weighs thin days less, and allows for having tried every date and metric. " +
			"A range in brackets is a 95% interval. A figure shown as n/a can't be computed.",
		"A regression is suspected at the 5% level. It is confirmed at the 1% level, if it is of a size that matters in two independent kinds of signal, " +
			"holds within the same projects, and no setting of yours or change in logging explains it. " +
			"The verdict is holding only if the logs could have shown a regression, and otherwise inconclusive.",
	}
	for _, m := range b.charts.Metrics {
		s.Items = append(s.Items, Fact{m.Name, m.Meaning})
	}
	return s
}
