package spend

import (
	"maps"
	"slices"
	"time"

	"cc-canary/internal/canary/record"
)

// A step is a reply, or something between two replies that bears on the second.
type step struct {
	*origin
	counts
	seconds         int64
	thread          uint64 // 0 for the main one
	server, failure uint64 // as in a [record.Origin]
	calls           []record.Entry

	bill  *bill // nil outside the period
	cost  Money
	usage usage // as one request: around an advisor, a reply is billed for its context again

	// The rest is for a reply whose place in its thread is known.

	previous *step // the thread's reply before; nil for its first
	since    interval
	start    int64 // the context that the session started with
	rebuilt  int64 // tokens that the previous reply left in the cache, and that were written again
	cause    Cause // of that
}

// unknownThread is that of all subagents that a log does not tell apart.
const unknownThread = 1

// isRequest reports whether a step is one reply to a context.
func (s *step) isRequest() bool { return s.ordered && s.has(record.Replies) && s.usage.context() > 0 }

// old returns the tokens of the context that an earlier reply had paid to store.
func (s *step) old() int64 { return s.usage[cacheRead] + s.rebuilt }

// savedBy returns how much less another usage would have cost.
func (s *step) savedBy(u usage) Money { return s.bill.rates.cost(s.usage) - s.bill.rates.cost(u) }

// rebuildCost returns what writing the old context again cost beyond reading it.
func (s *step) rebuildCost() Money { return s.savedBy(s.usage.readAgain(s.rebuilt)) }

// contextCost returns the cost of the context between two positions in it.
func (s *step) contextCost(from, to int64) Money {
	var cost Money
	var position int64
	for kind, n := range s.usage[:output] {
		cost += s.bill.rates[kind] * Money(max(0, min(position+n, to)-max(position, from)))
		position += n
	}
	return cost
}

// gap returns the time since the thread's previous reply, which there must be.
func (s *step) gap() time.Duration { return time.Duration(s.seconds-s.previous.seconds) * time.Second }

// replay goes through the sessions of a period, and returns its bills. It passes visit
// each session's steps in the period, which are valid until the next call. Their earlier
// steps are replayed too, as those leave a cache behind.
//
// usualStart stands in for the starting context of a session that was resumed.
func (t *Timeline) replay(period span, o Options, usualStart int64, visit func(session uint64, steps []*step)) bills {
	const quarter = 15 * 60
	index := map[billKey]*bill{}
	var steps, within []*step
	for _, session := range t.sessionsIn(period, o.Session) {
		steps = t.decode(session.data, steps)
		within = within[:0]
		threads := map[uint64]*thread{}
		before := &step{}
		for _, s := range steps {
			if threads[s.thread] == nil {
				threads[s.thread] = &thread{start: usualStart}
			}
			threads[s.thread].add(s)
			if !period.holds(s.seconds) {
				continue
			}
			// Most steps have the bill of the one before: no zone starts a day within a quarter of an hour.
			s.bill = before.bill
			if s.origin != before.origin || s.seconds/quarter != before.seconds/quarter {
				s.bill = openBill(index, s, o)
			}
			s.bill.add(s)
			within = append(within, s)
			before = s
		}
		visit(session.hash, within)
	}
	return slices.Collect(maps.Values(index))
}

// bills returns those of a period.
func (t *Timeline) bills(period span, o Options) bills {
	return t.replay(period, o, 0, func(uint64, []*step) {})
}
