package drift

import (
	"slices"
	"testing"

	"cc-canary/internal/canary/metric"
)

func TestOtherCallsDoNotPassAFallInReadsAsHolding(t *testing.T) {
	tests := []struct {
		name   string
		noise  float64
		edits  int // how far they swing from day to day
		change func(*habit)
		want   Reason
	}{{
		name:  "searches rose by far more than reads fell",
		noise: 0.1,
		change: func(h *habit) {
			h.reads /= 2
			h.searches += 110
		},
		want: OtherCalls,
	}, {
		name:  "other calls rose, and reads fell by a quarter too",
		noise: 0.1,
		edits: 4,
		change: func(h *habit) {
			h.reads = h.reads * 3 / 4
			h.others *= 3
		},
		want: OtherCalls,
	}, {
		name:  "other calls fell with the reads, so that their share stayed",
		noise: 0.45,
		change: func(h *habit) {
			h.reads = h.reads * 6 / 10
			h.others /= 2
		},
		want: Borderline,
	}}
	for _, tt := range tests {
		days := tell(30, tt.noise, 1, func(day int, h *habit) {
			h.blocks = 0
			h.edits += int64(tt.edits * (day%3 - 1))
			h.searches = int64(10 + day%5)
			from(15, tt.change)(day, h)
			h.others += h.searches
		})
		r := Analyze(days, Options{})
		named := slices.ContainsFunc(r.Bounds, func(b Bound) bool { return b.Metric == metric.ReadShare && b.Outcome == LooksWorse })
		if r.Verdict != Inconclusive || r.Shortfall.Reason != tt.want || !named {
			t.Errorf("%s: %s with %+v and %+v, want the reason %s", tt.name, r.Verdict, r.Shortfall, r.Bounds, tt.want)
		}
	}
}
