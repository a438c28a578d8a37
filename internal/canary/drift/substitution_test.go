package drift

import "testing"

func TestSearchesAreComparedWithinEachModel(t *testing.T) {
	r := Analyze(tell(40, 0.1, 1, func(day int, h *habit) {
		h.searches = 30
		if day%2 == 0 {
			h.Model = "claude-opus-4-7"
			h.searches = 600
		}
		if day >= 20 {
			h.reads -= 40
			h.searches += 40
		}
		h.searches += int64(day % 5)
		h.others += h.searches
	}), Options{})
	if r.Verdict.Alarm() {
		t.Errorf("%s with %v, though each model made up for its lost reads with searches", r.Verdict, briefs(r))
	}
}
