package report

import (
	"math"
	"strconv"
	"strings"

	"cc-canary/internal/canary/metric"
)

// unknown stands for a figure that can't be computed.
const unknown = "n/a"

// figure returns value as format writes it, or the unknown figure.
func figure(value float64, known bool, format func(float64) string) Figure {
	if !known || math.IsNaN(value) || math.IsInf(value, 0) {
		return Figure{Text: unknown}
	}
	return Figure{Value: value, Known: true, Text: format(value)}
}

// quotient returns num/den as format writes it, unknown if den is 0.
func quotient(num, den int64, format func(float64) string) Figure {
	return figure(float64(num)/float64(den), den != 0, format)
}

func inUnit(unit metric.Unit, value float64) string {
	if unit == metric.Share {
		return Percent(value)
	}
	return Number(value)
}

// Number writes a value with the few digits that a noisy rate deserves.
func Number(value float64) string {
	switch size := math.Abs(value); {
	case size == 0:
		return "0"
	case value > 0 && value < 0.005:
		return "<0.01"
	case size >= 999.5e6:
		return decimals(value/1e9, 1) + "B"
	case size >= 999.5e3:
		return decimals(value/1e6, 1) + "M"
	case size >= 9999.5:
		return decimals(value/1e3, 0) + "k"
	case size >= 99.95:
		return Count(int64(math.Round(value)))
	case size >= 0.995:
		return decimals(value, 1)
	default:
		return decimals(value, 2)
	}
}

// Percent writes a fraction of 1. Neither a little nor nearly all is rounded
// to none or all.
func Percent(share float64) string {
	switch size := math.Abs(share * 100); {
	case size == 0:
		return "0%"
	case share > 0 && size < 0.05:
		return "<0.1%"
	case share > 0.999 && share < 1:
		return "99.9%"
	case size < 9.95, size >= 99.5 && size < 100:
		return decimals(share*100, 1) + "%"
	default:
		return WholePercent(share)
	}
}

// WholePercent writes a fraction of 1 without decimals.
func WholePercent(share float64) string { return Count(int64(math.Round(share*100))) + "%" }

// SignedPercent writes a relative change.
func SignedPercent(change float64) string {
	if change >= 0.005 {
		return "+" + WholePercent(change)
	}
	return WholePercent(change)
}

func dollars(usd float64) string {
	switch {
	case usd >= 99.995:
		return "$" + Count(int64(math.Round(usd)))
	case usd > 0 && usd < 0.005:
		return "<$0.01"
	default:
		return "$" + decimals(usd, 2)
	}
}

func decimals(value float64, places int) string {
	s := strconv.FormatFloat(value, 'f', places, 64)
	if strings.Trim(s, "-0.") == "" {
		return strings.TrimPrefix(s, "-")
	}
	return s
}

// Count writes a whole number with its thousands apart.
func Count[N int | int64](n N) string {
	s := strconv.FormatInt(int64(n), 10)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Counted writes a count and its noun, which is given in the singular.
func Counted[N int | int64](n N, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "ly"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	default:
		noun += "s"
	}
	return Count(n) + " " + noun
}

// ShortDate writes a date for a label, where the year goes without saying.
func ShortDate(d metric.Date) string { return d.Time().Format("2 Jan") }

// Series joins words as in "a, b and c".
func Series(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}

// Lower fits one of the report's own phrases for the middle of a sentence. An
// initialism such as "API" keeps its capitals.
func Lower(s string) string {
	if len(s) < 2 || s[1] >= 'A' && s[1] <= 'Z' {
		return s
	}
	return strings.ToLower(s[:1]) + s[1:]
}

// Upper fits one of the report's own phrases for the start of a sentence.
func Upper(s string) string {
	if s == "" {
		return s
	}
	return strings.ToUpper(s[:1]) + s[1:]
}
