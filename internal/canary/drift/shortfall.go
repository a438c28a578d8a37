package drift

import (
	"math"
	"slices"

	"cc-canary/internal/canary/metric"
)

// shortfall returns what is ruled out, and why the absence of an alarm is not enough for
// Holding, or nil if it is.
func (a *analysis) shortfall() ([]Bound, *Shortfall) {
	s := &Shortfall{ActiveDays: len(a.days)}
	s.Reason, s.MoreDays = a.tooFewDays()
	brief := a.start > 0 && len(a.days)-a.start < MinSide && a.opts.Until-a.opts.From+1 < briefWindow
	if s.Reason == "" && brief {
		s.Reason = TooFewDays
		s.ActiveDays -= a.start
	}
	if (s.Reason == NoDays || brief) && len(a.opts.Earlier) > 0 {
		s.Window = int(a.opts.Until-a.opts.Earlier[0].Date) + 1
	}
	if s.Reason != "" {
		return nil, s
	}
	if date, ok := a.alarmElsewhere(); ok {
		s.Reason = OtherDate
		s.Date = date
		return nil, s
	}
	bounds := a.bounds()
	var told []Bound
	for _, b := range bounds {
		told = append(told, b.Bound)
	}
	s.Reason, s.MoreDays = a.tooUncertain(bounds)
	switch {
	case s.Reason == "":
		return told, nil
	case s.Reason == Borderline && a.nearMiss.p <= borderlineLevel:
		s.Metric = a.nearMiss.ID
	case s.Reason == Borderline:
		first := slices.IndexFunc(bounds, func(b bound) bool { return b.Outcome == LooksWorse })
		s.Metric = bounds[first].Metric
		if bounds[first].otherCallsRose {
			s.Reason = OtherCalls
		}
	}
	return told, s
}

// alarmElsewhere returns the date of the alarm that a search raises, where a date was given.
// That the given date is clear is then no comfort.
func (a *analysis) alarmElsewhere() (metric.Date, bool) {
	if a.opts.Split == 0 {
		return 0, false
	}
	searched := newAnalysis(a.dataset, a.metrics, Options{From: a.opts.From})
	searched.start = a.start
	searched.test()
	alarms := searched.alarms()
	if len(alarms) == 0 {
		return 0, false
	}
	return a.days[alarms[0].at.From].Date, true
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

// tooUncertain returns why the bounds are not enough for Holding, if so, and how many more
// days would help.
func (a *analysis) tooUncertain(bounds []bound) (reason Reason, more int) {
	n := len(a.days)
	ref := a.reference()
	outcomes := map[Outcome]bool{}
	var wide float64 // how many times too wide the errors are
	for _, b := range bounds {
		outcomes[b.Outcome] = true
		wide = max(wide, b.tooWide)
	}
	sharpest := math.Inf(1)
	for _, m := range a.primary() {
		if p, ok := m.power(ref); ok {
			sharpest = min(sharpest, p.detectable/m.damped(math.Log(incidentFactor), ref.at))
		}
	}
	// Errors shrink with the root of the days.
	wide = max(wide, sharpest)
	needed := max(MinSide, math.Ceil(float64(n)*(wide*wide-1)))
	switch {
	case outcomes[LooksWorse] || a.nearMiss.p <= borderlineLevel:
		return Borderline, max(MinDays, n/4)
	case math.IsInf(sharpest, 1) || !outcomes[Held] && !outcomes[Uncertain]:
		return TooFewDays, MinDays
	case wide <= 1:
		return "", 0
	case needed > patience:
		return TooNoisy, 0
	default:
		return TooNoisy, int(needed)
	}
}
