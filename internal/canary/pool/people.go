package pool

import (
	"math"
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/report"
	jsonreport "cc-canary/internal/canary/report/json"
)

func people(n int) string {
	if n == 1 {
		return "1 person"
	}
	return report.Count(n) + " people"
}

// ownVerdicts lists each person, or counts them where they are too many.
func (b *builder) ownVerdicts() report.Section {
	s := report.Section{ID: "verdicts", Title: "Each person alone"}
	totals := report.Table{Columns: []report.Column{{Name: "Verdict"}, {Name: "People", Numeric: true}, {Name: "Share", Numeric: true}}}
	var parts []string
	for _, v := range verdicts() {
		n := 0
		for _, p := range b.in.People {
			if p.verdict == v {
				n++
			}
		}
		if n == 0 {
			continue
		}
		parts = append(parts, string(v)+" for "+people(n))
		totals.Rows = append(totals.Rows, []report.Cell{
			verdictCell(v), {Text: report.Count(n)}, {Text: report.Percent(float64(n) / float64(len(b.in.People)))},
		})
	}
	s.Slot.Text = "Against their own past, the verdict is " + report.Series(parts) + "."
	switch n := b.alarmed(); {
	case beyondChance(n, len(b.in.People)):
		s.Notes = []string{"Up to 1 person in 20 gets a regression by chance alone, and this group has more than that explains."}
	case n > 0:
		s.Notes = []string{"Up to 1 person in 20 gets a regression by chance alone, so a group often has some. They are no evidence of a shared one."}
	}
	if s.Tables = []report.Table{totals}; len(b.in.People) <= maxListed {
		s.Tables[0] = b.roll()
	}
	return s
}

// alarmed counts the people whose own verdict is a regression.
func (b *builder) alarmed() int {
	n := 0
	for _, p := range b.in.People {
		if p.verdict.Alarm() {
			n++
		}
	}
	return n
}

// beyondChance reports whether false alarms, at 1 person in 20, give so many
// regressions in fewer than 1 group in 100.
func beyondChance(alarmed, people int) bool {
	const rate, level = 0.05, 0.01
	// The terms of the binomial are kept in logs, as the first underflows in a large group.
	fewer, term := 0.0, float64(people)*math.Log(1-rate)
	for k := range alarmed {
		fewer += math.Exp(term)
		term += math.Log(float64(people-k) / float64(k+1) * rate / (1 - rate))
	}
	return 1-fewer < level
}

func (b *builder) everyone() report.Section {
	return report.Section{ID: "everyone", Title: "Everyone's verdict", Tables: []report.Table{b.roll()}}
}

// roll returns a row for each person.
func (b *builder) roll() report.Table {
	t := report.Table{Columns: []report.Column{{Name: "Person"}, {Name: "Verdict"}, {Name: "Days", Numeric: true}, {Name: "Until"}, {Name: "Regression"}}}
	for i, p := range b.in.People {
		until := ""
		if len(p.days) > 0 {
			until = p.last().String()
		}
		t.Rows = append(t.Rows, []report.Cell{
			{Text: report.Letters(i)}, verdictCell(p.verdict), {Text: report.Count(len(p.days))}, {Text: until}, {Text: p.mainFinding()},
		})
	}
	if !slices.ContainsFunc(b.in.People, func(p *Person) bool { return p.mainFinding() != "" }) {
		t.Columns = t.Columns[:len(t.Columns)-1]
		for i, row := range t.Rows {
			t.Rows[i] = row[:len(t.Columns)]
		}
	}
	return t
}

func verdictCell(v drift.Verdict) report.Cell {
	return report.Cell{Text: string(v), Band: report.VerdictBand(v)}
}

// mainFinding words the finding behind the person's verdict, if there is one.
func (p *Person) mainFinding() string {
	i := slices.IndexFunc(p.findings, func(f jsonreport.Finding) bool { return f.Decisive })
	if i < 0 {
		return ""
	}
	f := &p.findings[i]
	text := metricName(f.Metric)
	if change := f.Change.Factor; change > 0 && change < 1e4 {
		text += " " + report.SignedPercent(change-1)
	}
	text += " from " + report.ShortDate(f.Date)
	if f.End != nil {
		text += " until " + report.ShortDate(*f.End)
	}
	if slices.Contains([]drift.Class{drift.ModelSide, drift.UserSide, drift.Ambiguous}, f.Class) {
		text += ", " + string(f.Class)
	}
	return text
}
