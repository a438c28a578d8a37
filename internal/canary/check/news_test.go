package check

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/quota"
	"cc-canary/internal/canary/stats"
)

// look returns what a check sees on day 200.
func look(findings ...drift.Finding) Look {
	return Look{Result: &drift.Result{Findings: findings, Health: []drift.Health{{Date: 200}}}}
}

func found(date metric.Date, change func(*drift.Finding)) drift.Finding {
	f := drift.Finding{Signal: metric.Care, Decisive: true, Date: date, Earliest: date, Latest: date, P: 1e-6, Class: drift.ModelSide}
	if change != nil {
		change(&f)
	}
	return f
}

func limit(date metric.Date, factor float64) Look {
	l := look()
	l.Limits = []quota.Change{{Limit: quota.FiveHour, Date: date, Estimate: stats.Estimate{Factor: factor}}}
	return l
}

func TestNews(t *testing.T) {
	weak := func(f *drift.Finding) { f.P = 0.02 }
	ended := func(f *drift.Finding) { f.End = 120 }
	for _, tt := range []struct {
		name  string
		looks []Look
		want  []string
		open  metric.Date
	}{
		{"told once, and its date follows the report's", []Look{look(found(100, nil)), look(found(102, nil))}, []string{"regression 100"}, 102},
		{"a bare alarm", []Look{look(found(100, weak))}, nil, 0},
		{"two bare alarms in two signals", []Look{look(found(100, weak), found(100, func(f *drift.Finding) { f.P, f.Signal = 0.02, metric.Thinking }))}, []string{"regression 100"}, 100},
		{"the user's own doing", []Look{look(found(100, func(f *drift.Finding) { f.Class = drift.UserSide }))}, nil, 0},
		{"over before it was seen", []Look{look(found(100, ended))}, nil, 0},
		{"a recovery", []Look{look(found(100, nil)), look(found(100, ended)), look(found(100, ended))}, []string{"regression 100", "recovery 120"}, 0},
		{"a model that was given up", []Look{look(found(100, nil)), look(found(100, func(f *drift.Finding) { f.End, f.ModelLeft = 120, true }))}, []string{"regression 100"}, 0},
		{"withdrawn, and back", []Look{look(found(100, nil)), look(), look(found(101, nil))}, []string{"regression 100"}, 0},
		{"a second one", []Look{look(found(100, nil)), look(found(100, nil), found(150, nil))}, []string{"regression 100", "regression 150"}, 150},
		{"the usual level by now", []Look{look(found(100, func(f *drift.Finding) { f.Days = 61 }))}, []string{"regression 100"}, 0},
		{"a limit, down and up again", []Look{limit(100, 0.7), limit(104, 0.7), limit(110, 1.4)}, []string{"limit 100", "limit 110"}, 0},
	} {
		var state State
		var got []string
		for _, l := range tt.looks {
			for _, item := range state.Update(l) {
				got = append(got, fmt.Sprint(item.Kind, " ", int(item.Date)))
			}
		}
		open := state.Open
		diff := cmp.Diff(tt.want, got)
		if diff != "" || open != tt.open {
			t.Errorf("%s: open since %d, want %d; and (-want +got):\n%s", tt.name, open, tt.open, diff)
		}
	}
}
