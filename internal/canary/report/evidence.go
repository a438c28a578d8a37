package report

import (
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/report/text"
)

// evidence is the appendix for a reader who wants to check the findings.
func (b *builder) evidence() Section {
	s := Section{ID: EvidenceSection, Title: EvidenceSection.Title()}
	if b.Verdict.Alarm() {
		s.Slot.Text = text.New("evidence.odds", "chance", Chance(b.P))
	}
	sizes := Table{Columns: slices.Concat(
		columns(text.New("column.finding"), text.New("column.when")),
		numeric(text.New("column.active_days"), text.New("column.range"), text.New("column.chance")))}
	parts := Table{
		Caption: text.New("evidence.parts"),
		Columns: slices.Concat(
			columns(text.New("column.metric"), text.New("column.when"), text.New("column.class")),
			numeric(text.New("column.mix"), text.New("column.model"), text.New("column.effort"), text.New("column.client"), text.New("column.rest"))),
	}
	for i := range b.Findings {
		f := &b.Findings[i]
		shown := b.shownFinding(i)
		if i >= toldFirst && i < toldInFull {
			s.Findings = append(s.Findings, shown)
		}
		chance := Chance(f.P)
		if f.Supporting {
			chance = text.New("evidence.supporting", "chance", chance)
		}
		row := cells(shown.Title, shown.Period(), text.Count(f.Days), likelyRange(f), chance)
		row[0].Band = shown.Band
		sizes.Rows = append(sizes.Rows, row)

		row = cells(MetricName(f.Metric), shown.Period(), ClassName(f.Class))
		for _, c := range shown.Causes {
			row = append(row, Cell{Text: c.Share.Text})
		}
		parts.Rows = append(parts.Rows, row)
	}
	s.table(sizes)
	s.table(parts)
	s.note(text.New("evidence.key"))
	var sameModel []text.Message
	for i := range b.Findings {
		if why := b.sameModel(&b.Findings[i]); !slices.ContainsFunc(sameModel, why.Equal) {
			sameModel = append(sameModel, why)
		}
	}
	s.note(sameModel...)
	if slices.ContainsFunc(b.Findings, func(f drift.Finding) bool { return f.Supporting }) {
		s.note(text.New("evidence.supporting_key"))
	}
	return s
}

func likelyRange(f *drift.Finding) text.Message {
	return text.New("figure.range", "low", text.SignedPercent(f.Change.Low-1), "high", text.SignedPercent(f.Change.High-1))
}

// work is the appendix on what the user worked on.
func (b *builder) work() Section {
	mix, shift := b.workMix()
	s := Section{ID: WorkSection, Title: WorkSection.Title(), Slot: Slot{Text: shift}}
	s.table(mix)
	if len(b.projects) > 1 {
		s.note(ProjectKey())
	}
	return s
}
