package drift

import (
	"cmp"
	"slices"

	"cc-canary/internal/canary/metric"
)

// An episode is the changes, one for each metric, that go the same way over the
// same days.
type episode struct {
	at      span
	lead    change
	changes []change // strongest first; the joint one is never one of them

	findings []Finding // the changes, once they are explained
}

// episodes groups changes, those that raise an alarm first. With a date that was
// searched for, it tests the other metrics there, and lets all of them settle it.
func episodes(changes []change, channels []*channel, searched bool) []episode {
	slices.SortStableFunc(changes, func(a, b change) int {
		return cmp.Or(cmp.Compare(rank(&a), rank(&b)), byEvidence(a, b))
	})
	var all []episode
	for len(changes) > 0 {
		e := episode{at: changes[0].at, lead: changes[0]}
		changes = slices.DeleteFunc(changes, func(c change) bool {
			if c.sign != e.lead.sign || !c.agrees(e.at) {
				return false
			}
			e.add(c)
			return true
		})
		if searched {
			e.addSupport(channels, changes, all)
			e.settle()
		}
		if len(e.changes) > 0 {
			all = append(all, e)
		}
	}
	return all
}

func rank(c *change) int {
	switch {
	case c.alarming():
		return 0
	case c.role == Decides:
		return 1
	default:
		return 2
	}
}

func (e *episode) add(c change) {
	if !c.joint() && e.find(c.ID) == nil {
		e.changes = append(e.changes, c)
	}
}

func (e *episode) find(id metric.ID) *change {
	for i := range e.changes {
		if e.changes[i].ID == id {
			return &e.changes[i]
		}
	}
	return nil
}

// agrees reports whether a span accounts for the change about as well as its own.
func (c *change) agrees(at span) bool {
	const slack = 5 // in log likelihood
	if max(c.at.from-at.from, at.from-c.at.from, c.at.to-at.to, at.to-c.at.to) <= nearby {
		return true
	}
	if at.from <= c.at.lo || at.from >= c.at.hi {
		return false
	}
	s := newScanner(c.series.within(c.at.lo, c.at.hi))
	return s.support(c.at, c.sign)-s.support(at, c.sign) < slack
}

// addSupport tests at the episode's date the metrics that have no change of
// their own to tell. One date needs no search, so smaller changes show.
func (e *episode) addSupport(channels []*channel, pending []change, earlier []episode) {
	told := func(id metric.ID) bool {
		same := func(c change) bool { return c.ID == id && c.sign == e.lead.sign }
		return slices.ContainsFunc(pending, same) ||
			slices.ContainsFunc(earlier, func(o episode) bool { return slices.ContainsFunc(o.changes, same) })
	}
	var support []change
	for _, c := range channels {
		// Only an alarm can bring in a metric that would raise one.
		if c.series == nil || told(c.ID) || c.role == Decides && e.lead.role != Decides {
			continue
		}
		found, ok := c.testAt(e.at, c.supportBudget())
		if !ok || found.sign != e.lead.sign || found.p > suspectLevel {
			continue
		}
		found.supporting = true
		support = append(support, found)
	}
	slices.SortStableFunc(support, byEvidence)
	for _, c := range support {
		e.add(c)
	}
	if e.lead.joint() && !slices.ContainsFunc(e.changes, func(c change) bool { return c.role == Decides }) {
		e.changes = slices.DeleteFunc(e.changes, func(c change) bool { return c.supporting })
	}
}

// settle moves the episode's ends to where its signals together put them. The
// metrics of one signal move together, so only the strongest of each has a say.
func (e *episode) settle() {
	var scanners []*scanner
	heard := map[metric.Signal]bool{}
	for _, c := range e.changes {
		if !heard[c.Signal] && c.role == e.lead.role {
			heard[c.Signal] = true
			scanners = append(scanners, newScanner(c.series.within(e.at.lo, e.at.hi)))
		}
	}
	// Of two dates that fit about as well, one with a new model or the like is the likelier.
	const landmarkSupport = 2
	best, landmarks := 0.0, e.lead.work.landmarks()
	try := func(at span) {
		var support float64
		for _, s := range scanners {
			support += s.support(at, e.lead.sign)
		}
		if landmarks[at.from] {
			support += landmarkSupport
		}
		if support > best+1e-9 {
			best, e.at = support, at
		}
	}
	try(e.at)
	for at, from := e.at, e.at.lo+MinSide; from <= at.to-MinSide; from++ {
		try(span{at.lo, from, at.to, at.hi})
	}
	for at, to := e.at, e.at.from+MinSide; at.recovered() && to <= at.hi-MinSide; to++ {
		try(span{at.lo, at.from, to, at.hi})
	}
}

// strong reports whether a change of the episode is significant at the level of
// a confirmed regression. Once one is, the others need no search.
func (e *episode) strong(c *change) bool {
	if c.p <= confirmLevel {
		return true
	}
	at, ok := c.testAt(e.at, c.supportBudget())
	return ok && at.sign == c.sign && at.p <= confirmLevel
}
