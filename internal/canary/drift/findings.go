package drift

import (
	"cmp"
	"slices"

	"cc-canary/internal/canary/metric"
)

// findings describes and explains every episode's changes.
func (a *analysis) findings(timeline []Event) []Finding {
	var findings []Finding
	for i := range a.episodes {
		e := &a.episodes[i]
		for _, c := range e.changes {
			c.at = e.at
			if f, ok := a.describe(&c); ok {
				a.attribute(&f, &c, e, timeline)
				e.findings = append(e.findings, f)
			}
		}
		findings = append(findings, e.findings...)
	}
	order := func(f Finding) int {
		switch {
		case f.Decisive:
			return 0
		case a.isWeak(f.Metric):
			return 3
		case f.Direction == Worse:
			return 1
		default:
			return 2
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(order(a)-order(b), cmp.Compare(a.P, b.P))
	})
	return findings
}

func (a *analysis) isWeak(id metric.ID) bool { return a.measuresFor(id)[0].Weak }

// describe returns a change as a finding that has no cause yet, or false if the episode's
// date is not this metric's after all.
func (a *analysis) describe(c *change) (Finding, bool) {
	raw, ok := c.contrast(c.coarsest(), a.groups(c.at))
	if !ok || c.sign*c.harm(raw.Change) <= 0 {
		return Finding{}, false
	}
	f := Finding{
		Metric: c.ID, Signal: c.Signal, Direction: DirectionOf(c.sign), Decisive: c.alarming(),
		Date: cmp.Or(a.opts.Split, a.days[c.at.From].Date), End: a.endOf(c.at), Days: c.at.To - c.at.From,
		Change: *estimateOf(raw.Widened(c.inflation(c.at))), P: c.p, Supporting: c.supporting,
	}
	sums := c.figures(c.at)
	f.Before, _ = c.Value(sums.before)
	f.After, _ = c.Value(sums.after)
	return f, true
}
