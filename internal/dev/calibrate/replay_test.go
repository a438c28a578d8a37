package calibrate

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
)

func historyOf(days []metric.Day) *History {
	h := &History{days: map[Treatment]map[metric.Date]metric.Day{{}: {}}}
	for _, day := range days {
		h.dates = append(h.dates, day.Date)
		h.days[Treatment{}][day.Date] = day
	}
	return h
}

func TestAnIncidentIsRaisedOnceAndStays(t *testing.T) {
	s := scenario{after: incident}
	days := Simulated{MinDays: 70, MaxDays: 70, Use: HeavyUse, Noise: 0.15}.Draw(rand.New(rand.NewPCG(1, 1)), s.plan)
	if r := historyOf(days).Replay(); r.Weeks < 12 || r.Raised != 1 || r.Vanished != 0 || r.Contradictions != 0 {
		t.Errorf("got %+v", r)
	}
}

func TestReplayTellsAnExplainedEndFromAVanishing(t *testing.T) {
	alarm := &drift.Result{Verdict: drift.Suspected, Findings: []drift.Finding{{Signal: metric.Care, Date: start, Decisive: true}}}
	after := func(past ...drift.PastAlarm) *drift.Result { return &drift.Result{Verdict: drift.Holding, Past: past} }
	for name, tt := range map[string]struct {
		next                        *drift.Result
		news, vanished, contradicts bool
	}{
		"it goes on":     {alarm, false, false, false},
		"not a word":     {after(), false, true, true},
		"withdrawn":      {after(drift.PastAlarm{Signal: metric.Care, Date: start, Fate: drift.Withdrawn}), false, false, true},
		"recovered":      {after(drift.PastAlarm{Signal: metric.Care, Date: start, End: start + 5, Fate: drift.Recovered}), true, false, false},
		"another signal": {after(drift.PastAlarm{Signal: metric.Thinking, Date: start, Fate: drift.Withdrawn}), false, true, true},
	} {
		got := [3]bool{hasNews(alarm, tt.next), vanished(alarm, tt.next), contradict(alarm, tt.next)}
		if want := [3]bool{tt.news, tt.vanished, tt.contradicts}; got != want {
			t.Errorf("%s: news, vanished and contradiction are %v, want %v", name, got, want)
		}
	}
}

func TestRealHistoriesAreToldSteadily(t *testing.T) {
	root := os.Getenv("CANARY_TEST_LOGS")
	if root == "" || testing.Short() {
		t.Skip("a long test that needs real histories: set CANARY_TEST_LOGS")
	}
	dirs, err := filepath.Glob(filepath.Join(root, "*", "projects"))
	if err != nil || len(dirs) == 0 {
		t.Fatalf("no histories in %s: %v", root, err)
	}
	for _, dir := range dirs {
		h, err := Load(dir, nil)
		if err != nil {
			t.Fatal(err)
		}
		if r := h.Replay(); r.Vanished > 0 || r.Contradictions > 0 {
			t.Errorf("%s: %+v", dir, r)
		}
	}
}
