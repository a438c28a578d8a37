package catalog

import (
	"math"
	"strings"
	"testing"
	"time"
)

func TestEnglishFigures(t *testing.T) {
	day := time.Date(2026, 3, 8, 0, 0, 0, 0, time.UTC)
	for _, tt := range []struct {
		m    Message
		want string
	}{
		{Number(0), "0"}, {Number(0.001), "<0.01"}, {Number(0.424), "0.42"}, {Number(0.996), "1.0"}, {Number(99.96), "100"},
		{Number(1249.6), "1,250"}, {Number(9999.6), "10k"}, {Number(999_600), "1.0M"}, {Number(2.5e9), "2.5B"},
		{Count(-123456), "-123,456"}, {Count(-123), "-123"}, {Decimal(-0.001, 2), "0.00"},
		{Percent(0), "0%"}, {Percent(0.0001), "<0.1%"}, {Percent(0.049), "4.9%"}, {Percent(0.9996), "99.9%"}, {Percent(1), "100%"},
		{SignedPercent(0.004), "0%"}, {SignedPercent(12.5), "+1,250%"}, {SignedPercent(-0.7), "-70%"},
		{SignedPercent(math.Inf(1)), "n/a"}, {SignedPercent(math.NaN()), "n/a"}, {Percent(math.NaN()), "n/a"},
		{Dollars(0.001), "<$0.01"}, {Dollars(12.3), "$12.30"}, {Dollars(1234.5), "$1,235"}, {Dollars(-3), "-$3.00"},
		{Bytes(1), "1 byte"}, {Bytes(999_600), "1.0 MB"},
		{Date(day), "8 March"}, {FullDate(day), "8 March 2026"}, {ShortDate(day), "8 Mar"}, {NumericDate(day), "2026-03-08"},
		{And(), ""}, {And(Names("a", "", "b", "c")...), "a, b and c"}, {Or(Names("a", "b")...), "a or b"},
	} {
		got := tt.m.String()
		if got != tt.want {
			t.Errorf("got %q, want %q", got, tt.want)
		}
	}
}

func TestALanguageDecidesOrderPluralsAndNumbers(t *testing.T) {
	l := &Language{entries: map[string]string{
		"format.thousands": ".", "format.decimal": ",", "format.scales": "9999.5 1e4 1 #万",
		"list.and": "{a} & {b}",
		"files":    "{where:upper}: {n|# file|# files}",
		"fell":     "{names:lower} {names|fell|all fell}",
	}}
	for _, tt := range []struct {
		m    Message
		want string
	}{
		{New("files", "n", 1, "where", "ámbito"), "Ámbito: 1 file"},
		{New("files", "n", Count(1003), "where", "{n} #"), "{n} #: 1.003 files"},
		{New("files", "n", 1.0, "where", "x"), "X: 1,0 files"},
		{New("fell", "names", []string{"Reads", "API errors"}), "reads & API errors all fell"},
		{New("fell", "names", []string{"Claude's reads"}), "Claude's reads fell"},
		{Number(123_456), "12,3万"},
	} {
		got := l.Say(tt.m)
		if got != tt.want {
			t.Errorf("got %q, want %q", got, tt.want)
		}
	}
}

func TestAMessageAboutNothingSaysNothing(t *testing.T) {
	for i, value := range []any{Message{}, Some(0), []string{}, []Message{{}}, New("number.plus", "n", And())} {
		if !New("list.and", "a", 1, "b", value).IsZero() {
			t.Errorf("value %d says something", i)
		}
		if New("list.and", "a", 1, "b", 2, "unused", value).IsZero() {
			t.Errorf("value %d silences an entry that doesn't use it", i)
		}
	}
	for _, value := range []any{0, "", Some(2), Count(0)} {
		if New("number.plus", "n", value).IsZero() {
			t.Errorf("%q says nothing", value)
		}
	}
}

func TestLoad(t *testing.T) {
	for _, tag := range Tags() {
		for _, locale := range []string{tag, strings.ToUpper(tag) + "-xx", tag + "_XX.UTF-8"} {
			l, err := Load(locale)
			if err != nil || l.Tag() != tag {
				t.Errorf("Load(%q) = %v, %v; want %s", locale, l, err, tag)
			}
		}
	}
	for _, locale := range []string{"", "C", "tlh", "*", "../en"} {
		_, err := Load(locale)
		if err == nil {
			t.Errorf("Load(%q) gave no error", locale)
		}
	}
}
