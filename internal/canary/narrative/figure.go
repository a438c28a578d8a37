package narrative

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// A figureSet holds figures as a stamp lists them: "6.6", "70%", "12.3$",
// "@03-08" for a date and "v2.1.63" for a version.
type figureSet map[string]bool

// figuresIn returns the figures in the report's own text.
func figuresIn(text string) figureSet {
	set := figureSet{}
	for _, m := range mentions(text) {
		switch {
		case len(m.keys) > 0:
			set[m.keys[0]] = true
		case len(m.amounts) > 0:
			set[strconv.FormatFloat(m.amounts[0].value, 'g', 12, 64)+m.unit] = true
		}
		if m.year > 0 {
			set[strconv.Itoa(m.year)] = true
		}
	}
	// People write claude-opus-4-6 as Opus 4.6.
	for word := range strings.FieldsSeq(text) {
		parts := strings.Split(word, "-")
		for i := 2; i < len(parts); i++ {
			if major, minor := parts[i-1], digits(parts[i]); len(major) == 1 && digits(major) == major && len(minor) == 1 {
				set[major+"."+minor] = true
			}
		}
	}
	return set
}

// quantities holds the values of some figures, by unit.
type quantities map[string][]float64

func quantitiesOf(set figureSet) quantities {
	q := quantities{}
	for key := range set {
		number := strings.TrimRight(key, "%$")
		unit := key[len(number):]
		if strings.HasPrefix(key, "@") {
			// The day alone, for a date in a language whose months are not known.
			_, number, _ = strings.Cut(key, "-")
		}
		value, err := strconv.ParseFloat(number, 64)
		if err != nil {
			continue
		}
		q[unit] = append(q[unit], value)
		if unit != "" { // "from 4.9 to 10%" gives the unit once
			q[""] = append(q[""], value)
		}
	}
	return q
}

// has reports whether some reading of m is one of the values, or its rounding.
func (q quantities) has(m mention) bool {
	for _, a := range m.amounts {
		for _, value := range q[m.unit] {
			if math.Abs(value-a.value) <= a.slack+1e-9*value {
				return true
			}
		}
	}
	return false
}

// A figureChecker finds the figures in narrative that a report doesn't have.
type figureChecker struct {
	keys   figureSet
	values quantities
}

// smallCount is the largest whole number that needs no source, as in "2 findings".
const smallCount = 12

func newFigureChecker(set figureSet) *figureChecker {
	c := &figureChecker{keys: set, values: quantitiesOf(set)}
	for n := range smallCount + 1 {
		c.values[""] = append(c.values[""], float64(n))
	}
	return c
}

// missing returns the figures in text that are not the report's, as written.
func (c *figureChecker) missing(text string) []string {
	var missing []string
	all := mentions(text)
	for i, m := range all {
		if c.has(m) || c.hasSpaced(text, all, i-1) || c.hasSpaced(text, all, i) {
			continue
		}
		if !slices.Contains(missing, m.written()) {
			missing = append(missing, m.written())
		}
	}
	return missing
}

// hasSpaced reports whether mentions i and i+1 are one of the report's figures
// with a space between its thousands, as in "17 211".
func (c *figureChecker) hasSpaced(text string, all []mention, i int) bool {
	if i < 0 || i+1 >= len(all) || len(digits(all[i+1].text)) != 3 || !strings.Contains(text, all[i].text+" "+all[i+1].text) {
		return false
	}
	return c.has(numberAt("", all[i].text+all[i+1].text))
}

func (c *figureChecker) has(m mention) bool {
	if m.year > 0 && !c.keys[strconv.Itoa(m.year)] {
		return false
	}
	return slices.ContainsFunc(m.keys, func(key string) bool { return c.keys[key] }) || c.values.has(m)
}
