package pool

import (
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/pool/meta"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/report/text"
)

func (b *builder) verdictLine() text.Message {
	n := len(b.in.People)
	switch f := b.lead(); {
	case f != nil && b.Verdict == drift.Suspected:
		return text.New("pool.verdict.suspected", "with", with(f.Trigger), "change", title(f), "agree", f.Agree, "people", len(f.People))
	case f != nil:
		return text.New("pool.verdict.confirmed", "with", with(f.Trigger), "change", title(f), "agree", f.Agree, "people", len(f.People))
	case b.Verdict == drift.Holding && meta.BeyondChance(b.alarmed(), n):
		return text.New("pool.verdict.not_shared", "alarmed", b.alarmed(), "people", n)
	case b.Verdict == drift.Holding && b.Tested < n:
		return text.New("pool.verdict.some_tested", "tested", b.Tested, "people", n)
	case b.Verdict == drift.Holding:
		return text.New("pool.verdict.holding", "people", n)
	case n < meta.MinPeople:
		return text.New("pool.verdict.few_people", "people", n, "least", meta.MinPeople)
	case b.Tested < meta.MinPeople:
		return text.New("pool.verdict.few_days", "least", meta.MinPeople)
	}
	return text.New("pool.verdict.weak")
}

func (b *builder) answers() []report.Fact {
	var facts []report.Fact
	add := func(label, answer text.Message) { facts = append(facts, report.Fact{Label: label, Text: answer}) }
	if f := b.lead(); f != nil {
		add(text.New("pool.when"), when(f))
		add(text.New("pool.why"), why(f))
		add(text.New("pool.sure"), b.certainty())
	}
	if b.Verdict == drift.Holding {
		add(text.New("pool.sure"), text.New("pool.sure.holding", "people", b.Tested))
	}
	if n := b.alarmed(); b.lead() == nil && meta.BeyondChance(n, len(b.in.People)) {
		add(text.New("pool.alone"), text.New("pool.alone.many", "alarmed", n, "people", len(b.in.People)))
	}
	if s := b.Sensitivity; s != nil {
		fall, size := report.Movement(s.Detectable)
		seen := text.New("pool.seen.rise", "size", size, "metric", metricName(s.Metric))
		if fall {
			seen = text.New("pool.seen.fall", "size", size, "metric", metricName(s.Metric))
		}
		add(text.New("pool.seen"), seen)
	}
	if b.Verdict == drift.Inconclusive {
		add(text.New("pool.next"), text.New("pool.next.more"))
	}
	return facts
}

func (b *builder) certainty() text.Message {
	if b.Verdict == drift.Confirmed {
		return text.New("pool.sure.confirmed", "chance", report.Chance(b.P))
	}
	return text.New("pool.sure.suspected", "chance", report.Chance(b.P), "unmet", b.unmet())
}

// unmet says why a suspected regression is not confirmed.
func (b *builder) unmet() text.Message {
	if slices.Contains(b.Unmet, drift.TwoSignals) {
		return text.New("pool.unmet.signals")
	}
	return text.New("pool.unmet.level")
}

// with names a trigger, to follow "it changed".
func with(t meta.Trigger) text.Message {
	switch t.Kind {
	case meta.SameModel:
		if t.Value == "" {
			return text.New("pool.with.new_models")
		}
		return text.New("pool.with.model", "model", report.Logged(t.Value))
	case meta.SameClient:
		return text.New("pool.with.client", "version", report.Logged(t.Value))
	default:
		return text.New("pool.with.date", "date", report.NumericDate(t.Date))
	}
}

func when(f *meta.Finding) text.Message {
	first, last := f.Trigger.Date, f.Trigger.Date
	for _, p := range f.People {
		first = min(first, p.Date)
		last = max(last, p.Date)
	}
	date := report.NumericDate(f.Trigger.Date)
	if f.Trigger.Kind == meta.SameDate || first == last {
		return text.New("pool.when.date", "date", date)
	}
	return text.New("pool.when.staggered", "first", report.NumericDate(first), "last", report.NumericDate(last), "date", date)
}

// why says what a change goes with, and what the data can't tell it from.
func why(f *meta.Finding) text.Message {
	if len(f.Rivals) == 0 && f.Trigger.Kind == meta.SameDate {
		return text.New("pool.why.date")
	}
	if len(f.Rivals) == 0 {
		return text.New("pool.why.one", "trigger", triggerName(f.Trigger))
	}
	var rivals []text.Message
	for _, t := range f.Rivals {
		rivals = append(rivals, triggerName(t))
	}
	return text.New("pool.why.rivals", "trigger", triggerName(f.Trigger), "rivals", rivals)
}

// triggerName names a trigger, to follow "it goes with".
func triggerName(t meta.Trigger) text.Message {
	from, to := report.Logged(t.From), report.Logged(t.Value)
	switch {
	case t.Kind == meta.SameModel && t.Value == "":
		return text.New("pool.trigger.new_models")
	case t.Kind == meta.SameModel && t.From == "":
		return text.New("pool.trigger.to_model", "to", to)
	case t.Kind == meta.SameModel:
		return text.New("pool.trigger.model", "from", from, "to", to)
	case t.Kind == meta.SameClient && t.From == "":
		return text.New("pool.trigger.to_client", "to", to)
	case t.Kind == meta.SameClient:
		return text.New("pool.trigger.client", "from", from, "to", to)
	default:
		return text.New("pool.trigger.date", "date", report.NumericDate(t.Date))
	}
}
