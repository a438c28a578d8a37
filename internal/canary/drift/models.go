package drift

import (
	"slices"
	"strings"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/stats"
	"cc-canary/internal/canary/timeline"
)

// movesOf returns the window's changes to a model that thinks less often, or else more briefly.
// Of several between the same two models, the first stands for all.
func movesOf(h *history, tracks []*track) []Move {
	var moves []Move
	for _, e := range h.events {
		told := slices.ContainsFunc(moves, func(m Move) bool { return m.From == e.From && m.To == e.To })
		if e.Kind != timeline.ModelChange || h.index(e.Date) < h.start || told {
			continue
		}
		for _, t := range slices.Backward(coreOf(tracks)) {
			m := h.move(t, e)
			// Signatures of two models are in different units unless the table knows both.
			alike := t.ID == metric.ThinkingShare || m.Usual != 0 && m.After > 0
			if alike && m.Before > 0 && t.matters(m.After/m.Before, Worse) {
				moves = append(moves, *m)
				break
			}
		}
	}
	return moves
}

// A Comparison sets model B against model A in the projects that both worked on. It has no
// bearing on the verdict.
type Comparison struct {
	A            string       `json:"base"`
	B            string       `json:"model"`
	DaysA, DaysB int          `json:"-"`          // active days of each
	Comparable   bool         `json:"comparable"` // false, and Differences empty, when they share too little
	Differences  []Difference `json:"differences"`
}

// A Difference is one metric in a Comparison. Metrics that lack the data, or whose unit
// depends on the model, are left out.
type Difference struct {
	Metric    metric.ID `json:"metric"`
	Adjusted  Estimate  `json:"change"` // B over A, within projects
	Direction Direction `json:"-"`      // set if B differs by more than chance gives among this many metrics
}

// comparisonsOf sets each model with a twentieth of the window's replies against its predecessor.
func comparisonsOf(h *history, tracks []*track, window []timeline.ModelUse, findings []Finding) []Comparison {
	total := timeline.Count(h.days[h.start:], record.Replies)
	ever := timeline.Models(h.days)
	var comparisons []Comparison
	for _, use := range window {
		arriving, _ := Test().Around(h.index(use.First), len(h.days))
		base := timeline.Predecessor(use.Model, ever, h.in(arriving), MinSide)
		i := slices.IndexFunc(ever, func(u timeline.ModelUse) bool { return u.Model == use.Model })
		arrived := ever[i].First == use.First
		if 20*use.Replies >= total && base.Model != "" && (arrived || h.index(base.Last) >= h.start) {
			comparisons = append(comparisons, compareModels(h, tracks, base, ever[i], findings))
		}
	}
	return comparisons
}

// compareModels sets one model's work against another's, project by project.
func compareModels(h *history, tracks []*track, a, b timeline.ModelUse, findings []Finding) Comparison {
	result := Comparison{A: a.Model, B: b.Model, DaysA: a.Days, DaysB: b.Days}
	for _, t := range tracks {
		told := slices.ContainsFunc(result.Differences, func(d Difference) bool { return d.Metric == t.ID })
		if told || t.Worse == metric.Neither || t.ID == metric.ThinkingLength && !t.basis.Measured() {
			continue
		}
		sides := map[string]*stats.Series{a.Model: {Scale: t.tested.Scale}, b.Model: {Scale: t.tested.Scale}}
		for day := range h.days {
			// A model that came after a change which is not its doing must not be charged with it.
			changed := slices.IndexFunc(findings, func(f Finding) bool {
				return f.Metric == t.ID && f.Breakdown.Model < 0.5 && f.Cause != CauseMix &&
					f.Date <= h.date(day) && (f.Ongoing() || f.ModelLeft || h.date(day) < f.End)
			})
			for c := range metric.Cells(h.days[day : day+1]) {
				side := sides[c.Model]
				if side != nil {
					t.tested.Add(side, day, c.Project+strings.Repeat("+", changed+1), c)
				}
			}
		}
		c := Test().Compare(sides[a.Model], sides[a.Model].Points, sides[b.Model].Points)
		if c.Testable() {
			d := Difference{Metric: t.ID, Adjusted: c.Estimate()}
			for _, direction := range []Direction{Worse, Better} {
				if t.Scored() && Sign(&t.Metric, direction)*c.Z() >= StrictLevel-(alarmLevel-KnownLevel) {
					d.Direction = direction
				}
			}
			result.Differences = append(result.Differences, d)
			result.Comparable = true
		}
	}
	return result
}
