package drift

import (
	"math"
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
		if e.Kind != timeline.ModelChange || h.index(e.Date) < h.start {
			continue
		}
		for _, t := range slices.Backward(tracks) {
			told := slices.ContainsFunc(moves, func(m Move) bool { return m.From == e.From && m.To == e.To })
			if told || !t.core() {
				continue
			}
			m := t.move(e)
			// Signatures of two models are in different units unless the table knows both.
			alike := t.ID == metric.ThinkingShare || m.Usual != 0 && m.After > 0
			if alike && m.Before > 0 && t.matters(m.After/m.Before, Worse) {
				moves = append(moves, *m)
			}
		}
	}
	return moves
}

// move returns what the two models of an event did around it.
func (t *track) move(e timeline.Event) *Move {
	before, after := Test().Around(t.index(e.Date), len(t.days))
	m := &Move{Event: e, Metric: t.ID}
	m.Before, _ = t.Value(t.byModel(before)[e.From])
	m.After, _ = t.Value(t.byModel(after)[e.To])
	from, knowsFrom := t.series.Usual[e.From]
	to, knowsTo := t.series.Usual[e.To]
	if knowsFrom && knowsTo {
		m.Usual = math.Exp(to - from)
	}
	return m
}

// moveInTheWay returns the last change of model among a step's days, if the step can't be compared
// within models. Otherwise it returns nil.
func (s step) moveInTheWay() *Move {
	if !s.PerModel || !s.incomparable() {
		return nil
	}
	for _, e := range slices.Backward(s.events) {
		if e.Kind == timeline.ModelChange && s.before.From < s.index(e.Date) && s.index(e.Date) < s.after.To {
			return s.move(e)
		}
	}
	return nil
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
func comparisonsOf(h *history, tracks []*track, window []timeline.ModelUse, changes []change) []Comparison {
	total := timeline.Count(h.days[h.start:], record.Replies)
	ever := timeline.Models(h.days)
	var comparisons []Comparison
	for _, use := range window {
		arriving, _ := Test().Around(h.index(use.First), len(h.days))
		base := timeline.Predecessor(use.Model, ever, h.in(arriving), MinSide)
		i := slices.IndexFunc(ever, func(u timeline.ModelUse) bool { return u.Model == use.Model })
		arrived := ever[i].First == use.First
		if 20*use.Replies >= total && base.Model != "" && (arrived || h.index(base.Last) >= h.start) {
			comparisons = append(comparisons, compareModels(tracks, base, ever[i], changes))
		}
	}
	return comparisons
}

// compareModels sets one model's work against another's, in each metric whose unit is the same for both.
func compareModels(tracks []*track, a, b timeline.ModelUse, changes []change) Comparison {
	result := Comparison{A: a.Model, B: b.Model, DaysA: a.Days, DaysB: b.Days}
	for _, t := range tracks {
		told := slices.ContainsFunc(result.Differences, func(d Difference) bool { return d.Metric == t.ID })
		if told || t.Worse == metric.Neither || !t.basis.Measured() {
			continue
		}
		base := t.workOf(a.Model, changes)
		c := Test().Compare(base, base.Points, t.workOf(b.Model, changes).Points)
		if !c.Testable() {
			continue
		}
		d := Difference{Metric: t.ID, Adjusted: c.Estimate()}
		for _, direction := range []Direction{Worse, Better} {
			if t.Scored() && Sign(&t.Metric, direction)*c.Z() >= StrictLevel-(alarmLevel-KnownLevel) {
				d.Direction = direction
			}
		}
		result.Differences = append(result.Differences, d)
		result.Comparable = true
	}
	return result
}

// workOf returns the track in one model's work, with the project held fixed. So is any change that is
// not a model's doing: one that came after it must not be charged with it.
func (t *track) workOf(model string, changes []change) *stats.Series {
	work := &stats.Series{Scale: t.tested.Scale}
	for day := range t.days {
		under := slices.IndexFunc(changes, func(c change) bool {
			return c.ID == t.ID && c.finding.Breakdown.Model < 0.5 && c.finding.Cause != CauseMix &&
				c.onset() <= day && (day < c.end || c.fate == ModelLeft)
		})
		for c := range metric.Cells(t.days[day : day+1]) {
			if c.Model == model {
				t.tested.Add(work, day, c.Project+strings.Repeat("+", under+1), c)
			}
		}
	}
	return work
}
