package drift

import (
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/stats"
)

// A rate for each call or reply falls when other calls multiply, as they do when a client
// brings new tools, though what it counts stays as it was. Its parts tell the two apart:
// what it counts, and the rest of its denominator, each for a unit of work. Both are
// signed as they move the rate.
type parts struct {
	own, rest *measure

	// openers is thinking in the first reply after a message alone, which no later call can
	// dilute. It is nil for other metrics.
	openers *measure
}

// CanBeDiluted reports whether a metric is a rate for each call or reply.
func CanBeDiluted(m *metric.Metric) bool {
	return slices.ContainsFunc(m.Den, func(c record.Counter) bool {
		return c == record.Replies || c == record.ToolCalls || c == record.CoveredCalls
	})
}

// perReply reports whether the measure is a rate for each reply.
func (m *measure) perReply() bool { return slices.Contains(m.Den, record.Replies) }

// undiluted returns the best measure of what a rate counts that other calls can't move.
func (m *measure) undiluted() *measure {
	parts := m.decompose()
	if parts.openers != nil && parts.openers.series != nil {
		return parts.openers
	}
	return parts.own
}

// workDone returns each cell's amount of work. That is mostly its changes to files. Turns
// steady it, and cover days without changes.
func (ds *dataset) workDone() []float64 {
	done := make([]float64, len(ds.cells))
	add := func(weight float64, counters ...record.Counter) {
		var total int64
		for d := range ds.totals {
			total += ds.totals[d].Sum(counters...)
		}
		for i, c := range ds.cells {
			done[i] += weight * float64(c.Counts.Sum(counters...)) / float64(max(total, 1))
		}
	}
	add(changesPerTurn, record.Edits, record.Writes)
	add(1, record.Turns)
	return done
}

// decompose returns the measure's parts. Few rates ever need them, so they are made on
// demand.
func (m *measure) decompose() *parts {
	if m.parts != nil {
		return m.parts
	}
	done := m.data.workDone()
	rest := slices.Clone(m.Denominators)
	if !m.perReply() { // a reply without it is still a reply
		for i := range rest {
			rest[i] = max(0, rest[i]-m.Numerators[i])
		}
	}
	m.parts = &parts{own: m.derived(slices.Clone(m.Numerators), done, m.Worse), rest: m.derived(rest, slices.Clone(done), -m.Worse)}
	if slices.Equal(m.Num, []record.Counter{record.ThinkingReplies}) {
		def := m.Metric
		def.Num = []record.Counter{record.ThinkingOpeners}
		def.Den = []record.Counter{record.OpeningReplies}
		openers := newMeasure(m.data, def)
		m.parts.openers = m.derived(openers.Numerators, openers.Denominators, m.Worse)
	}
	return m.parts
}

// diluted reports whether a rate's move over a span, in the direction of sign, may be due
// to its denominator alone. The stronger the case that the rest of that moved, the
// stronger must be the case that what the rate counts did.
func (m *measure) diluted(at stats.Span, sign float64) bool {
	rest := m.restTail(at, sign)
	if rest >= 1 {
		return false
	}
	if openers := m.decompose().openers; openers != nil && openers.series != nil {
		there, ok := openers.series.Fit(at)
		whole, okToo := m.series.Fit(at)
		if ok && okToo && sign*there.Shift >= max(m.least, openersKept*sign*whole.Shift) {
			return false
		}
	}
	own, ok := m.decompose().own.series.Fit(at)
	if !ok {
		return false
	}
	unproven := own.Tail(sign) > max(dilutionLevel, rest/dilutionOdds)
	slight := rest <= SuspectLevel && sign*own.Shift < m.least
	return unproven || slight
}

// clearlyDiluted reports whether other calls did move, and may be all that moved a rate.
func (m *measure) clearlyDiluted(at stats.Span, sign float64) bool {
	return m.restTail(at, sign) <= SuspectLevel && m.diluted(at, sign)
}

// restTail returns the p-value of the move in the rest of a rate's denominator, or 1 if
// there is no such thing to test.
func (m *measure) restTail(at stats.Span, sign float64) float64 {
	if !CanBeDiluted(&m.Metric) || m.series == nil {
		return 1
	}
	parts := m.decompose()
	if parts.own.series == nil || parts.rest.series == nil {
		return 1
	}
	return parts.rest.tailNear(at, sign)
}

// tailNear returns the p-value of a move over a span, or of a step on any of its days. A search
// for what that move explains would else find the date at which noise hides it best.
func (m *measure) tailNear(at stats.Span, sign float64) float64 {
	s := m.scanner(at)
	here, ok := s.Fit(at)
	if !ok {
		return 1
	}
	p := here.Tail(sign)
	from, ok := s.BestStep(sign)
	if !ok {
		return p
	}
	best, ok := s.Fit(stats.Step(at.Lo, from, at.Hi))
	if !ok || sign*best.T() < 1 {
		return p
	}
	return min(p, best.Tail(sign)*s.StepTests(sign*best.T()))
}
