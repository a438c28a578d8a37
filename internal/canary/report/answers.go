package report

import (
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/report/text"
)

// answers returns what a reader asks next, as far as there is an answer.
func (b *builder) answers() []Fact {
	var facts []Fact
	if lead := b.leading(); len(lead) > 0 {
		f := &lead[0]
		why := text.Sentences(text.New("class."+text.Slug(f.Class)+".meaning"), b.causeLine(f), b.coincidence(f))
		facts = append(facts, b.when(f), Fact{text.New("answer.why"), why})
	}
	if certainty := b.certainty(); !certainty.IsZero() {
		facts = append(facts, Fact{text.New("answer.how_sure"), certainty})
	}
	if len(b.days) > 0 {
		facts = append(facts, Fact{text.New("answer.could_see"), b.couldSee()})
	}
	if b.Verdict == drift.Inconclusive && len(b.days) > 0 && len(b.Advice) > 0 {
		facts = append(facts, Fact{text.New("answer.next"), text.New("answer.step", "step", b.advice(b.Advice[0]).Label)})
	}
	return facts
}

func (b *builder) when(f *drift.Finding) Fact {
	label := text.New("answer.when")
	if f.Ongoing() {
		return Fact{label, text.New("answer.ongoing", "date", b.date(f.Date), "days", f.Days)}
	}
	return Fact{label, text.New("answer.over", "date", b.date(f.Date), "days", f.Days, "end", b.date(f.End))}
}

func (b *builder) certainty() text.Message {
	odds := text.New("answer.odds", "chance", Chance(b.P))
	switch b.Verdict {
	case drift.Confirmed:
		var signals []text.Message
		for _, s := range b.Signals {
			signals = append(signals, text.New("signal."+text.Slug(s)+".name"))
		}
		return text.Sentences(odds, text.New("answer.confirmed", "signals", signals))
	case drift.Suspected:
		return text.Sentences(odds, text.New("answer.unconfirmed", "doubts", b.unmet()))
	case drift.Holding:
		tested := 0
		for _, r := range b.Metrics {
			if r.Role == drift.Decides && r.P != nil {
				tested++
			}
		}
		return text.New("answer.holding", "metrics", tested)
	default:
		return text.Message{}
	}
}

func (b *builder) couldSee() text.Message {
	s := b.Sensitivity
	if s == nil {
		return text.New("answer.nothing_seen")
	}
	fall, size := Movement(s.Detectable)
	if fall {
		return text.New("answer.least_fall", "size", size, "metric", plainName(s.Metric))
	}
	return text.New("answer.least_rise", "size", size, "metric", plainName(s.Metric))
}
