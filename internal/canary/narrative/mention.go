package narrative

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A mention is a figure as some text writes it. Languages differ on commas,
// points and the order of a date, so it can have several readings, of which the
// first is the report's own way of writing.
type mention struct {
	text    string
	at      int      // where it starts
	keys    []string // dates as "@03-08", and versions as "v2.1.63"
	year    int      // of a date that gives one
	amounts []amount
	unit    string // "%", "$" or none
}

// written returns the figure with its unit.
func (m mention) written() string {
	if m.unit == "$" {
		return "$" + m.text
	}
	return m.text + m.unit
}

// An amount is a value, and how far off what it was rounded from can be.
type amount struct{ value, slack float64 }

// mentions returns the figures in text, whose digits must be ASCII.
func mentions(text string) []mention {
	var all []mention
	for at := 0; ; {
		i := strings.IndexAny(text[at:], "0123456789")
		if i < 0 {
			return all
		}
		before, rest := text[:at+i], text[at+i:]
		m, ok := dateAt(before, rest)
		if !ok {
			m = numberAt(before, rest)
		}
		m.at = at + i
		all = append(all, m)
		at += i + len(m.text)
	}
}

// digits returns the run of digits that s starts with.
func digits(s string) string { return s[:len(s)-len(strings.TrimLeft(s, "0123456789"))] }

// numberAt reads the number, or version, that rest starts with.
func numberAt(before, rest string) mention {
	end := len(digits(rest))
	for end+1 < len(rest) && strings.IndexByte(".,'", rest[end]) >= 0 && digits(rest[end+1:]) != "" {
		end += 1 + len(digits(rest[end+1:]))
	}
	m := mention{text: rest[:end]}
	if strings.Count(m.text, ".") > 1 {
		m.keys = []string{"v" + m.text}
	}
	scale, length := scaleAt(rest[end:])
	for _, marks := range [][2]string{{",", "."}, {".", ","}, {"'", "."}} {
		if a, ok := parseAmount(m.text, marks[0], marks[1]); ok {
			m.amounts = append(m.amounts, amount{a.value * scale, a.slack * scale})
		}
	}
	end += length
	// 1万7211 is one number.
	if scale >= 1e4 && len(m.amounts) > 0 && digits(rest[end:]) != "" && rest[end-1] >= utf8.RuneSelf {
		tail := digits(rest[end:])
		tailScale, tailLength := scaleAt(rest[end+len(tail):])
		if a, ok := parseAmount(tail, ",", "."); ok {
			m.amounts = []amount{{m.amounts[0].value + a.value*tailScale, a.slack * tailScale}}
			end += len(tail) + tailLength
		}
	}
	m.text = rest[:end]

	after := strings.TrimPrefix(rest[end:], " ")
	switch {
	case hasAnyPrefix(after, "%", "percent", "per cent", "por ciento", "por cento", "pour cent", "Prozent", "パーセント"):
		m.unit = "%"
	case strings.HasSuffix(before, "$"), hasAnyPrefix(after, "USD", "dollar", "dólar", "ドル"):
		m.unit = "$"
	}
	return m
}

// parseAmount reads a number that uses the given marks for thousands and for
// decimals. It counts as rounded only if it keeps two digits or more.
func parseAmount(s, thousands, point string) (amount, bool) {
	whole, fraction, _ := strings.Cut(s, point)
	groups := strings.Split(whole, thousands)
	for _, group := range groups[1:] {
		if len(group) != 3 || groups[0] == "0" {
			return amount{}, false
		}
	}
	whole = strings.TrimLeft(strings.Join(groups, ""), "0")
	value, err := strconv.ParseFloat("0"+whole+"."+fraction, 64)
	if err != nil {
		return amount{}, false
	}
	kept := len(strings.TrimLeft(whole+fraction, "0"))
	switch {
	case kept < 2:
		return amount{value, 0}, true
	case fraction != "":
		return amount{value, math.Pow10(-len(fraction)) / 2}, true
	default:
		zeros := len(whole) - len(strings.TrimRight(whole, "0"))
		return amount{value, math.Pow10(min(zeros, kept-2)) / 2}, true
	}
}

// scaleAt returns the multiplier that s starts with, and its length.
func scaleAt(s string) (scale float64, length int) {
	rest := strings.TrimPrefix(s, " ")
	space := len(s) - len(rest)
	if strings.HasPrefix(rest, "mil millones") {
		return 1e9, space + len("mil millones")
	}
	switch r, size := utf8.DecodeRuneInString(rest); r {
	case '千', '천':
		return 1e3, space + size
	case '万', '萬', '만':
		return 1e4, space + size
	case '億', '亿', '억':
		return 1e8, space + size
	}
	word := wordAt(rest)
	switch word {
	case "k", "K", "thousand", "mil", "mille", "Tausend":
		return 1e3, space + len(word)
	case "M", "million", "millions", "millón", "millones", "milhão", "milhões", "Mio", "Million", "Millionen":
		return 1e6, space + len(word)
	case "B", "billion", "milliard", "milliards", "bilhão", "bilhões", "Mrd", "Milliarden":
		return 1e9, space + len(word)
	}
	return 1, 0
}

// wordAt returns the word in Latin letters that s starts with.
func wordAt(s string) string { return s[:len(s)-len(strings.TrimLeftFunc(s, isLatin))] }

func isLatin(r rune) bool { return unicode.Is(unicode.Latin, r) }

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

func dateKey(month, day int) string { return fmt.Sprintf("@%02d-%02d", month, day) }
