package report

import (
	"math"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/narrative"
	"cc-canary/internal/canary/report/text"
	"cc-canary/internal/plaintext"
)

// figure returns value as format gives it, or the unknown figure.
func figure(value float64, known bool, format Format) Figure {
	if !known || math.IsNaN(value) || math.IsInf(value, 0) {
		return Figure{Text: text.Unknown()}
	}
	return Figure{Value: value, Known: true, Text: format(value)}
}

// optional returns the figure of a value that may be nil.
func optional(value *float64, format Format) Figure {
	if value == nil {
		return figure(0, false, format)
	}
	return figure(*value, true, format)
}

// quotient returns num/den as format gives it, unknown if den is 0.
func quotient(num, den int64, format Format) Figure {
	return figure(float64(num)/float64(den), den != 0, format)
}

// change returns the relative change between two figures.
func change(before, after Figure) Figure {
	if before.Known && after.Known && before.Value == after.Value {
		return figure(0, true, text.SignedPercent)
	}
	return figure(after.Value/before.Value-1, before.Known && after.Known, text.SignedPercent)
}

// extremes returns the indexes of the lowest and highest known figure, or -1.
func extremes(values []Figure) (low, high int) {
	low, high = -1, -1
	for i, v := range values {
		if v.Known && (low < 0 || v.Value < values[low].Value) {
			low = i
		}
		if v.Known && (high < 0 || v.Value > values[high].Value) {
			high = i
		}
	}
	return low, high
}

func inUnit(unit metric.Unit, value float64) text.Message {
	if unit == metric.Share {
		return text.Percent(value)
	}
	return text.Number(value)
}

// Estimate returns a change and its 95% interval.
func Estimate(e drift.Estimate) text.Message {
	return text.New("figure.estimate", "change", text.SignedPercent(e.Factor-1), "low", text.SignedPercent(e.Low-1), "high", text.SignedPercent(e.High-1))
}

// Chance returns a p-value as a percentage.
func Chance(p float64) text.Message {
	const smallest = 0.001
	if p < smallest {
		return text.New("figure.under", "n", text.Percent(smallest))
	}
	return text.Percent(p)
}

// Movement returns the size of a factor of change: 0.6 is a fall of "40%".
func Movement(factor float64) (fall bool, size text.Message) {
	if factor < 1 {
		return true, text.WholePercent(min(1-factor, 0.99))
	}
	return false, text.WholePercent(factor - 1)
}

// Logged returns a name that came from the logs, cut to a length that a table
// can hold.
func Logged(name string) text.Message {
	name = clipped(name)
	if name == "" {
		return text.New("figure.unknown")
	}
	return text.Plain(name)
}

func clipped(name string) string { return plaintext.Clip(narrative.OneLine(name), 64) }

// someOf lists names from the logs, as many as a sentence can hold.
func someOf(names []string) text.Message {
	var shown []text.Message
	for _, name := range names[:min(len(names), maxListed)] {
		shown = append(shown, Logged(name))
	}
	if rest := len(names) - len(shown); rest > 0 {
		shown = append(shown, more(rest))
	}
	return text.And(shown...)
}

// more ends a list that leaves out n items.
func more(n int) text.Message { return text.New("figure.more", "n", n) }

// ShortDate returns a date for a label, where the year goes without saying.
func ShortDate(d metric.Date) text.Message { return text.ShortDate(d.Time()) }

// NumericDate returns a date for a table.
func NumericDate(d metric.Date) text.Message { return text.NumericDate(d.Time()) }
