package incident

import (
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// A sample is the days that can show a trace, oldest first.
type sample []sampleDay

// A sampleDay is the exposed work of a day, or its other work, whichever is more. The day is
// the unit of every test, so it can't be in both groups.
type sampleDay struct {
	date    metric.Date
	exposed bool
	cells   []*metric.Cell
	sum     metric.Ratio
}

// sample sorts the work that keep accepts into exposed and unexposed days.
//
// Work that was only possibly exposed counts as unexposed. If it was affected after all, the
// groups are more alike for it, so that can hide an incident but never make one up.
func (in *Incident) sample(days []metric.Day, m *metric.Metric, keep func(date metric.Date, c *metric.Cell, exposed bool) bool) sample {
	var s sample
	for d := range days {
		date := days[d].Date
		with := sampleDay{date: date, exposed: true}
		without := sampleDay{date: date}
		for i := range days[d].Cells {
			c := &days[d].Cells[i]
			group := &without
			if covered(in.Scopes, date, c) {
				group = &with
			}
			if r := m.Of(c); r.Den > 0 && (group.exposed || in.isBaseline(&c.Context)) && keep(date, c, group.exposed) {
				group.cells = append(group.cells, c)
				group.sum.Add(r)
			}
		}
		switch {
		case with.sum.Den > without.sum.Den:
			s = append(s, with)
		case without.sum.Den > 0:
			s = append(s, without)
		}
	}
	return s
}

// isBaseline reports whether unexposed work is of a kind to compare the exposed with.
func (in *Incident) isBaseline(c *record.Context) bool {
	if in.Predecessor != "" {
		return c.Model == in.Predecessor
	}
	return in.Scopes[0].concerns(c)
}

// exposed returns the number of exposed days.
func (s sample) exposed() int {
	n := 0
	for _, d := range s {
		if d.exposed {
			n++
		}
	}
	return n
}

// nearEdges returns the days that are within reach of a day of the other group.
func (s sample) nearEdges() sample {
	var near sample
	for i, d := range s {
		for _, other := range s[max(0, i-reach):min(len(s), i+reach+1)] {
			if other.exposed != d.exposed && max(other.date-d.date, d.date-other.date) <= reachDays {
				near = append(near, d)
				break
			}
		}
	}
	return near
}

// withoutPartialDays leaves out the exposed days on which a scope with a last day begins or
// ends, if enough others remain. The hour of a change on the vendor's servers is not known,
// and its date is that of another time zone, so such a day is partly of each group.
func (s sample) withoutPartialDays(scope *Scope) sample {
	var whole sample
	for _, d := range s {
		if !d.exposed || scope.Until == 0 || d.date != scope.From && d.date != scope.Until {
			whole = append(whole, d)
		}
	}
	if whole.exposed() < drift.MinSide {
		return s
	}
	return whole
}

// compare tests the metric on the exposed days against the others.
func (s sample) compare(m metric.Metric) (drift.Exposure, bool) {
	days := make([]metric.Day, len(s))
	var exposed []metric.Date
	for i, d := range s {
		days[i] = metric.Day{Date: d.date, Cells: make([]metric.Cell, len(d.cells))}
		for j, c := range d.cells {
			days[i].Cells[j] = *c
		}
		if d.exposed {
			exposed = append(exposed, d.date)
		}
	}
	return drift.CompareExposed(days, m, func(d *metric.Day) bool { return slices.Contains(exposed, d.Date) })
}
