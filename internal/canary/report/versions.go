package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cc-canary/internal/canary/drift"
)

// WithinChance is the status of a [Difference] that chance explains.
const WithinChance = "within chance"

// maxListed bounds a list of things that the logs name, such as models.
const maxListed = 12

func (b *builder) versions() Section {
	s := section(VersionsSection, "Model versions", "")
	if len(b.Models) == 0 {
		s.Slot.Text = "No model replied in this window."
		return s
	}
	busiest := slices.Clone(b.Models)
	slices.SortStableFunc(busiest, func(x, y drift.ModelUse) int { return cmp.Compare(y.Replies, x.Replies) })
	if len(busiest) == 1 {
		s.Slot.Text = Logged(busiest[0].Model) + " wrote every reply, so there is nothing to compare it with."
		return s
	}
	use := Table{Columns: append([]Column{{Name: "Model"}, {Name: "First"}, {Name: "Last"}}, numeric("Days", "Replies")...)}
	if len(busiest) > maxListed {
		use.Caption = fmt.Sprintf("The %d most used of %s", maxListed, Counted(len(busiest), "model"))
		busiest = busiest[:maxListed]
	}
	for _, m := range b.Models {
		if slices.Contains(busiest, m) {
			use.Rows = append(use.Rows, cells(Logged(m.Model), m.First.String(), m.Last.String(), Count(m.Days), Count(m.Replies)))
		}
	}
	s.Tables = []Table{use}

	var lines, apart []string
	for i := range b.Comparisons {
		c, table := b.comparison(&b.Comparisons[i])
		b.charts.Comparisons = append(b.charts.Comparisons, c)
		if c.Comparable {
			lines = append(lines, comparisonLine(&c))
		} else {
			apart = append(apart, c.Other+" with "+c.Base)
		}
		if len(table.Rows) > 0 {
			s.Tables = append(s.Tables, table)
		}
	}
	if len(apart) > 0 {
		s.Notes = []string{"Not comparable, as they share too little work: " + strings.Join(apart, "; ") + "."}
	}
	if s.Slot.Text = sentences(lines...); s.Slot.Text == "" {
		s.Slot.Text = "The models are not comparable: no two did enough of the same projects and kinds of task."
	}
	if len(s.Tables) > 1 {
		s.Notes = append(s.Notes, "The adjusted difference is on a typical day, within the same projects and kinds of task, with its 95% interval. "+
			"It can differ from the plain figures, in which a busy day counts for more. "+
			"With so many metrics, an interval can miss 0% and still be within chance. Metrics too rare to estimate are left out. "+
			"You chose when to use each model, so this is no controlled trial, and it has no part in the verdict.")
	}
	return s
}

// comparison returns two models' differences, to draw and as a table.
func (b *builder) comparison(c *drift.Comparison) (Comparison, Table) {
	shown := Comparison{Base: Logged(c.A), Other: Logged(c.B), Comparable: c.Comparable && len(c.Differences) > 0}
	if !shown.Comparable {
		shown.Text = "Not comparable: they share too little work."
		return shown, Table{}
	}
	shown.Text = fmt.Sprintf("Shared work: %s and %s of task, over %d and %d active days.",
		Counted(c.SharedProjects, "project"), Counted(c.SharedTasks, "kind"), c.DaysB, c.DaysA)
	short := func(model string) string { return strings.TrimPrefix(model, "claude-") }
	t := Table{
		Caption: fmt.Sprintf("%s against %s. %s", shown.Other, shown.Base, shown.Text),
		Columns: slices.Concat([]Column{{Name: "Metric"}}, numeric(short(shown.Base), short(shown.Other), "Adjusted"), []Column{{Name: "Difference"}}),
	}
	for _, d := range c.Differences {
		r := b.result(d.Metric)
		// An interval that spans a factor of ten says nothing.
		telling := (r.Metric.Headline || r.Role == drift.Decides) && d.Adjusted.High < 10*d.Adjusted.Low
		if d.Direction == "" && !telling {
			continue
		}
		diff := difference(r, d)
		shown.Differences = append(shown.Differences, diff)
		row := cells(diff.Name, inUnit(r.Metric.Unit, d.A), inUnit(r.Metric.Unit, d.B), Estimate(d.Adjusted))
		if r.Thinking != nil {
			row[0].Text += ", measured" // never the headline's estimate, which can't cross models
		}
		t.Rows = append(t.Rows, append(row, Cell{Text: diff.Status, Band: diff.Band}))
	}
	return shown, t
}

func difference(r *drift.MetricResult, d drift.Difference) Difference {
	relative := func(factor float64) Figure { return figure(factor-1, true, SignedPercent) }
	diff := Difference{
		Metric: d.Metric, Name: r.Metric.Name, Band: Green, Status: WithinChance,
		Change: relative(d.Adjusted.Factor), Low: relative(d.Adjusted.Low), High: relative(d.Adjusted.High),
	}
	if d.Direction == drift.Worse {
		diff.Band = Yellow // red is kept for the evidence behind a verdict
	}
	switch {
	case d.Direction == "":
	case r.Role == drift.Decides:
		diff.Status = string(d.Direction)
	case d.Adjusted.Factor > 1:
		diff.Status = "higher"
	default:
		diff.Status = "lower"
	}
	return diff
}

func comparisonLine(c *Comparison) string {
	var parts []string
	for _, status := range []string{"worse", "better", "higher", "lower"} {
		var names []string
		for _, d := range c.Differences {
			if d.Status == status {
				names = append(names, Lower(d.Name)+" ("+d.Change.Text+")")
			}
		}
		if len(names) > 0 {
			parts = append(parts, status+" on "+Series(names))
		}
	}
	if len(parts) == 0 {
		return fmt.Sprintf("On like work, %s differs from %s by no more than chance.", c.Other, c.Base)
	}
	return fmt.Sprintf("Against %s on like work, %s is %s.", c.Base, c.Other, strings.Join(parts, "; "))
}
