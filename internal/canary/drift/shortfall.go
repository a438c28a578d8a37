package drift

import (
	"math"
	"slices"
)

// shortfall returns why the absence of an alarm is not enough for Holding, or
// nil if it is.
func (a *analysis) shortfall() *Shortfall {
	n, y := len(a.days), a.yardstick()
	short := func(reason Reason, more int) *Shortfall {
		return &Shortfall{Reason: reason, ActiveDays: n, MoreDays: more, Window: a.widerWindow()}
	}
	switch after := n - y.at.from; {
	case n == 0:
		return short(NoDays, MinDays)
	case !y.searched && y.at.from < MinSide:
		return short(SplitAtEdge, 0)
	case !y.searched && after < MinSide:
		return short(SplitAtEdge, MinSide-after)
	case y.searched && n < MinDays:
		return short(TooFewDays, 2*MinDays-n) // MinDays are tested, but seldom settle it
	}

	// Errors shrink with the root of the days, so the square of how far one is
	// too wide says how many days it would take.
	blindest, sharpest, doubt := 0.0, math.Inf(1), a.worst.p <= borderlineLevel
	for _, c := range a.deciding() {
		if !leads(&c.Metric) {
			continue
		}
		r, ok := c.reach(y)
		if !ok {
			continue
		}
		bound := c.damped(math.Log(holdingFactor), y.at)
		sharpest = min(sharpest, r.detectable/c.damped(math.Log(incidentFactor), y.at))
		switch {
		case r.shift+r.margin < bound:
		case r.shift > r.margin && a.thinnedOut(c, y):
		case r.shift > r.margin:
			doubt = true
		case c.spans(y.at):
			blindest = max(blindest, 1.01, 1.5*r.margin/bound)
		case r.shift > bound/2: // what little can be compared looks bad
			doubt = true
		}
	}
	wide := max(blindest, sharpest)
	more := max(MinSide, math.Ceil(float64(n)*(wide*wide-1)))
	const patience = 180
	switch {
	case math.IsInf(sharpest, 1):
		return short(TooFewDays, MinDays)
	case doubt:
		return short(Borderline, max(MinDays, n/4))
	case wide <= 1:
		return nil
	case more > patience:
		return short(TooNoisy, 0)
	default:
		return short(TooNoisy, int(more))
	}
}

// widerWindow returns the window, in days, that takes in the older logs. It is 0 if
// there are none, or if it would still hold too few days to test.
func (a *analysis) widerWindow() int {
	o, least := a.opts, MinDays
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
func (a *analysis) thinnedOut(share *channel, y yardstick) bool {
	return !share.matters(y.at, worse) && slices.ContainsFunc(a.channels, func(c *channel) bool {
		if c.ID == share.ID || !slices.Equal(c.Num, share.Num) {
			return false
		}
		r, ok := c.reach(y)
		return ok && r.shift+r.margin < math.Log(holdingFactor)
	})
}

// spans reports whether the channel has comparable data on most days around a
// date. One that doesn't, such as thinking across a change of model, can't be
// expected to rule anything out.
func (c *channel) spans(at span) bool {
	sides := c.work.sides(at)
	all, ok := c.contrast(together, sides)
	alike, _ := c.contrast(c.loosest(), sides)
	return ok && 2*all.days[former] > at.from-at.lo && 2*all.days[latter] > at.to-at.from &&
		2*alike.overlap > all.overlap
}
