package drift

import (
	"cmp"
	"math"
	"slices"
)

// The directions of a change, as signs of a series' shift.
const (
	worse  = 1.0
	better = -1.0
)

// A change is a shift in one channel.
type change struct {
	*channel
	at    span
	sign  float64
	shift float64
	p     float64 // allowing for every date and metric tried

	supporting bool // tested only at the date of another change
}

func (c *change) alarming() bool { return c.sign == worse && c.role == Decides }

func byEvidence(a, b change) int { return cmp.Compare(a.p, b.p) }

// testAt returns the change over a span that was fixed beforehand, given the
// channel's part of the budget. It returns false if there is none that matters.
func (c *channel) testAt(at span, budget float64) (change, bool) {
	f, ok := c.series.fit(at)
	if !ok || f.shift == 0 {
		return change{}, false
	}
	sign := math.Copysign(1, f.shift)
	found := change{channel: c, at: at, sign: sign, shift: f.shift, p: min(1, c.tail(&f, at, sign)/budget)}
	return found, found.p < 1 && c.matters(at, sign) &&
		!newScanner(c.series.within(at.lo, at.hi)).restsOnOneDay(at, sign)
}

// candidates returns the likeliest step and dip in each direction among the
// active days lo..hi, as far as they matter, the best account first.
func (c *channel) candidates(lo, hi int, budget float64) []change {
	part := c.series.within(lo, hi)
	if len(part.day) < MinDays {
		return nil
	}
	s := newScanner(part)
	var found []change
	try := func(at span, sign, budget float64, tries func(float64) float64) {
		f, ok := part.fit(at)
		if !ok || sign*f.t() < 1 {
			return
		}
		p := c.tail(&f, at, sign) * tries(sign*f.t()) / budget
		if p < 1 && !s.restsOnOneDay(at, sign) && (!at.recovered() || c.hasEdges(at, sign)) && c.matters(at, sign) {
			found = append(found, change{channel: c, at: at, sign: sign, shift: f.shift, p: p})
		}
	}
	dips := dipBudget
	if c.joint() {
		dips = jointDipBudget
	}
	worst, best := s.bestDips()
	for _, d := range []struct {
		sign float64
		run  [2]int
	}{{worse, worst}, {better, best}} {
		if a, ok := s.bestStep(d.sign); ok {
			try(step(lo, part.day[a], hi), d.sign, budget*(1-dips), s.stepTries)
		}
		// A good spell that outlasts the days before it is the norm, and its end
		// is a step for the worse.
		if a, b := d.run[0], d.run[1]; a < b && (d.sign == worse || b-a <= a) {
			try(span{lo, part.day[a], part.day[b], hi}, d.sign, budget*dips, s.dipTries)
		}
	}
	slices.SortStableFunc(found, byEvidence)
	return found
}

// hasEdges reports whether both the start and the end of a dip are changes in
// their own right. Otherwise it is a step with a few odd days beside it.
func (c *channel) hasEdges(at span, sign float64) bool {
	const level = 0.02
	onset, ok := c.series.fit(at.onset())
	if !ok || onset.tail(sign) > level {
		return false
	}
	recovery, ok := c.series.fit(at.recovery())
	return ok && recovery.tail(-sign) <= level
}

// search returns the changes that chance does not explain, oldest first, given
// the candidates of all days. It looks again on each side of the first.
func (c *channel) search(candidates []change) []change {
	if len(candidates) == 0 || candidates[0].p > suspectLevel {
		return nil
	}
	first := candidates[0]
	parts := [][2]int{{first.at.lo, first.at.from}, {first.at.from, first.at.to}}
	if first.at.recovered() {
		parts[1] = [2]int{first.at.to, first.at.hi}
	}
	found := []change{first}
	for _, part := range parts {
		if more := c.candidates(part[0], part[1], c.budget/4); len(more) > 0 && more[0].p <= suspectLevel {
			found = append(found, more[0])
		}
	}
	slices.SortFunc(found, func(a, b change) int { return a.at.from - b.at.from })
	return joinSteps(found)
}

// joinSteps tells a step and its undoing as one dip, and limits every change's
// days to those between its neighbours.
func joinSteps(found []change) []change {
	var told []change
	for _, next := range found {
		if len(told) == 0 {
			told = append(told, next)
			continue
		}
		last := &told[len(told)-1]
		if last.at.recovered() && last.at.to <= next.at.from {
			last.at.hi, next.at.lo = max(next.at.from, last.at.to+1), last.at.to
			told = append(told, next)
			continue
		}
		before, during := last.at.from-last.at.lo, next.at.from-last.at.from
		undone := next.sign != last.sign && !next.at.recovered() && (last.sign == worse || during <= before)
		if undone && last.returns(span{last.at.lo, last.at.from, next.at.from, next.at.hi}) {
			last.at.to, last.at.hi, last.p = next.at.from, next.at.hi, min(last.p, next.p)
			continue
		}
		last.at.to, last.at.hi, next.at.lo = next.at.from, next.at.from, last.at.from
		told = append(told, next)
	}
	return told
}

// returns reports whether the level after a span is about that before it.
func (c *channel) returns(at span) bool {
	onset, ok := c.series.fit(at.onset())
	recovery, okToo := c.series.fit(at.recovery())
	return ok && okToo && math.Abs(onset.shift+recovery.shift) < math.Abs(onset.shift)/2
}
