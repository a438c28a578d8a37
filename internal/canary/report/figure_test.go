package report

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/canary/drift"
)

func TestFormats(t *testing.T) {
	for _, tt := range []struct{ got, want string }{
		{change(Figure{Known: true}, Figure{Value: 2, Known: true}).Text.String(), "n/a"},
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
		got = append(got, c.Share.Text.String())
	}
	if diff := cmp.Diff([]string{"34%", "33%", "0%", "0%", "33%"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
