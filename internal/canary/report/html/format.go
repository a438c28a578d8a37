package html

import (
	"strings"

	"cc-canary/internal/canary/report"
)

// tidy returns a format for round ticks, which need no zeros after the point.
func tidy(format func(float64) string) func(float64) string {
	return func(v float64) string {
		text := format(v)
		whole, rest, ok := strings.Cut(text, ".")
		if !ok {
			return text
		}
		unit := strings.TrimLeft(rest, "0123456789")
		decimals := strings.TrimRight(strings.TrimSuffix(rest, unit), "0")
		return strings.TrimSuffix(whole+"."+decimals, ".") + unit
	}
}

// signed returns a format that gives every value but zero its sign.
func signed(format func(float64) string) func(float64) string {
	return func(v float64) string {
		switch {
		case v > 0:
			return "+" + format(v)
		case v < 0:
			return "−" + format(-v)
		}
		return format(v)
	}
}

// sampleSize writes the size of a sample, or nothing if it isn't known.
func sampleSize(n int64) string {
	switch {
	case n == 0:
		return ""
	case n >= 1e5:
		return report.Number(float64(n))
	}
	return report.Count(n)
}
