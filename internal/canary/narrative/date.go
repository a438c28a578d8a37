package narrative

import (
	"fmt"
	"strconv"
	"strings"
)

// dateAt reads the date that rest starts with, if it does. Where the month
// comes first and in words, it is at the end of before.
func (v *vocabulary) dateAt(before, rest string) (mention, bool) {
	if m, ok := numericDate(rest); ok {
		return m, true
	}
	first := digits(rest)
	n, _ := strconv.Atoi(first)
	after := rest[len(first):]
	if len(first) > 2 || n < 1 || n > 31 {
		return mention{}, false
	}

	if tail, ok := strings.CutPrefix(after, "月"); ok { // 3月8日
		day := digits(tail)
		if d, err := strconv.Atoi(day); err == nil {
			return date(first+"月"+day, dayKey(n, d)), true
		}
		return date(first+"月", monthKey(n)), true
	}

	tail := after
	for _, filler := range []string{"st", "nd", "rd", "th", " ", "of ", "de "} {
		tail = strings.TrimPrefix(tail, filler)
	}
	if name := firstWord(tail); v.months[name] > 0 { // 8 March
		return date(rest[:len(rest)-len(tail)+len(name)], dayKey(v.months[name], n)), true
	}

	month := v.months[lastWord(strings.TrimSuffix(before, " "))]
	if month > 0 && v.numberAt(before, rest).text == first { // March 8
		return date(first, dayKey(month, n)), true
	}
	return mention{}, false
}

// numericDate reads a date such as 2026-03-08, or 8/3/2026 with the day first or second.
func numericDate(s string) (mention, bool) {
	var parts [3]int
	end := 0
	for i := range parts {
		if i > 0 {
			if end == len(s) || strings.IndexByte("-/.", s[end]) < 0 {
				return mention{}, false
			}
			end++
		}
		run := digits(s[end:])
		if run == "" || len(run) > 4 {
			return mention{}, false
		}
		parts[i], _ = strconv.Atoi(run)
		end += len(run)
	}
	const firstYear = 1970
	full := func(year, month, day int) string { return dayKey(month, day) + yearMark + strconv.Itoa(year) }
	switch {
	case parts[0] >= firstYear:
		return date(s[:end], full(parts[0], parts[1], parts[2])), true
	case parts[2] >= firstYear:
		return date(s[:end], full(parts[2], parts[1], parts[0]), full(parts[2], parts[0], parts[1])), true
	}
	return mention{}, false
}

// yearMark parts a day's key from its year, where the text gives one.
const yearMark = "/"

func monthKey(month int) string { return "@" + strconv.Itoa(month) }

func dayKey(month, day int) string { return fmt.Sprintf("%s-%d", monthKey(month), day) }

func date(written string, keys ...string) mention {
	return mention{text: written, keys: keys, label: true}
}
