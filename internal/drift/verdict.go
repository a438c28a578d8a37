package drift

import (
	"math"
	"slices"

	"cc-canary/internal/metric"
)

// judge sets the verdict and what goes with it.
func (a *analysis) judge(r *Result) {
	r.P = a.worst.p
	for i := range r.Metrics {
		s := r.Metrics[i].Sensitivity
		if s == nil || !leads(&r.Metrics[i].Metric) {
			continue
		}
		if r.Sensitivity == nil || math.Abs(math.Log(s.Detectable)) < math.Abs(math.Log(r.Sensitivity.Detectable)) {
			r.Sensitivity = s
		}
	}
	for i := range a.episodes {
		e := &a.episodes[i]
		found := slices.DeleteFunc(slices.Clone(e.findings), func(f Finding) bool { return !f.Decisive })
		if !e.lead.alarming() || len(found) == 0 {
			continue
		}
		r.P, r.Ongoing = min(r.P, e.lead.p), r.Ongoing || found[0].Ongoing()
		if unmet := e.unmet(found); r.Verdict == "" || len(unmet) < len(r.Unmet) {
			r.Verdict, r.Unmet, r.Signals = Suspected, unmet, signalsOf(found)
		}
	}
	switch {
	case r.Verdict == Suspected && len(r.Unmet) == 0:
		r.Verdict = Confirmed
	case r.Verdict == "":
		r.Verdict = Holding
		if r.Shortfall = a.shortfall(); r.Shortfall != nil {
			r.Verdict = Inconclusive
		}
	}
}

// unmet returns what an episode's findings lack to confirm a regression. Each
// criterion in turn must leave two signals standing, or all that there were.
func (e *episode) unmet(found []Finding) []Criterion {
	var unmet []Criterion
	need := min(2, len(signalsOf(found)))
	if need < 2 {
		unmet = append(unmet, TwoSignals)
	}
	for _, test := range []struct {
		criterion Criterion
		fails     func(Finding) bool
	}{
		{StrongEvidence, func(f Finding) bool { return e.lead.p > confirmLevel || !e.strong(e.find(f.Metric)) }},
		{WithinProjects, func(f Finding) bool { return f.Cause == CauseMix || f.Cause == CauseProject }},
		{NotOwnSetting, func(f Finding) bool {
			return f.Class != ModelSide && (f.Cause == CauseEffort || f.Cause == CauseModel)
		}},
		{NotLogging, func(f Finding) bool { return f.Cause == CauseLogging }},
	} {
		if left := slices.DeleteFunc(slices.Clone(found), test.fails); len(signalsOf(left)) < need {
			unmet = append(unmet, test.criterion)
		} else {
			found = left
		}
	}
	return unmet
}

func signalsOf(findings []Finding) []metric.Signal {
	var signals []metric.Signal
	for _, f := range findings {
		if !slices.Contains(signals, f.Signal) {
			signals = append(signals, f.Signal)
		}
	}
	return signals
}

// shortfall returns why the absence of an alarm is not enough for Holding, or
// nil if it is.
func (a *analysis) shortfall() *Shortfall {
	n, y := len(a.days), a.yardstick()
	short := func(reason Reason, more int) *Shortfall {
		s := &Shortfall{Reason: reason, ActiveDays: n, MoreDays: more}
		if o := a.opts; o.Oldest != 0 && o.Oldest < o.From && o.Oldest <= o.Until {
			s.Window = int(o.Until-o.Oldest) + 1
		}
		return s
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
		c = plainest(a.channelsFor(c.ID), y.at)
		r, ok := c.reach(y)
		if !ok {
			continue
		}
		bound := c.damped(math.Log(holdingFactor), y.at)
		sharpest = min(sharpest, r.detectable/c.damped(math.Log(incidentFactor), y.at))
		switch {
		case r.shift+r.margin < bound:
		case r.shift > r.margin:
			doubt = true
		case c.spans(y.at):
			blindest = max(blindest, 1.01, 1.5*r.margin/bound)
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
