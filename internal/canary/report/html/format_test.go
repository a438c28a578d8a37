package html

import (
	"testing"

	"cc-canary/internal/canary/report/text"
)

func TestTicks(t *testing.T) {
	c := painter{lang: text.English()}
	for _, tt := range []struct {
		format func(float64) string
		value  float64
		want   string
	}{
		{c.ticks(text.Number), 2, "2"},
		{c.ticks(text.Number), 0.5, "0.5"},
		{c.ticks(text.Number), 2000, "2,000"},
		{c.ticks(text.Number), 2e6, "2M"},
		{c.ticks(text.Percent), 0.05, "5%"},
		{signed(c.ticks(text.Number)), -1.5, "−1.5"},
		{signed(c.ticks(text.WholePercent)), 1, "+100%"},
		{signed(c.ticks(text.WholePercent)), 0, "0%"},
	} {
		if got := tt.format(tt.value); got != tt.want {
			t.Errorf("%v is written %q, want %q", tt.value, got, tt.want)
		}
	}
}
