package report

import (
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/report/text"
)

func (b *builder) method() Section {
	s := section(MethodSection, text.New("method.lead"))
	s.note(text.New("method.computed"))
	s.note(text.New("method.test"))
	s.note(text.New("method.levels", "suspect", text.WholePercent(drift.SuspectLevel), "confirm", text.WholePercent(drift.ConfirmLevel)))
	for _, m := range b.charts.Metrics {
		s.item(text.New("method.metric", "metric", m.Name, "id", string(m.ID)), m.Meaning)
	}
	return s
}
