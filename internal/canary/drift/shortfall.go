package drift

import (
	"math"
	"slices"

	"cc-canary/internal/canary/stats"
)

// shortfall returns why the absence of an alarm is not enough for Holding, or nil if it is.
func (a *analysis) shortfall() *Shortfall {
	reason, more := a.tooFewDays()
	if reason == "" {
		reason, more = a.tooUncertain()
	}
	if reason == "" {
		return nil
	}
	return &Shortfall{Reason: reason, ActiveDays: len(a.days), MoreDays: more, Window: a.widerWindow()}
}

// tooFewDays returns why there is no test at all, if so, and how many more days would help.
func (a *analysis) tooFewDays() (reason Reason, more int) {
	n := len(a.days)
	ref := a.reference()
	switch after := n - ref.at.From; {
	case n == 0:
		return NoDays, MinDays
	case !ref.searched && ref.at.From < MinSide:
		return SplitAtEdge, 0
	case !ref.searched && after < MinSide:
		return SplitAtEdge, MinSide - after
	case ref.searched && n < MinDays:
		return TooFewDays, 2*MinDays - n // MinDays are tested, but are seldom enough
	default:
		return "", 0
	}
}

// tooUncertain returns why a halving is not ruled out, if so, and how many more days would
// help. It is a test of non-inferiority.
func (a *analysis) tooUncertain() (reason Reason, more int) {
	n := len(a.days)
	ref := a.reference()
	doubt := a.nearMiss.p <= borderlineLevel

	// How many times too wide the errors are.
	blindest, sharpest := 0.0, math.Inf(1)
	for _, m := range a.primary() {
		p, ok := m.power(ref)
		if !ok {
			continue
		}
		bound := m.damped(math.Log(HoldingFactor), ref.at)
		sharpest = min(sharpest, p.detectable/m.damped(math.Log(incidentFactor), ref.at))
		switch {
		case p.upper() < bound:
		case p.shift > p.margin && a.thinnedOut(m, ref):
		case p.shift > p.margin:
			doubt = true
		case m.spans(ref.at):
			blindest = max(blindest, 1.01, roomToHold*p.margin/bound)
		case p.shift > bound/2: // what little can be compared looks bad
			doubt = true
		}
	}
	// Errors shrink with the root of the days.
	wide := max(blindest, sharpest)
	needed := max(MinSide, math.Ceil(float64(n)*(wide*wide-1)))
	switch {
	case math.IsInf(sharpest, 1):
		return TooFewDays, MinDays
	case doubt:
		return Borderline, max(MinDays, n/4)
	case wide <= 1:
		return "", 0
	case needed > patience:
		return TooNoisy, 0
	default:
		return TooNoisy, int(needed)
	}
}

// widerWindow returns the window, in days, that takes in the older logs. It is 0 if
// there are none, or if it would still hold too few days to test.
func (a *analysis) widerWindow() int {
	o := a.opts
	least := MinDays
	switch {
	case len(a.days) == 0:
		least = 1 // it would at least have figures to show
	case o.Split != 0:
		least = 2 * MinSide
	}
	if window := int(o.Until-o.Oldest) + 1; o.Oldest != 0 && o.Oldest < o.From && window >= least {
		return window
	}
	return 0
}

// thinnedOut reports whether a fall in a share is only a rise in other work: another
// metric of the same count rules out that it halved.
func (a *analysis) thinnedOut(share *measure, ref reference) bool {
	return !share.matters(ref.at, worse) && slices.ContainsFunc(a.measures, func(m *measure) bool {
		if m.ID == share.ID || !slices.Equal(m.Num, share.Num) {
			return false
		}
		p, ok := m.power(ref)
		return ok && p.upper() < math.Log(HoldingFactor)
	})
}

// spans reports whether the measure has comparable data on most days around a date. One
// that doesn't, such as thinking across a change of model, can't be expected to rule
// anything out.
func (m *measure) spans(at stats.Span) bool {
	groups := m.data.groups(at)
	all, ok := m.contrast(together, groups)
	alike, _ := m.contrast(m.coarsest(), groups)
	return ok && 2*all.Clusters[stats.Control] > at.From-at.Lo && 2*all.Clusters[stats.Exposed] > at.To-at.From &&
		2*alike.Overlap > all.Overlap
}
