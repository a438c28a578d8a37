package report

import (
	"math"
	"slices"
	"strconv"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/report/text"
)

// toldInFull is how many findings get a slot. The rest are rows in a table.
const toldInFull = 5

// ClassName returns the name of a class, such as "model-side".
func ClassName(c drift.Class) text.Message { return text.New("class." + text.Slug(c) + ".name") }

func (b *builder) findings() Section {
	s := Section{ID: FindingsSection, Title: FindingsSection.Title()}
	if len(b.Findings) == 0 {
		s.Slot = Slot{Name: "finding-1", Text: text.New("finding.none")}
		if b.Sensitivity == nil {
			s.Slot.Text = text.New("finding.untested")
		}
		return s
	}
	rest := Table{
		Caption: text.New("finding.further"),
		Columns: slices.Concat(
			columns(text.New("column.finding"), text.New("column.when"), text.New("column.class")),
			numeric(text.New("column.mix"), text.New("column.model"), text.New("column.effort"), text.New("column.client"), text.New("column.rest"))),
	}
	efforts := repliesBy(b.days, func(c *metric.Cell) string { return c.Effort })
	effortLogged := efforts[""] < b.total[record.Replies]
	for i := range b.Findings {
		f := &b.Findings[i]
		shown := Finding{
			Metric: f.Metric, Title: b.title(f), Date: f.Date, End: f.End, Band: b.findingBand(f), Class: f.Class,
			Slot:  Slot{Name: "finding-" + strconv.Itoa(i+1), Text: b.reading(i)},
			Facts: b.facts(i), Causes: causes(f.Breakdown),
		}
		if effort := &shown.Causes[effortCause]; !effortLogged && effort.Share.Value == 0 {
			effort.Share.Text = text.New("finding.not_logged")
		}
		if i < toldInFull {
			s.Findings = append(s.Findings, shown)
		} else {
			rest.Rows = append(rest.Rows, shown.row())
		}
	}
	s.table(rest)
	s.note(text.New("finding.key"))
	if slices.ContainsFunc(b.Findings, func(f drift.Finding) bool { return f.Date != b.Split.Date || f.End != b.Split.End }) {
		s.note(text.New("finding.own_days"))
	}
	return s
}

// row returns the finding as a row of the table of further findings.
func (f *Finding) row() []Cell {
	when := text.New("finding.from", "date", ShortDate(f.Date))
	if f.End != 0 {
		when = span(f.Date, f.End-1, ShortDate)
	}
	row := cells(f.Title, when, ClassName(f.Class))
	row[0].Band = f.Band
	for _, c := range f.Causes {
		row = append(row, Cell{Text: c.Share.Text})
	}
	return row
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

func (b *builder) title(f *drift.Finding) text.Message {
	r := b.result(f.Metric)
	name := MetricName(f.Metric)
	fell := f.After < f.Before
	if r.Thinking != nil && !r.Thinking.Basis.Measured() && f.Before > 0 {
		// A signature's length means nothing to a reader; its change does.
		size := text.WholePercent(math.Abs(f.After/f.Before - 1))
		if fell {
			return text.New("finding.fell_by", "metric", name, "size", size)
		}
		return text.New("finding.rose_by", "metric", name, "size", size)
	}
	before, after := inUnit(r.Metric.Unit, f.Before), inUnit(r.Metric.Unit, f.After)
	switch {
	case r.Thinking != nil:
		after = text.New("unit.value_in", "n", after, "unit", basisName(r.Thinking.Basis))
	case f.Metric == metric.ReadShare:
		after = text.New("unit.value_of_calls", "n", after)
	case r.Metric.Unit == metric.PerThousand:
		after = text.New("unit.value_per_thousand", "n", after)
	}
	if fell {
		return text.New("finding.fell", "metric", name, "before", before, "after", after)
	}
	return text.New("finding.rose", "metric", name, "before", before, "after", after)
}

// sibling returns the index of the first finding on the same days and with the
// same cause as finding i, which may be i itself. One incident moves many
// metrics, and is told once.
func (b *builder) sibling(i int) int {
	f := &b.Findings[i]
	first := slices.IndexFunc(b.Findings, func(other drift.Finding) bool { return other.Date == f.Date && other.End == f.End })
	if !b.causeLine(&b.Findings[first]).Equal(b.causeLine(f)) {
		return i
	}
	return first
}

// reading says what finding i measures, what it counts for, and why it came.
func (b *builder) reading(i int) text.Message {
	f := &b.Findings[i]
	var weight text.Message
	switch {
	case b.result(f.Metric).Role != drift.Decides:
		weight = text.New("finding.no_quality")
	case f.Direction == drift.Better:
		weight = text.New("finding.right_way")
	case !f.Decisive:
		weight = text.New("finding.not_counted")
	}
	cause := b.causeLine(f)
	if first := b.sibling(i); first < i {
		cause = text.New("finding.same_cause", "number", first+1)
	}
	measures := text.New("finding.measures", "what", text.New("metric."+string(f.Metric)+".measures"))
	return text.Sentences(measures, weight, cause)
}

func (b *builder) facts(i int) []Fact {
	f := &b.Findings[i]
	var facts []Fact
	if b.sibling(i) == i {
		facts = append(facts, b.when(f))
	}
	size := text.New("finding.size", "change", Estimate(f.Change))
	if f.Adjusted != nil {
		size = text.New("finding.size_adjusted", "change", Estimate(f.Change), "adjusted", Estimate(*f.Adjusted))
	}
	evidence := text.New("finding.evidence", "chance", Chance(f.P))
	if f.Supporting {
		evidence = text.New("finding.evidence_supporting", "chance", Chance(f.P))
	}
	return append(facts, Fact{text.New("finding.size_label"), size}, Fact{text.New("finding.evidence_label"), evidence})
}

// effortCause is the place of the effort among the parts that causes returns.
const effortCause = 2

// causes returns the parts of a change, rounded so that they add up to 100%.
func causes(parts drift.Breakdown) []Cause {
	names := []text.Message{
		text.New("part.mix"), text.New("part.model"), text.New("part.effort"), text.New("part.client"), text.New("part.remainder"),
	}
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
		all[i] = Cause{names[i], Figure{Value: share, Known: true, Text: text.WholePercent(shown / 100)}}
	}
	return all
}
