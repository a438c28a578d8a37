package report

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/canary/drift"
)

func TestFormats(t *testing.T) {
	for _, tt := range []struct{ got, want string }{
		{Number(0), "0"}, {Number(0.001), "<0.01"}, {Number(0.456), "0.46"}, {Number(0.999), "1.0"}, {Number(6.63), "6.6"},
		{Number(99.96), "100"}, {Number(2422.4), "2,422"}, {Number(49118), "49k"}, {Number(999_800), "1.0M"}, {Number(2.09e9), "2.1B"},
		{Percent(0), "0%"}, {Percent(0.0001), "<0.1%"}, {Percent(0.049), "4.9%"}, {Percent(0.0999), "10%"}, {Percent(0.99999), "99.9%"}, {Percent(1), "100%"},
		{SignedPercent(-0.7), "-70%"}, {SignedPercent(-0.001), "0%"}, {SignedPercent(26.77), "+2,677%"},
		{dollars(0.001), "<$0.01"}, {dollars(73.956), "$73.96"}, {dollars(1872.4), "$1,872"},
		{Count(-123456), "-123,456"}, {Counted(1, "reply"), "1 reply"}, {Counted(2, "reply"), "2 replies"}, {Counted(0, "day"), "0 days"},
		{Series([]string{"a", "b", "c"}), "a, b and c"},
		{change(Figure{Known: true}, Figure{Value: 2, Known: true}).Text, "n/a"},
		{command("/model", "claude-opus-4-6"), "/model claude-opus-4-6"},
		{command("claude install", "1; rm -rf x"), "claude install"},
	} {
		if tt.got != tt.want {
			t.Errorf("got %q, want %q", tt.got, tt.want)
		}
	}
}

func TestCausesAddUp(t *testing.T) {
	var got []string
	for _, c := range causes(drift.Breakdown{Mix: 0.334, Model: 0.333, Remainder: 0.333}) {
		got = append(got, c.Share.Text)
	}
	if diff := cmp.Diff([]string{"34%", "33%", "0%", "0%", "33%"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
