package calibrate

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// WriteTable measures rows and writes a Markdown table, a line at a time. A figure
// that misses its target is in bold, and is counted in what is returned.
func WriteTable(out io.Writer, rows []Row, trials int, seed uint64) (missed int, err error) {
	var columns []Outcome
	head := []string{"What happens", "Histories", "Trials"}
	for o := range numOutcomes {
		if slices.ContainsFunc(rows, func(r Row) bool { return slices.Contains(r.Show, o) }) {
			columns = append(columns, o)
			head = append(head, o.String())
		}
	}
	fmt.Fprintf(out, "| %s |\n|---|---|--:|%s\n", strings.Join(head, " | "), strings.Repeat("--:|", len(columns)))
	for _, row := range rows {
		m, err := row.Measure(trials, seed)
		if err != nil {
			return missed, fmt.Errorf("%s, %s: %w", row.Scenario, row.Source, err)
		}
		cells := []string{row.Scenario, row.Source, fmt.Sprint(m.Trials)}
		for _, o := range columns {
			var cell string
			if share, of := m.Rate(o); of > 0 && slices.Contains(row.Show, o) {
				cell = fmt.Sprintf("%.1f%%", 100*share)
			}
			if slices.ContainsFunc(row.Targets, func(t Target) bool { return t.Outcome == o && !m.Meets(t) }) {
				cell = "**" + cell + "**"
				missed++
			}
			cells = append(cells, cell)
		}
		fmt.Fprintf(out, "| %s |\n", strings.Join(cells, " | "))
	}
	return missed, nil
}
