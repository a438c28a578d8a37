package document

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/plaintext"
)

// ShortDate returns a date for a label, where the year goes without saying.
func ShortDate(d metric.Date) catalog.Message { return catalog.ShortDate(d.Time()) }

// NumericDate returns a date for a table.
func NumericDate(d metric.Date) catalog.Message { return catalog.NumericDate(d.Time()) }

// A Window is the days that a document is about, both ends included.
type Window struct{ From, Until metric.Date }

// Date returns a date for a sentence, with its year wherever that isn't plain. The date 0 says nothing.
func (w Window) Date(d metric.Date) catalog.Message {
	switch {
	case d == 0:
		return catalog.Message{}
	case w.inOneYearWith(d):
		return catalog.Date(d.Time())
	default:
		return catalog.FullDate(d.Time())
	}
}

func (w Window) inOneYearWith(d metric.Date) bool {
	year := d.Time().Year()
	return year == w.From.Time().Year() && year == w.Until.Time().Year()
}

// Period returns the days from date until end, for a label. end is the first day
// past them, as a sentence gives a recovery, or 0 for what goes on.
func (w Window) Period(date, end metric.Date) catalog.Message {
	name := ShortDate
	if !w.inOneYearWith(date) {
		name = NumericDate
	}
	if end == 0 {
		return catalog.New("finding.from", "date", name(date))
	}
	return catalog.New("finding.until", "date", name(date), "end", name(end))
}

// Command returns one of canary's commands on the window's days, as a user types it.
// They have the skill: the helper itself is not on their PATH.
func (w Window) Command(name string) string {
	return fmt.Sprintf("/cc-canary %s %dd --until %s", name, w.Until-w.From+1, w.Until)
}

// Dates returns some days, both ends included, each as date gives it.
func Dates(from, until metric.Date, date func(metric.Date) catalog.Message) catalog.Message {
	if from == until {
		return date(from)
	}
	return catalog.New("figure.span", "from", date(from), "until", date(until))
}

// Estimate returns a factor of change and its interval, as percentages.
func Estimate(i Interval) catalog.Message {
	return catalog.New("figure.estimate", "change", catalog.SignedPercent(i.Factor-1), "low", catalog.SignedPercent(i.Low-1), "high", catalog.SignedPercent(i.High-1))
}

// Chance returns a p-value as a percentage.
func Chance(p float64) catalog.Message {
	const smallest = 0.001
	if p < smallest {
		return catalog.New("figure.under", "n", catalog.Percent(smallest))
	}
	return catalog.Percent(p)
}

// Logged returns a name that came from the logs, cut to what a table can hold.
func Logged(name string) catalog.Message {
	return catalog.FirstOf(catalog.Plain(plaintext.Clip(name, 64)), catalog.New("figure.unknown"))
}

// Few lists the first few of some items, and counts the rest.
func Few(items []catalog.Message) catalog.Message {
	const shown = 3
	items = slices.DeleteFunc(slices.Clone(items), catalog.Message.IsZero)
	rest := len(items) - shown
	if rest > 1 {
		items = append(items[:shown:shown], catalog.New("figure.more", "n", rest))
	}
	return catalog.And(items...)
}

// FewLogged is [Few] for names that came from the logs.
func FewLogged(names []string) catalog.Message { return Few(catalog.Each(names, Logged)) }

// Upper fits a phrase for the start of a line.
func Upper(phrase catalog.Message) catalog.Message {
	return catalog.New("figure.upper", "phrase", phrase)
}

// Command returns a command for the user to copy. Its argument comes from the
// logs, so one that a shell or the client could misread is left out.
func Command(name, argument string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_"
	if argument == "" || len(argument) > 64 || strings.Trim(argument, plain) != "" || argument[0] == '-' {
		return name
	}
	return name + " " + argument
}

// Width returns the columns that a terminal gives to s: two for a Japanese character.
func Width(s string) int {
	n := 0
	for _, r := range s {
		n++
		kind := width.LookupRune(r).Kind()
		if kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n++
		}
	}
	return n
}
