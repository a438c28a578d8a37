package narrative

import (
	"slices"
	"strconv"
	"strings"
)

// dateAt reads the date that rest starts with, if it does. Where the month
// comes first and in words, it is at the end of before.
func dateAt(before, rest string) (mention, bool) {
	if m, ok := numericDate(rest); ok {
		return m, true
	}
	first := digits(rest)
	n, _ := strconv.Atoi(first)
	after := rest[len(first):]
	if len(first) > 2 || n < 1 || n > 31 {
		return mention{}, false
	}

	for _, marks := range [][2]string{{"月", "日"}, {"월", "일"}} {
		tail, ok := strings.CutPrefix(strings.TrimPrefix(after, " "), marks[0])
		tail = strings.TrimPrefix(tail, " ")
		day, err := strconv.Atoi(digits(tail))
		tail, marked := strings.CutPrefix(strings.TrimPrefix(tail[len(digits(tail)):], " "), marks[1])
		if ok && err == nil && marked {
			return mention{text: rest[:len(rest)-len(tail)], keys: []string{dateKey(n, day)}}, true
		}
	}

	tail := after
	for _, filler := range []string{"st", "nd", "rd", "th", "er", "º", ".", " ", "of ", "de "} {
		tail = strings.TrimPrefix(tail, filler)
	}
	if month := monthNamed(wordAt(tail)); month > 0 {
		m := mention{text: rest[:len(rest)-len(tail)+len(wordAt(tail))], keys: []string{dateKey(month, n)}}
		if strings.HasPrefix(after, ".") { // German, or the end of a sentence
			m.amounts = []amount{{value: float64(n)}}
		}
		return m, true
	}

	head := strings.TrimSuffix(before, " ")
	month := monthNamed(head[len(strings.TrimRightFunc(head, isLatin)):])
	if number := numberAt(before, rest); month > 0 && number.text == first && number.unit == "" {
		return mention{text: first, keys: []string{dateKey(month, n)}}, true
	}
	return mention{}, false
}

// numericDate reads a date such as 2026-03-08, 8/3/2026 or 08.03.2026.
func numericDate(s string) (mention, bool) {
	var parts [3]int
	var mark byte
	end := 0
	for i := range parts {
		run := digits(s[end:])
		if run == "" || len(run) > 4 {
			return mention{}, false
		}
		parts[i], _ = strconv.Atoi(run)
		if end += len(run); i == 2 {
			break
		}
		if end == len(s) || strings.IndexByte("-/.", s[end]) < 0 || i == 1 && s[end] != mark {
			return mention{}, false
		}
		mark = s[end]
		end++
	}
	switch {
	case parts[0] >= 1970:
		return mention{text: s[:end], year: parts[0], keys: []string{dateKey(parts[1], parts[2])}}, true
	case parts[2] >= 1970:
		return mention{text: s[:end], year: parts[2], keys: []string{dateKey(parts[1], parts[0]), dateKey(parts[0], parts[1])}}, true
	}
	return mention{}, false
}

// monthNamed returns the month that a word names in English, Spanish, German,
// French or Portuguese, or 0. Case counts, so that "may" is no month.
func monthNamed(word string) int {
	return 1 + slices.IndexFunc([]string{
		" January Jan enero Januar janvier janeiro ",
		" February Feb febrero Februar février fevereiro ",
		" March Mar marzo März mars março ",
		" April Apr abril avril ",
		" May mayo Mai mai maio ",
		" June Jun junio Juni juin junho ",
		" July Jul julio Juli juillet julho ",
		" August Aug agosto août ",
		" September Sep Sept septiembre septembre setembro ",
		" October Oct octubre Oktober octobre outubro ",
		" November Nov noviembre novembre novembro ",
		" December Dec diciembre Dezember décembre dezembro ",
	}, func(names string) bool { return strings.Contains(names, " "+word+" ") })
}
