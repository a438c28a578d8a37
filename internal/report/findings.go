package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"cc-canary/internal/drift"
	"cc-canary/internal/report/slot"
)

// toldInFull is how many findings get a slot. The rest are rows in a table.
const toldInFull = 5

func (b *builder) findings() Section {
	s := Section{ID: FindingsSection, Title: "Findings"}
	if len(b.Findings) == 0 {
		s.Slot = slot.Slot{Name: "finding-1", Text: "None: no metric changed by more than its own ups and downs from day to day explain."}
		if b.Sensitivity == nil {
			s.Slot.Text = "None: there was too little to test."
		}
		return s
	}
	rest := Table{
		Caption: "Further findings, and the part of each that is due to each cause",
		Columns: slices.Concat([]Column{{Name: "Finding"}, {Name: "When"}, {Name: "Class"}}, numeric("Mix", "Model", "Effort", "Client", "Rest")),
	}
	for i := range b.Findings {
		f := &b.Findings[i]
		shown := Finding{
			Metric: f.Metric, Title: b.title(f), Date: f.Date, End: f.End, Band: findingBand(f), Class: string(f.Class),
			Slot:  slot.Slot{Name: "finding-" + strconv.Itoa(i+1), Text: sentences(b.judgement(f), b.causeLine(f))},
			Facts: b.facts(f), Causes: causes(f.Breakdown),
		}
		if i < toldInFull {
			s.Findings = append(s.Findings, shown)
			continue
		}
		when := "from " + ShortDate(f.Date)
		if !f.Ongoing() {
			when = ShortDate(f.Date) + " to " + ShortDate(f.End-1)
		}
		row := cells(shown.Title, when, shown.Class)
		row[0].Band = shown.Band
		for _, c := range shown.Causes {
			row = append(row, Cell{Text: c.Share.Text})
		}
		rest.Rows = append(rest.Rows, row)
	}
	if len(rest.Rows) > 0 {
		s.Tables = []Table{rest}
	}
	s.Notes = []string{"Model-side: it holds within the same projects and tasks. User-side: it goes away when those are held fixed, or follows a setting of yours. " +
		"Ambiguous: the logs can't part the two. A cause's part is negative where it worked against the change."}
	return s
}

func findingBand(f *drift.Finding) Band {
	switch {
	case f.Direction == drift.Better:
		return Green
	case f.Decisive:
		return Red
	default:
		return Yellow
	}
}

func (b *builder) title(f *drift.Finding) string {
	def := &b.result(f.Metric).Metric
	verb := "rose"
	if f.After < f.Before {
		verb = "fell"
	}
	return fmt.Sprintf("%s %s from %s to %s", def.Name, verb, inUnit(def.Unit, f.Before), inUnit(def.Unit, f.After))
}

// judgement says what a finding means for the verdict, where that isn't plain.
func (b *builder) judgement(f *drift.Finding) string {
	switch {
	case b.result(f.Metric).Role != drift.Decides:
		return "This is more than chance, but it is no measure of quality and doesn't count toward the verdict."
	case f.Direction == drift.Better:
		return "This is a change for the better."
	case !f.Decisive:
		return "This doesn't count toward the verdict."
	}
	return ""
}

func (b *builder) facts(f *drift.Finding) []Fact {
	size := "On a typical day, " + estimate(f.Change) + "."
	if f.Adjusted != nil {
		size += " Within the same projects and tasks, " + estimate(*f.Adjusted) + "."
	}
	evidence := "Chance gives a change this large in " + Chance(f.P) + " of histories"
	if f.Supporting {
		evidence += ", at the date that another finding gave"
	}
	return []Fact{{"When", b.duration(f)}, {"Size", size}, {"Evidence", evidence + "."}}
}

// estimate writes a change and its 95% interval.
func estimate(e drift.Estimate) string {
	return fmt.Sprintf("%s (%s to %s)", SignedPercent(e.Factor-1), SignedPercent(e.Low-1), SignedPercent(e.High-1))
}

// causes returns the parts of a change, rounded so that they add up to 100%.
func causes(parts drift.Breakdown) []Cause {
	names := []string{"project and task mix", "model", "effort", "client version", "remainder"}
	shares := []float64{parts.Mix, parts.Model, parts.Effort, parts.Client, parts.Remainder}
	var sum, roundedSum float64
	largest := 0
	for i, share := range shares {
		sum += share
		roundedSum += math.Round(share * 100)
		if math.Abs(share) > math.Abs(shares[largest]) {
			largest = i
		}
	}
	all := make([]Cause, len(names))
	for i, share := range shares {
		shown := math.Round(share * 100)
		if i == largest {
			shown += math.Round(sum*100) - roundedSum
		}
		all[i] = Cause{names[i], Figure{Value: share, Known: true, Text: WholePercent(shown / 100)}}
	}
	return all
}
