package phrase

import (
	"slices"
	"strings"
)

// nextProse returns the next line of text that is prose, without its list
// marker, and the text after it. The line is empty when there is none.
func nextProse(text string) (line, rest string) {
	for text != "" {
		line, text, _ = strings.Cut(text, "\n")
		body := strings.TrimLeft(line, " \t")
		indent := line[:len(line)-len(body)]
		body = strings.TrimSuffix(body, "\r")
		item := trimMarker(body)
		switch {
		case item == "":
		case isFence(body):
			_, text, _ = strings.Cut(text, body[:3])
			_, text, _ = strings.Cut(text, "\n")
		case item == body && (len(indent) >= 4 || indent == "\t"): // indented code
		case !isOutput(item):
			return item, text
		}
	}
	return "", ""
}

func isFence(line string) bool {
	return strings.HasPrefix(line, "~~~") ||
		strings.HasPrefix(line, "```") && !strings.Contains(strings.TrimLeft(line, "`"), "```")
}

// trimMarker removes a bullet, or an item's number of up to two digits.
func trimMarker(line string) string {
	marker, item, found := strings.Cut(line, " ")
	if !found || len(marker) > len("99.") {
		return line
	}
	sign := strings.TrimLeft(marker, "0123456789")
	if marker == "-" || marker == "*" || sign != marker && (sign == "." || sign == ")") {
		return item
	}
	return line
}

// outputPrefixes start the lines of quotations, tables, code, errors, stack traces
// and copied terminals.
var outputPrefixes = []string{
	">", "|", "{", "}", "<", "+", "//", "---", "@@", "$ ", "% ", "❯", "⏺", "●", "⎿", "│", "├", "└", "┃",
	"Error:", "error:", "error[", "ERROR", "Warning:", "warning:", "WARN", "INFO", "DEBUG", "FAIL", "fatal:", "panic:",
	"Traceback ", "npm ERR", "npm error",
}

// isOutput reports whether a line is quoted, tabular, code or a program's output.
func isOutput(line string) bool {
	switch {
	case line[0] == '[':
		return !strings.HasPrefix(line, "[Image") && !strings.HasPrefix(line, "[Pasted")
	case '0' <= line[0] && line[0] <= '9': // a date or a time
		head := line[:min(len(line), len("2006-01-02"))]
		return strings.Count(head, "-") == 2 || strings.Count(head, ":") == 2 || strings.Count(head, "/") == 2
	}
	starts := func(prefix string) bool { return prefix[0] == line[0] && strings.HasPrefix(line, prefix) }
	return slices.ContainsFunc(outputPrefixes, starts) || strings.HasSuffix(line, "{") || strings.HasSuffix(line, ");")
}
