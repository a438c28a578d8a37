package narrative

import (
	"slices"
	"strings"
)

// A long report has most small numbers somewhere, so finding each one proves
// little. But the two ends of a change, "from 6.6 to 2.0", must also stand
// together in one of its passages: a paragraph, or a row or column of a table.

// A change is two figures that some text gives as a before and an after.
type change struct{ from, to mention }

// changesIn returns the changes in text whose figures are easily had by chance:
// percentages and decimals.
func changesIn(text string) []change {
	var changes []change
	all := mentions(text)
	for i := 1; i < len(all); i++ {
		from, to := all[i-1], all[i]
		common := to.unit == "%" || strings.ContainsAny(from.text+to.text, ".,")
		if common && len(from.keys)+len(to.keys) == 0 && tellsChange(text[:from.at], text[from.at+len(from.text):to.at]) {
			changes = append(changes, change{from, to})
		}
	}
	return changes
}

// tellsChange reports whether the text before two figures and between them
// makes a change of them. "Fell by 70% to 2.0" is none.
func tellsChange(before, between string) bool {
	between = strings.Trim(between, " %$")
	if slices.Contains([]string{"→", "->", "から", "에서", "到", "至", "降至", "降到", "升至", "升到"}, between) {
		return true
	}
	before = strings.TrimRight(before, " $")
	lead := strings.ToLower(before[len(strings.TrimRightFunc(before, isLatin)):])
	return slices.Contains([]string{
		"from to", "from down to", "from up to", "de a", "del al", "de à", "de para", "von auf", "da a", "dal al",
	}, lead+" "+between)
}

// strayChanges returns the changes in text that no passage has both ends of.
func strayChanges(text string, passages []quantities) []string {
	var stray []string
	for _, c := range changesIn(text) {
		if !slices.ContainsFunc(passages, func(p quantities) bool { return p.has(c.from) && p.has(c.to) }) {
			stray = append(stray, "from "+c.from.written()+" to "+c.to.written())
		}
	}
	return stray
}

// markdownPassages returns the lines of a report, and its tables' columns.
func markdownPassages(text string) []string {
	var passages []string
	var columns [][]string
	for line := range strings.Lines(text + "\n\n") {
		passages = append(passages, line)
		if !strings.HasPrefix(line, "|") {
			for _, column := range columns {
				passages = append(passages, strings.Join(column, CellSeparator))
			}
			columns = nil
			continue
		}
		for i, cell := range strings.Split(line, "|") {
			if i == len(columns) {
				columns = append(columns, nil)
			}
			columns[i] = append(columns[i], cell)
		}
	}
	return passages
}
