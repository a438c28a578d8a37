package report

import (
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/report/text"
)

// answers returns the first screen: what a reader asks on seeing the verdict.
func (b *builder) answers() []Fact {
	if len(b.days) == 0 {
		return nil
	}
	return slices.DeleteFunc([]Fact{
		{text.New("answer.changed"), b.whatChanged()},
		{text.New("answer.why"), b.why()},
		{text.New("answer.how_sure"), b.certainty()},
		{text.New("answer.cost"), b.costAnswer()},
		{text.New("answer.next"), b.nextStep()},
	}, func(f Fact) bool { return f.Text.IsZero() })
}

func (b *builder) whatChanged() text.Message {
	switch lead := b.leading(); {
	case len(lead) > 1:
		return text.New("answer.two_changes", "first", b.title(&lead[0]), "second", b.title(&lead[1]))
	case len(lead) == 1:
		return text.New("answer.one_change", "change", b.title(&lead[0]))
	case len(b.Findings) > 0:
		return text.Sentences(b.borderline(), b.lesserChange(&b.Findings[0]))
	case !b.borderline().IsZero():
		return b.borderline()
	case b.Shortfall != nil && b.Shortfall.Reason == drift.OtherDate:
		return text.Message{}
	case b.Sensitivity == nil, b.Shortfall != nil && b.Shortfall.Reason == drift.TooFewDays:
		return text.New("answer.untested")
	}
	return text.New("answer.unchanged")
}

// lesserChange tells a finding that is not behind the verdict.
func (b *builder) lesserChange(f *drift.Finding) text.Message {
	change := text.New("answer.change_on", "change", b.title(f), "date", b.date(f.Date))
	if !f.Ongoing() && !f.ModelLeft {
		change = text.New("answer.change_over", "change", b.title(f), "date", b.date(f.Date), "end", b.date(f.End))
	}
	return text.Sentences(change, b.weight(f))
}

// why gives the cause of the change that whatChanged tells first.
func (b *builder) why() text.Message {
	f := b.foremost()
	if f == nil {
		return text.Message{}
	}
	var side, own text.Message
	if b.Verdict.Alarm() {
		if f.Class != drift.ModelSide || f.Breakdown.Mix < drift.NotablePart {
			side = text.New("class." + text.Slug(f.Class) + ".side")
		}
		if len(b.instructionsStep(f)) > 0 {
			own = text.New("answer.own_change")
		}
	}
	// A known incident at that version is no coincidence.
	clue := b.incidentLine(f)
	if clue.IsZero() {
		clue = coincidence(f)
	}
	return text.Sentences(b.causeLine(f), clue, side, own)
}

// foremost returns the finding that the first screen is about, or nil.
func (b *builder) foremost() *drift.Finding {
	if lead := b.leading(); len(lead) > 0 {
		return &lead[0]
	}
	if len(b.Findings) > 0 {
		return &b.Findings[0]
	}
	return nil
}

// certainty is for an alarm: the other verdicts' own sentences say how far they go.
func (b *builder) certainty() text.Message {
	switch b.Verdict {
	case drift.Confirmed:
		return text.New("answer.confirmed")
	case drift.Suspected:
		return text.New("answer.suspected", "doubts", b.unmet())
	default:
		return text.Message{}
	}
}

// nextStep names the first of the steps that "What would help" explains.
func (b *builder) nextStep() text.Message {
	steps := b.steps()
	switch {
	case len(steps) == 0, b.Verdict == drift.Holding && steps[0].Label.Equal(text.New("step.name_date")):
		return text.New("answer.no_step")
	case b.in.Demo:
		return text.New("answer.demo_step", "step", steps[0].Label)
	case len(b.savings()) > 0 && steps[0].Label.Equal(b.savings()[0].Label):
		return text.New("answer.saving", "step", steps[0].Label, "usd", dollars(b.in.Spend.Savings[0].Saved))
	}
	return text.New("answer.step", "step", steps[0].Label)
}

// summary holds what else a reader should know before the tables. It is often empty.
func (b *builder) summary() text.Message {
	if len(b.days) == 0 {
		return text.New("summary.empty")
	}
	var basis, watch, key text.Message
	if earlier := len(b.known) - len(b.days); earlier > 0 && b.Verdict == drift.Holding {
		basis = text.New("summary.basis", "days", earlier)
	}
	if names := b.worthWatching(); len(names) > 0 && b.Verdict == drift.Holding {
		watch = text.New("summary.watch", "metrics", fewNames(names))
	}
	if slices.ContainsFunc(b.Findings, func(f drift.Finding) bool { return f.Project != "" || f.Resolve != nil && f.Resolve.Project != "" }) {
		key = ProjectKey()
	}
	return text.Sentences(b.pastAlarms(), b.seenIncidents(), basis, watch, key)
}

// worthWatching returns the names of the metrics that are worse within chance,
// but for those so rare or uneven that they often are.
func (b *builder) worthWatching() []text.Message {
	var names []text.Message
	for _, r := range b.Metrics {
		if r.Status == drift.StatusWorseByChance && !isBlind(&r) {
			names = append(names, MetricName(r.Metric.ID))
		}
	}
	return names
}

// fewNames returns the first few of some names, and a count of the rest.
func fewNames(names []text.Message) []text.Message {
	const shown = 3
	if rest := len(names) - shown; rest > 1 {
		return append(names[:shown:shown], more(rest))
	}
	return names
}
