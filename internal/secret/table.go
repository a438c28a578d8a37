package secret

import "strings"

// tableCells finds the values below a heading that ends in one of the names, in a
// table of Markdown or with tabs, commas or semicolons.
func tableCells(text string, names map[int]*rule) (spans []span) {
	const longestHeading = 32
	var columns map[int]*rule
	var separator string
	var width, end int // of the head, in cells; of the line
	for line := range strings.Lines(text) {
		start := end
		end += len(line)
		isRow := len(columns) > 0 && strings.Count(line, separator) == width
		if !isRow {
			at := strings.IndexAny(line, "|\t,;")
			columns = map[int]*rule{}
			if at < 0 || len(line) > longestLine {
				continue
			}
			separator = line[at : at+1]
			width = strings.Count(line, separator)
		}
		for i, cell := range strings.Split(line, separator) {
			heading, _, _ := strings.Cut(cell, " (")
			heading = strings.TrimRight(heading, " \t\r\n*`\"+")
			switch {
			case isRow && columns[i] != nil && !strings.Contains(strings.TrimSpace(cell), " "):
				v := valueAt(text[:start+len(cell)], start)
				if columns[i].accept(v) {
					spans = append(spans, v.span(columns[i].kind))
				}
			case !isRow && names[start+len(heading)] != nil && len(strings.TrimSpace(heading)) <= longestHeading && !strings.ContainsAny(heading, "(:="):
				columns[i] = names[start+len(heading)]
			}
			start += len(cell) + len(separator)
		}
	}
	return spans
}

// kubernetesSecrets finds the values under data or stringData in a manifest of
// the kind Secret, whatever their names.
func kubernetesSecrets(text string) (spans []span) {
	inSecret := false
	dataColumn := -1 // of the heading "data:", while below it
	end := 0
	for line := range strings.Lines(text) {
		start := end
		end += len(line)
		column := skip(line, 0, func(c byte) bool { return isBlank(c) || c == '+' || c == '-' })
		name, _, assigned := strings.Cut(line[column:], ":")
		_, rest, begins := strings.Cut(line, "kind: Secret")
		switch {
		case begins || name == "kind" || strings.Contains(line[:column], "---"):
			inSecret = begins && skip(rest, 0, isLetter) == 0
			dataColumn = -1
		case inSecret && (name == "data" || name == "stringData"):
			dataColumn = column
		case !assigned || strings.HasPrefix(name, "#"): // a blank line or a comment ends nothing
		case column <= dataColumn:
			dataColumn = -1
		case dataColumn >= 0:
			v := valueAt(text, start+column+len(name)+1)
			if v.isKey() || v.isUnlikelyWord() {
				spans = append(spans, v.span("Kubernetes secret"))
			}
		}
	}
	return spans
}
