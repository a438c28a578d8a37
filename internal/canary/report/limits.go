package report

import (
	"fmt"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

func (b *builder) limits() Section {
	s := section(LimitsSection, "Limits", "This compares how Claude Code works for you with how it used to. It can't judge the code, or see edits to CLAUDE.md.")
	add := func(label, format string, args ...any) {
		s.Items = append(s.Items, Fact{label, fmt.Sprintf(format, args...)})
	}

	if len(b.days) > 1 {
		var busiest int64
		for d := range b.days {
			busiest = max(busiest, b.days[d].Total()[record.Replies])
		}
		if share := quotient(busiest, b.total[record.Replies], WholePercent); share.Value >= 0.3 && len(b.days) >= drift.MinDays {
			add("One busy day", "It holds %s of all replies, and weighs that much in the tables.", share.Text)
		}
	}
	if typed, covered := b.total[record.TypedPrompts], b.total[record.CoveredPrompts]; covered*5 < typed*4 {
		add("Language", "Frustration could be judged in %s of %s; for the rest it is unknown.", Count(covered), Counted(typed, "typed prompt"))
	}
	if share := quotient(b.total[record.PlaceholderReplies], b.total[record.Replies], Percent); share.Value >= 0.1 {
		add("Output tokens", "For %s of replies the client logged a placeholder instead of the count, so their cost is too low.", share.Text)
	}
	if efforts := repliesBy(b.days, func(c *metric.Cell) string { return c.Effort }); efforts[""]*2 > b.total[record.Replies] {
		add("Effort", "The client logged no effort setting for most replies, so a change in it can't be ruled out.")
	}

	b.addSensitivity(&s)
	return s
}

// addSensitivity adds what the logs could have shown of each deciding metric.
func (b *builder) addSensitivity(s *Section) {
	const blind = 5 // a factor of change that should be plain to see
	t := Table{Caption: "The smallest lasting change that would show, four times in five", Columns: append([]Column{{Name: "Metric"}}, numeric("Change")...)}
	var noisy []string
	for _, r := range b.Metrics {
		switch {
		case r.Role != drift.Decides || b.Sensitivity == nil:
		case r.Sensitivity == nil || r.Sensitivity.Detectable > blind || r.Sensitivity.Detectable < 1.0/blind:
			if b.finding(r.Metric.ID) == nil {
				noisy = append(noisy, Lower(r.Metric.Name))
			}
		default:
			t.Rows = append(t.Rows, cells(r.Metric.Name, SignedPercent(r.Sensitivity.Detectable-1)))
		}
	}
	if len(t.Rows) > 0 {
		s.Tables = []Table{t}
	}
	if len(noisy) > 0 {
		s.Notes = []string{"Too rare or too uneven in your logs for even a fivefold change to be sure to show: " + Series(noisy) + "."}
	}
}
