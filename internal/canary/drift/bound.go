package drift

import (
	"cmp"
	"math"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
)

// A Bound says how far a primary metric can have fallen, where no alarm was raised.
type Bound struct {
	// Metric is research per change in place of read share, where searches replaced reads.
	Metric  metric.ID `json:"metric"`
	Outcome Outcome   `json:"outcome"`

	// RuledOut is the factor past which a lasting change is ruled out with 95% confidence:
	// 0.8 rules out a fall of more than 20%, and 1 any fall. It is 0 unless the outcome is
	// Held, Uncertain or LooksWorse.
	RuledOut float64 `json:"ruled_out,omitzero"`

	// Since is the first of the days that were set against the earlier ones. Where several
	// dates were tried it is the earliest, and RuledOut is the worst of all.
	Since metric.Date `json:"since,omitzero"`

	// Undiluted reports that the metric fell as other calls rose, and that RuledOut is of what
	// it counts, measured apart from those calls.
	Undiluted bool `json:"undiluted,omitzero"`
}

// Outcome says whether a halving of a metric is ruled out.
type Outcome string

// The outcomes. Holding needs one metric that Held, and none that is Uncertain or LooksWorse.
const (
	Held        Outcome = "held"
	Uncertain   Outcome = "uncertain"    // the days differ too much to rule it out
	LooksWorse  Outcome = "looks-worse"  // it fell, though within what chance gives
	OtherModels Outcome = "other-models" // it can't be judged: the two sides have different models
	Sparse      Outcome = "sparse"       // it can't be judged: too few days have any
)

// A bound is a [Bound], and how many times too wide its interval is.
type bound struct {
	Bound
	tooWide float64
}

// bounds tests each primary metric for non-inferiority, with a margin of a halving: at each
// of its reference dates. The worse result counts.
func (a *analysis) bounds() []bound {
	// In this order, a later outcome overrides an earlier one.
	order := []Outcome{Held, OtherModels, Uncertain, LooksWorse}
	var bounds []bound
	for i := range a.metrics {
		if !IsPrimary(&a.metrics[i]) {
			continue
		}
		var worst bound
		refs := a.references(a.metrics[i].ID)
		for _, ref := range refs {
			b := a.boundAt(mainMeasure(a.measuresFor(a.metrics[i].ID), ref.at), ref)
			rise := slices.Index(order, b.Outcome) - slices.Index(order, worst.Outcome)
			if worst.Outcome == "" || rise > 0 || rise == 0 && b.RuledOut < worst.RuledOut {
				worst = b
			}
		}
		worst.Since = cmp.Or(a.opts.Split, a.days[refs[0].at.From].Date)
		bounds = append(bounds, worst)
	}
	return bounds
}

// references returns the dates at which a metric must hold: the given one, or midway and, in a
// long history, recently too. The days of an alarm that is told as over are not judged again.
func (a *analysis) references(id metric.ID) []reference {
	if ref := a.reference(); !ref.searched {
		return []reference{ref}
	}
	n := len(a.days)
	lo := 0
	for _, past := range a.past {
		if end := a.indexOf(past.End); past.Metric == id && n-end >= MinDays {
			lo = max(lo, end)
		}
	}
	refs := []reference{{at: stats.Step(lo, (lo+n)/2, n), searched: true}}
	if n-lo > 2*recentDays {
		refs = append(refs, reference{at: stats.Step(lo, n-recentDays, n), searched: true})
	}
	return refs
}

func (a *analysis) boundAt(m *measure, ref reference) bound {
	b := bound{Bound: Bound{Metric: m.ID}}
	p, ok := m.power(ref)
	margin := m.damped(math.Log(HoldingFactor), ref.at)
	fell := ok && p.shift > p.margin
	switch {
	case ok && p.upper() < margin && (!fell || p.upper() < narrowlyHeld*margin):
		b.Outcome = Held
	case fell:
		if stand, ok := a.standIn(m, ref); ok {
			return stand
		}
		b.Outcome = LooksWorse
	case !m.onMostDays(ref.at):
		b.Outcome = Sparse
	case ok && m.hasLikeModels(ref.at):
		b.Outcome = Uncertain
		b.tooWide = max(1.01, roomToHold*p.margin/margin)
	default:
		b.Outcome = OtherModels
	}
	if b.Outcome != Sparse && b.Outcome != OtherModels {
		b.RuledOut = Factor(m.harm(max(0, p.upper())))
	} else if ok && p.shift > margin/2 { // what little can be compared looks bad
		b.Outcome = LooksWorse
		b.RuledOut = Factor(m.harm(p.upper()))
	}
	return b
}

// standIn returns the bound of a share that fell only as other calls rose, or as searches
// took the place of reads, if what it counts is known not to have halved. The bound is then
// that of the measure which shows it.
func (a *analysis) standIn(share *measure, ref reference) (bound, bool) {
	var m *measure
	id := share.ID
	switch {
	case share.replaced(ref.at, worse) && share.researchKept(ref.at):
		m = share.research().all
		id = metric.ResearchMutation
	case share.clearlyDiluted(ref.at, worse):
		m = share.undiluted()
	default:
		return bound{}, false
	}
	p, ok := m.power(ref)
	held := Bound{Metric: id, Outcome: Held, RuledOut: Factor(m.harm(max(0, p.upper())))}
	held.Undiluted = id == share.ID
	return bound{Bound: held}, ok && p.upper() < math.Log(HoldingFactor)
}

// onMostDays reports whether the measure has data on most days of each side of a date.
func (m *measure) onMostDays(at stats.Span) bool {
	if m.series == nil {
		return false
	}
	before := m.series.Index(at.From) - m.series.Index(at.Lo)
	after := m.series.Index(at.To) - m.series.Index(at.From)
	return 2*before > at.From-at.Lo && 2*after > at.To-at.From && m.series.Len() >= 2*MinSide
}

// hasLikeModels reports whether most of the data around a date can be compared with the
// model held fixed.
func (m *measure) hasLikeModels(at stats.Span) bool {
	groups := m.data.groups(at)
	all, ok := m.contrast(together, groups)
	alike, _ := m.contrast(m.coarsest(), groups)
	return ok && 2*alike.Overlap > all.Overlap
}
