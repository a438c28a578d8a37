package drift

import (
	"math"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// A rate for each call or reply falls when other calls multiply, as they do when a
// client brings new tools, though what it counts stays as it was. Its parts tell
// the two apart: what it counts, and the rest of its denominator, each for a
// piece of work. Both are signed as they move the rate.
type parts struct{ own, rest *channel }

// perActivity reports whether a metric is a rate for each call or reply.
func perActivity(m *metric.Metric) bool {
	return slices.ContainsFunc(m.Den, func(c record.Counter) bool {
		return c == record.Replies || c == record.ToolCalls || c == record.CoveredCalls
	})
}

// pieces returns each cell's amount of work. That is mostly its changes to files,
// as a turn can be of any length. Turns steady it, and cover days without changes.
func (w *work) pieces() []float64 {
	pieces := make([]float64, len(w.cells))
	add := func(say float64, counters ...record.Counter) {
		var total int64
		for d := range w.totals {
			total += w.totals[d].Sum(counters...)
		}
		for i, c := range w.cells {
			pieces[i] += say * float64(c.Counts.Sum(counters...)) / float64(max(total, 1))
		}
	}
	add(3, record.Edits, record.Writes)
	add(1, record.Turns)
	return pieces
}

// split returns the channel's parts. Few rates ever need them, so they are made
// on demand.
func (c *channel) split() *parts {
	if c.parts == nil {
		pieces, rest := c.work.pieces(), make([]float64, len(c.num))
		for i := range rest {
			rest[i] = max(0, c.den[i]-c.num[i])
		}
		c.parts = &parts{
			own:  &channel{Metric: c.Metric, work: c.work, num: c.num, den: pieces},
			rest: &channel{Metric: c.Metric, work: c.work, num: rest, den: pieces},
		}
		c.parts.rest.Worse = -c.Worse
		for _, part := range []*channel{c.parts.own, c.parts.rest} {
			if part.buildRates(); part.series != nil && len(c.series.levels) > 1 {
				part.series = part.untamed.tamed(part.projectShares())
			}
		}
	}
	return c.parts
}

// diluted reports whether a rate's move over a span, in the direction of sign, may
// be due to its denominator alone. The stronger the case that the rest of that
// moved, the stronger must be the case that what the rate counts did.
func (c *channel) diluted(at span, sign float64) bool {
	rest := c.crowding(at, sign)
	if rest >= 1 {
		return false
	}
	own, ok := c.split().own.series.fit(at)
	return ok && (own.tail(sign) > max(dilutionProof, rest/dilutionOdds) || rest <= suspectLevel && sign*own.shift < c.least)
}

// crowded reports whether other calls clearly moved, and may be all that moved a rate.
func (c *channel) crowded(at span, sign float64) bool {
	return c.crowding(at, sign) <= suspectLevel && c.diluted(at, sign)
}

// crowding returns the chance of the rest of a rate's denominator moving as it did,
// or 1 if there is no such thing to test. A step on any of the span's days counts,
// as a search would else find the nearby date at which noise hides it best.
func (c *channel) crowding(at span, sign float64) float64 {
	if !perActivity(&c.Metric) || c.series == nil || c.split().own.series == nil || c.split().rest.series == nil {
		return 1
	}
	rest := c.split().rest.series.within(at.lo, at.hi)
	f, ok := rest.fit(at)
	if !ok {
		return 1
	}
	p, s := f.tail(sign), newScanner(rest)
	if a, ok := s.bestStep(sign); ok {
		if f, ok := rest.fit(step(at.lo, rest.day[a], at.hi)); ok && sign*f.t() >= 1 {
			p = min(p, f.tail(sign)*s.stepTries(sign*f.t()))
		}
	}
	return p
}

// diluted reports whether a team's shift in a rate may be due to other calls.
// Evidence holds no counts, so the sign of that is a like move in read share which
// reads per edit don't bear out.
func (g *group) diluted(t Trigger, shift float64, groups []*group) bool {
	if !perActivity(&g.Metric) {
		return false
	}
	fall := -float64(g.Worse) * shift
	along := func(id metric.ID) (shift, se float64, ok bool) {
		i := slices.IndexFunc(groups, func(o *group) bool { return o.ID == id })
		if i < 0 {
			return 0, 0, false
		}
		p := groups[i].poll(t)
		if len(p.members) < MinPeople {
			return 0, 0, false
		}
		shift, se = p.mean()
		return math.Copysign(1, fall) * shift, se, true
	}
	share, _, ok := along(metric.ReadShare)
	if !ok || share < math.Abs(fall)/3 {
		return false
	}
	own, se, ok := along(metric.ReadEdit)
	return ok && own < share && (normalTail(own/se) > confirmLevel || own < share/2)
}
