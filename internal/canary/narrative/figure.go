package narrative

import (
	"slices"
	"strings"
)

// A mention is a figure as some folded text writes it. Figures are compared as
// they are written and never by value, since a note has no reason to round or
// work out anything. Only the marks between digits may differ, as languages do.
type mention struct {
	text string
	keys []string // the ways to read it, the likeliest first
	// label is true of a date, version or model: it names something, where an
	// amount measures it.
	label bool
}

// mentionAt reads the figure that rest starts with, if it starts with one.
func (v *vocabulary) mentionAt(before, rest string) (mention, bool) {
	if digits(rest) == "" {
		word := v.numberWord(rest)
		if rest[0] == '%' { // after a number that no list has, as in "one percent"
			word = "%"
		}
		return mention{text: word, keys: []string{word}}, word != ""
	}
	if m, ok := v.dateAt(before, rest); ok {
		return m, true
	}
	if m, ok := modelAt(before, rest); ok {
		return m, true
	}
	return v.numberAt(before, rest), true
}

// modelAt reads the version in a model's id: "opus-4-6-20260101" is "opus 4.6".
func modelAt(before, rest string) (mention, bool) {
	head, hyphenated := strings.CutSuffix(before, "-")
	family := lastWord(head)
	id := strings.TrimRight(rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789-"))], "-")
	if !hyphenated || family == "" || id != rest && digitsAndMarks(rest[len(id)-1:]) != id[len(id)-1:] || strings.HasPrefix(rest[len(id):], "%") {
		return mention{}, false
	}
	const longest = 2 // more digits than that are a release date
	parts := slices.DeleteFunc(strings.Split(id, "-"), func(part string) bool { return len(part) > longest })
	return mention{text: id, keys: []string{family + " " + strings.Join(parts, ".")}, label: true}, true
}

// digitsAndMarks returns the number that s starts with.
func digitsAndMarks(s string) string {
	end := len(digits(s))
	for end+1 < len(s) && strings.IndexByte(".,", s[end]) >= 0 && digits(s[end+1:]) != "" {
		end += 1 + len(digits(s[end+1:]))
	}
	return s[:end]
}

// numberAt reads an amount with its scale and unit, or a version.
func (v *vocabulary) numberAt(before, rest string) mention {
	written := digitsAndMarks(rest)
	number := strings.ReplaceAll(written, ",", ".")
	groups := strings.Split(number, ".")
	grouped := len(groups) > 1 && groups[0] != "0" && !slices.ContainsFunc(groups[1:], func(g string) bool { return len(g) != 3 })
	if len(groups) > 2 && !grouped {
		return mention{text: written, keys: []string{"v" + number}, label: true}
	}

	end := len(written)
	suffix := ""
	// take moves past a scale or a unit, and the space before it.
	take := func(part string) {
		suffix += part
		end += strings.Index(rest[end:], part) + len(part)
	}
	next := strings.TrimPrefix(rest[end:], " ")
	switch word := firstWord(next); {
	case word == "k", word == "m", word == "b", word == "x":
		take(word)
	case strings.HasPrefix(next, "×"):
		take("×")
	default:
		take(v.numberWord(next))
	}
	next = strings.TrimPrefix(rest[end:], " ")
	switch {
	case strings.HasPrefix(next, "%"):
		take("%")
	case strings.HasSuffix(before, "$"):
		suffix += "$"
	case strings.HasPrefix(next, "$") && digits(next[1:]) == "":
		take("$")
	}

	m := mention{text: rest[:end], keys: []string{number + suffix}}
	if grouped {
		m.keys = append(m.keys, strings.Join(groups, "")+suffix)
	}
	if len(groups) == 2 && !grouped && strings.Trim(groups[1], "0") == "" {
		m.keys = append(m.keys, groups[0]+suffix)
	}
	return m
}
