package catalog

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Count returns a whole number, with its thousands apart.
func Count[N int | int64](n N) Message {
	count := Decimal(float64(n), 0)
	count.singular = n == 1
	return count
}

// Some returns a count of things that are only worth a word if there are any: 0 says nothing.
func Some[N int | int64](n N) Message {
	if n <= 0 {
		return Message{}
	}
	return Count(n)
}

// Decimal returns a number with so many decimal places, and the language's separators.
func Decimal(value float64, places int) Message {
	digits := strconv.FormatFloat(value, 'f', places, 64)
	if strings.Trim(digits, "-0.") == "" {
		digits = strings.TrimPrefix(digits, "-")
	}
	return Message{words: func(l *Language, _ bool) string {
		whole, fraction, hasFraction := strings.Cut(digits, ".")
		for i := len(whole) - 3; i > 0 && whole[i-1] != '-'; i -= 3 {
			whole = whole[:i] + l.entries["format.thousands"] + whole[i:]
		}
		if hasFraction {
			return whole + l.entries["format.decimal"] + fraction
		}
		return whole
	}}
}

func rounded(value float64) Message { return Decimal(math.Round(value), 0) }

// Number returns a value with the few digits that a noisy rate deserves: 0.42,
// 6.6, 1,250, 34k, 1.2M.
func Number(value float64) Message {
	size := math.Abs(value)
	switch {
	case size == 0:
		return Count(0)
	case value > 0 && value < 0.005:
		return New("number.under", "n", Decimal(0.01, 2))
	case size >= 99.95:
		return Message{words: func(l *Language, _ bool) string { return l.large(value) }}
	case size >= 0.995:
		return Decimal(value, 1)
	default:
		return Decimal(value, 2)
	}
}

func percent(n Message) Message { return New("number.percent", "n", n) }

// Percent returns a fraction of 1 as a percentage. Neither a little nor nearly
// all is rounded to none or all.
func Percent(share float64) Message {
	size := math.Abs(share * 100)
	switch {
	case size == 0:
		return WholePercent(0)
	case share > 0 && size < 0.05:
		return New("number.under", "n", percent(Decimal(0.1, 1)))
	case share > 0.999 && share < 1:
		return percent(Decimal(99.9, 1))
	case size < 9.95, size >= 99.5 && size < 100:
		return percent(Decimal(share*100, 1))
	default:
		return WholePercent(share)
	}
}

// WholePercent returns a fraction of 1 as a percentage without decimals.
func WholePercent(share float64) Message {
	if math.IsNaN(share) || math.IsInf(share, 0) { // as is any change from nothing
		return Unknown()
	}
	return percent(rounded(share * 100))
}

// SignedPercent returns a relative change: 0.5 is "+50%".
func SignedPercent(change float64) Message {
	if change >= 0.005 && !math.IsInf(change, 1) {
		return New("number.plus", "n", WholePercent(change))
	}
	return WholePercent(change)
}

// Dollars returns a sum in US dollars, with cents if it is under 100.
func Dollars(usd float64) Message {
	dollars := func(n Message) Message { return New("number.dollars", "n", n) }
	switch {
	case usd <= -0.005:
		return New("number.minus", "n", Dollars(-usd))
	case usd >= 99.995:
		return dollars(rounded(usd))
	case usd > 0 && usd < 0.005:
		return New("number.under", "n", dollars(Decimal(0.01, 2)))
	default:
		return dollars(Decimal(usd, 2))
	}
}

// Bytes returns the size of a file, in powers of 1,000.
func Bytes(bytes int64) Message {
	n := float64(bytes)
	switch {
	case n >= 999.5e6:
		return New("number.gigabytes", "n", n/1e9)
	case n >= 999.5e3:
		return New("number.megabytes", "n", n/1e6)
	case n >= 1e3:
		return New("number.kilobytes", "n", n/1e3)
	default:
		return New("number.bytes", "n", bytes)
	}
}

// Unknown stands for a figure that can't be computed.
func Unknown() Message { return New("number.unknown") }

// large shortens a number by the language's scales, such as "999.5e3 1e6 1 #M; 9999.5 1e3 0 #k":
// from what size, in units of what, with how many decimals, and the form.
func (l *Language) large(value float64) string {
	for scale := range strings.SplitSeq(l.entries["format.scales"], ";") {
		var from, unit float64
		var places int
		var form string
		_, err := fmt.Sscan(scale, &from, &unit, &places, &form)
		if err == nil && math.Abs(value) >= from {
			return strings.ReplaceAll(form, "#", l.Say(Decimal(value/unit, places)))
		}
	}
	return l.Say(rounded(value))
}

// Date returns a day for a sentence, where the year goes without saying.
func Date(t time.Time) Message { return New("date.day", "day", t.Day(), "month", month(t)) }

// FullDate returns a day for a sentence, with its year.
func FullDate(t time.Time) Message {
	return New("date.full", "day", t.Day(), "month", month(t), "year", t.Format("2006"))
}

// ShortDate returns a day for a label, where the year goes without saying.
func ShortDate(t time.Time) Message {
	return New("date.short", "day", t.Day(), "month", New("month."+t.Format("1")+".short"))
}

// NumericDate returns a day for a table, in digits and with its year.
func NumericDate(t time.Time) Message {
	return New("date.numeric", "year", t.Format("2006"), "month", t.Format("01"), "day", t.Format("02"))
}

func month(t time.Time) Message { return New("month." + t.Format("1") + ".name") }
