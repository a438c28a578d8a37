package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/narrative"
	"cc-canary/internal/canary/record"
)

// toldInFull is how many findings get a slot. The rest are rows in a table.
const toldInFull = 5

func (b *builder) findings() Section {
	s := Section{ID: FindingsSection, Title: "Findings"}
	if len(b.Findings) == 0 {
		s.Slot = narrative.Slot{Name: "finding-1", Text: "None: no metric changed by more than its own ups and downs from day to day explain."}
		if b.Sensitivity == nil {
			s.Slot.Text = "None: there was too little to test."
		}
		return s
	}
	rest := Table{
		Caption: "Further findings, and the part of each that is due to each cause",
		Columns: slices.Concat([]Column{{Name: "Finding"}, {Name: "When"}, {Name: "Class"}}, numeric("Mix", "Model", "Effort", "Client", "Rest")),
	}
	efforts := repliesBy(b.days, func(c *metric.Cell) string { return c.Effort })
	effortLogged := efforts[""] < b.total[record.Replies]
	for i := range b.Findings {
		f := &b.Findings[i]
		shown := Finding{
			Metric: f.Metric, Title: b.title(f), Date: f.Date, End: f.End, Band: b.findingBand(f), Class: string(f.Class),
			Slot:  narrative.Slot{Name: "finding-" + strconv.Itoa(i+1), Text: b.reading(i)},
			Facts: b.facts(i), Causes: causes(f.Breakdown),
		}
		if effort := &shown.Causes[effortCause]; !effortLogged && effort.Share.Value == 0 {
			effort.Share.Text = "not logged"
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
	s.Notes = []string{"Model-side: it holds within the same projects and tasks, so it lies with Claude Code, whether model or client. " +
		"User-side: it goes away when those are held fixed, or follows a setting of yours, such as your choice of model. " +
		"Ambiguous: the logs can't tell which. A range in brackets is a 95% interval, and a cause's part is negative where it worked against the change."}
	if slices.ContainsFunc(b.Findings, func(f drift.Finding) bool { return f.Date != b.Split.Date || f.End != b.Split.End }) {
		s.Notes = append(s.Notes, "A finding's figures are for its own days, so they can differ from those in the tables of metrics.")
	}
	return s
}

func (b *builder) findingBand(f *drift.Finding) Band {
	switch {
	case f.Direction == drift.Better && b.result(f.Metric).Role != drift.Decides:
		return NoBand // fewer tokens, say, are no sign of better work
	case f.Direction == drift.Better:
		return Green
	case f.Decisive:
		return Red
	default:
		return Yellow
	}
}

func (b *builder) title(f *drift.Finding) string {
	r := b.result(f.Metric)
	verb, unit := "rose", ""
	if f.After < f.Before {
		verb = "fell"
	}
	switch {
	case r.Thinking != nil && !r.Thinking.Basis.Measured() && f.Before > 0:
		// A signature's length means nothing to a reader; its change does.
		return fmt.Sprintf("%s %s by an estimated %s", r.Metric.Name, verb, WholePercent(math.Abs(f.After/f.Before-1)))
	case r.Thinking != nil:
		unit = " " + r.Thinking.Basis.String()
	case f.Metric == metric.ReadShare:
		unit = " of tool calls"
	case r.Metric.Unit == metric.PerThousand:
		unit = " per 1,000 calls"
	}
	return fmt.Sprintf("%s %s from %s to %s%s", r.Metric.Name, verb, inUnit(r.Metric.Unit, f.Before), inUnit(r.Metric.Unit, f.After), unit)
}

// sibling returns the index of the first finding on the same days as finding i,
// which may be i itself. One incident moves many metrics, and is told once.
func (b *builder) sibling(i int) int {
	return slices.IndexFunc(b.Findings, func(f drift.Finding) bool { return f.Date == b.Findings[i].Date && f.End == b.Findings[i].End })
}

// reading says what finding i measures, what it counts for, and why it came.
func (b *builder) reading(i int) string {
	f := &b.Findings[i]
	def := &b.result(f.Metric).Metric
	what, _, _ := strings.Cut(def.Meaning, ". ")
	what, _, _ = strings.Cut(strings.TrimSuffix(what, "."), ": ")

	weight := ""
	switch {
	case b.result(f.Metric).Role != drift.Decides:
		weight = "It is no measure of quality, and doesn't count toward the verdict."
	case f.Direction == drift.Better:
		weight = "It moved the right way."
	case !f.Decisive:
		weight = "It doesn't count toward the verdict."
	}
	cause := b.causeLine(f)
	if first := b.sibling(i); first < i && b.causeLine(&b.Findings[first]) == cause {
		cause = fmt.Sprintf("The date and the cause are those of finding %d.", first+1)
	}
	return sentences("This measures "+Lower(what)+".", weight, cause)
}

func (b *builder) facts(i int) []Fact {
	f := &b.Findings[i]
	var facts []Fact
	if first := b.sibling(i); first == i || b.causeLine(&b.Findings[first]) != b.causeLine(f) {
		facts = append(facts, Fact{"When", b.duration(f)})
	}
	size := Estimate(f.Change) + " on a typical day"
	if f.Adjusted != nil {
		size += ", and " + Estimate(*f.Adjusted) + " within the same projects and tasks"
	}
	evidence := "Chance gives a change this large in " + Chance(f.P) + " of histories"
	if f.Supporting {
		evidence += ", at a date that another finding gave"
	}
	return append(facts, Fact{"Size", size + "."}, Fact{"Evidence", evidence + "."})
}

// Estimate writes a change and its 95% interval.
func Estimate(e drift.Estimate) string {
	return fmt.Sprintf("%s (%s to %s)", SignedPercent(e.Factor-1), SignedPercent(e.Low-1), SignedPercent(e.High-1))
}

// effortCause is the place of the effort among the parts that causes returns.
const effortCause = 2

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
