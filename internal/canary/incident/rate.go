package incident

import (
	"math"
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/stats"
)

// testRates compares the exposed days with those before and after them in one test, so that
// either edge is enough and two make it stronger.
//
// The tests of several rates are combined by Stouffer's method, since an incident that moves
// both a little is likelier than one that moves either alone. That takes them to be
// independent, which on placebo dates the two lengths of text are.
func (in *Incident) testRates(days []metric.Day, others []Incident) Result {
	r := Result{Outcome: NoEdge}
	var score float64
	large := false
	ruledOut := true
	for _, t := range in.Traces {
		m := t.Metric()
		m.PerModel = m.PerModel && in.Predecessor == ""
		e, ok := in.rateSample(days, t, others).compare(m)
		if !ok {
			continue
		}
		r.Changes = append(r.Changes, Change{t, e.Change})
		score += stats.NormalScore(e.P)
		along := func(factor float64) float64 { return float64(m.Worse) * math.Log(factor) }
		large = large || along(e.Change.Factor) >= math.Log(in.least(t))
		furthest := max(along(e.Change.Low), along(e.Change.High))
		ruledOut = ruledOut && furthest < math.Log(max(in.least(t), drift.LargeChange))
	}
	n := float64(len(r.Changes))
	switch {
	case n == 0:
	case stats.NormalTail(score/math.Sqrt(n)) <= level && large:
		r.Outcome = Seen
		r.Start, r.End = in.edges(days)
	case ruledOut:
		r.Outcome = Absent
	default:
		r.Outcome = Unclear
	}
	return r
}

// rateSample returns the days to compare a rate on.
func (in *Incident) rateSample(days []metric.Day, t Trace, others []Incident) sample {
	m := t.Metric()
	var confounding []Scope
	for _, o := range others {
		// One without an end lies under both groups, or the model would differ.
		if o.ID != in.ID && o.Until != 0 && slices.Contains(o.Traces, t) {
			confounding = append(confounding, o.Scopes...)
		}
	}
	mixed := slices.ContainsFunc(days, func(d metric.Day) bool { return d.Total()[record.CacheWrite1hTokens] > 0 })
	s := in.sample(days, &m, func(date metric.Date, c *metric.Cell, exposed bool) bool {
		return !t.obscured(c, mixed) && (exposed || !covered(confounding, date, c))
	})
	return s.withoutPartialDays(&in.Scopes[0]).nearEdges()
}

// edges returns the person's first exposed day, and the active day after their last, or 0.
func (in *Incident) edges(days []metric.Day) (start, end metric.Date) {
	dates := datesIn(in.Scopes, days)
	for d := len(days) - 1; days[d].Date > dates[len(dates)-1]; d-- {
		end = days[d].Date
	}
	return dates[0], end
}
