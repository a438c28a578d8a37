package report

import (
	"cmp"
	"fmt"
	"slices"

	"cc-canary/internal/drift"
)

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
		s.Slot.Text = logged(busiest[0].Model) + " wrote every reply, so there is nothing to compare it with."
		return s
	}
	use := Table{Columns: append([]Column{{Name: "Model"}, {Name: "First"}, {Name: "Last"}}, numeric("Days", "Replies")...)}
	if len(busiest) > maxListed {
		use.Caption = fmt.Sprintf("The %d most used of %s", maxListed, Counted(len(busiest), "model"))
		busiest = busiest[:maxListed]
	}
	for _, m := range b.Models {
		if slices.Contains(busiest, m) {
			use.Rows = append(use.Rows, cells(logged(m.Model), m.First.String(), m.Last.String(), Count(m.Days), Count(m.Replies)))
		}
	}
	s.Tables = []Table{use}

	var lines []string
	for i := range b.Comparisons {
		c, table, line := b.comparison(&b.Comparisons[i])
		b.charts.Comparisons = append(b.charts.Comparisons, c)
		lines = append(lines, line)
		if len(table.Rows) > 0 {
			s.Tables = append(s.Tables, table)
		}
	}
	if s.Slot.Text = sentences(lines...); s.Slot.Text == "" {
		s.Slot.Text = "The models are not comparable: no two of them did enough work."
	}
	if len(s.Tables) > 1 {
		s.Notes = []string{"Adjusted is the difference within the same projects and kinds of task, with its 95% interval. " +
			"You chose when to use each model, so this is no controlled trial, and it has no part in the verdict."}
	}
	return s
}

// comparison returns two models' differences to draw, as a table, and in a sentence.
func (b *builder) comparison(c *drift.Comparison) (Comparison, Table, string) {
	base, other := logged(c.A), logged(c.B)
	shown := Comparison{Base: base, Other: other, Comparable: c.Comparable && len(c.Differences) > 0}
	if !shown.Comparable {
		shown.Text = "Not comparable: they share too little work."
		return shown, Table{}, fmt.Sprintf("%s and %s are not comparable, as they share too little work.", other, base)
	}
	shown.Text = fmt.Sprintf("On the %s and %s of task that both worked on, over %d and %d active days.",
		Counted(c.SharedProjects, "project"), Counted(c.SharedTasks, "kind"), c.DaysB, c.DaysA)
	t := Table{
		Caption: fmt.Sprintf("%s (new) against %s (old). %s", other, base, shown.Text),
		Columns: slices.Concat([]Column{{Name: "Metric"}}, numeric("Old", "New", "Adjusted"), []Column{{Name: "Difference"}}),
	}
	moved := map[string][]string{}
	for _, d := range c.Differences {
		r := b.result(d.Metric)
		relative := func(factor float64) Figure { return figure(factor-1, true, SignedPercent) }
		diff := Difference{
			Metric: d.Metric, Name: r.Metric.Name, Band: Green, Status: "within chance",
			Change: relative(d.Adjusted.Factor), Low: relative(d.Adjusted.Low), High: relative(d.Adjusted.High),
		}
		// Red is kept for the evidence behind a verdict.
		if d.Direction == drift.Worse {
			diff.Band = Yellow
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
		moved[diff.Status] = append(moved[diff.Status], lower(diff.Name))
		shown.Differences = append(shown.Differences, diff)
		row := cells(diff.Name, inUnit(r.Metric.Unit, d.A), inUnit(r.Metric.Unit, d.B), estimate(d.Adjusted))
		t.Rows = append(t.Rows, append(row, Cell{Text: diff.Status, Band: diff.Band}))
	}
	line := ""
	for _, status := range []string{"worse", "better", "higher", "lower"} {
		if names := moved[status]; len(names) > 0 {
			line += "; " + status + " on " + Series(names)
		}
	}
	if line == "" {
		return shown, t, fmt.Sprintf("On shared work, %s differs from %s by no more than chance.", other, base)
	}
	return shown, t, fmt.Sprintf("On shared work, against %s, %s is %s.", base, other, line[len("; "):])
}
