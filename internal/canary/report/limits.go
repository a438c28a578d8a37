package report

import (
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/report/text"
)

func (b *builder) limits() Section {
	s := section(LimitsSection, text.New("limit.lead"))
	replies := b.total[record.Replies]
	var busiest int64
	for d := range b.days {
		busiest = max(busiest, b.days[d].Total()[record.Replies])
	}
	if share := quotient(busiest, replies, text.WholePercent); share.Value >= 0.3 && len(b.days) >= drift.MinDays {
		s.item(text.New("limit.busy_day.label"), text.New("limit.busy_day", "share", share.Text))
	}
	if typed, covered := b.total[record.TypedPrompts], b.total[record.CoveredPrompts]; covered*5 < typed*4 {
		s.item(text.New("limit.language.label"), text.New("limit.language", "covered", covered, "typed", typed))
	}
	if share := quotient(b.total[record.PlaceholderReplies], replies, text.Percent); share.Value >= 0.1 {
		s.item(text.New("limit.output.label"), text.New("limit.output", "share", share.Text))
	}
	if efforts := repliesBy(b.days, func(c *metric.Cell) string { return c.Effort }); efforts[""]*2 > replies {
		s.item(text.New("limit.effort.label"), text.New("limit.effort"))
	}
	b.addSensitivity(&s)
	return s
}

// addSensitivity adds what the logs could have shown of each deciding metric.
func (b *builder) addSensitivity(s *Section) {
	if b.Sensitivity == nil {
		s.note(text.New("limit.untested"))
		return
	}
	const blind = 5 // a factor of change that should be plain to see
	t := Table{
		Caption: text.New("limit.detectable"),
		Columns: append(columns(text.New("column.metric")), numeric(text.New("column.change"))...),
	}
	var noisy []text.Message
	for _, r := range b.Metrics {
		switch {
		case r.Role != drift.Decides:
		case r.Sensitivity == nil || r.Sensitivity.Detectable > blind || r.Sensitivity.Detectable < 1.0/blind:
			if b.finding(r.Metric.ID) == nil {
				noisy = append(noisy, MetricName(r.Metric.ID))
			}
		default:
			t.Rows = append(t.Rows, cells(MetricName(r.Metric.ID), text.SignedPercent(r.Sensitivity.Detectable-1)))
		}
	}
	s.table(t)
	if len(noisy) > 0 {
		s.note(text.New("limit.noisy", "metrics", noisy))
	}
}
