package html

import (
	"testing"

	"cc-canary/internal/canary/report"
)

func TestTicks(t *testing.T) {
	for _, tt := range []struct {
		format func(float64) string
		value  float64
		want   string
	}{
		{tidy(report.Number), 2, "2"},
		{tidy(report.Number), 0.5, "0.5"},
		{tidy(report.Number), 2000, "2,000"},
		{tidy(report.Number), 2e6, "2M"},
		{tidy(report.Percent), 0.05, "5%"},
		{signed(tidy(report.Number)), -1.5, "−1.5"},
		{signed(report.WholePercent), 1, "+100%"},
		{signed(report.WholePercent), 0, "0%"},
	} {
		if got := tt.format(tt.value); got != tt.want {
			t.Errorf("%v is written %q, want %q", tt.value, got, tt.want)
		}
	}
}
