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

	// Undiluted reports that RuledOut is of what the metric counts, measured apart from other
	// calls. Those rose and lowered the metric, or fell and hid a fall in it.
	Undiluted bool `json:"undiluted,omitzero"`
}

// Outcome says whether a halving of a metric is ruled out.
type Outcome string

// The outcomes. Holding needs one metric that Held, and none that is Uncertain or LooksWorse.
const (
	Held        Outcome = "held"
	Uncertain   Outcome = "uncertain"    // the days differ too much to rule it out
	LooksWorse  Outcome = "looks-worse"  // it fell, though chance or other calls may account for that
	OtherModels Outcome = "other-models" // it can't be judged: the two sides have different models
	Sparse      Outcome = "sparse"       // it can't be judged: too few days have any
)

// A bound is a [Bound], and what a shortfall needs to know of it.
type bound struct {
	Bound
	tooWide        float64 // how many times too wide its interval is
	otherCallsRose bool    // searches or other calls, as it fell; that may be all that happened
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
		return m.boundIfSteady(ref, p)
	case fell:
		return m.boundAfterFall(ref, p)
	case !m.onMostDays(ref.at):
		b.Outcome = Sparse
	case ok && m.hasLikeModels(ref.at):
		b.Outcome = Uncertain
		b.RuledOut = m.ruledOut(p)
		b.tooWide = max(1.01, roomToHold*p.margin/margin)
		return b
	default:
		b.Outcome = OtherModels
	}
	if ok && p.shift > margin/2 { // what little can be compared looks bad
		b.Outcome = LooksWorse
		b.RuledOut = m.ruledOut(p)
	}
	return b
}

// boundIfSteady returns the bound of a measure that did not halve. A share of the calls also holds
// up where other calls fall with it, so it looks worse if what it counts fell by a size that matters
// and may have halved. A rate for each reply needs no such check, as Holding speaks of that very rate.
func (m *measure) boundIfSteady(ref reference, p power) bound {
	if CanBeDiluted(&m.Metric) && !m.perReply() {
		own, ok := m.undiluted().power(ref)
		if ok && own.shift >= m.least && own.upper() >= math.Log(HoldingFactor) {
			return m.undilutedBound(LooksWorse, own)
		}
	}
	return bound{Bound: Bound{Metric: m.ID, Outcome: Held, RuledOut: m.ruledOut(p)}}
}

// boundAfterFall returns the bound of a measure that clearly fell. If searches only took the place
// of reads, or other calls rose, it is the bound of the measure which shows that. A fall is excused
// only by evidence that nothing was lost, never by a lack of evidence that something was.
func (m *measure) boundAfterFall(ref reference, p power) bound {
	replaced := m.replaced(ref.at, worse)
	if replaced {
		all := m.research().all
		sum, ok := all.power(ref)
		if ok && m.researchKept(ref.at, sum.margin) {
			return bound{Bound: Bound{Metric: metric.ResearchMutation, Outcome: Held, RuledOut: all.ruledOut(sum)}}
		}
	}
	diluted := m.clearlyDiluted(ref.at, worse)
	if diluted {
		own, ok := m.undiluted().power(ref)
		if ok && own.shift < m.least && own.upper() < math.Log(HoldingFactor) {
			return m.undilutedBound(Held, own)
		}
	}
	return bound{
		Bound:          Bound{Metric: m.ID, Outcome: LooksWorse, RuledOut: m.ruledOut(p)},
		otherCallsRose: replaced || diluted,
	}
}

// undilutedBound returns the bound of what a rate counts, given the power of its undiluted measure.
func (m *measure) undilutedBound(outcome Outcome, own power) bound {
	return bound{Bound: Bound{Metric: m.ID, Outcome: outcome, RuledOut: m.undiluted().ruledOut(own), Undiluted: true}}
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
