package spend

import (
	"maps"
	"slices"
	"time"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// A bill is the sum of the replies of one origin on one day, at one tariff.
type bill struct {
	billKey
	rates  rates
	priced bool

	replies int64
	usage   usage
	steady  usage // the usage if no cache had been rebuilt
	cost    [numKinds]Money
}

type billKey struct {
	origin    *record.Origin
	date, utc metric.Date
}

func (k billKey) tariff() tariff {
	o := k.origin
	return tariff{model: o.Model, day: k.utc, tier: o.Tier, fast: o.Fast, regional: o.Regional}
}

func (b *bill) total() Money {
	var sum Money
	for _, cost := range b.cost {
		sum += cost
	}
	return sum
}

// A step is an event with its price and its place in its thread.
type step struct {
	*event
	reuse
	bill   *bill
	cost   Money
	steady usage // the usage if the cache had not been rebuilt
}

// ordered reports whether each record of an origin is one thing that happened at
// a known time. Histories of version 1 kept sums for each quarter of an hour.
func ordered(o *record.Origin) bool { return o.Revision > 1 }

// A replay goes through the sessions of a ledger, and bills their replies.
type replay struct {
	Options
	bills []*bill // in the order that they were opened
	index map[billKey]*bill

	// The last event's bill, which mostly is the next one's too.
	last    *bill
	quarter int64
}

// replay passes visit the steps of each session that may reach into the days from
// a date to o.Until, in an order that does not depend on that of the records. It
// returns the bills of all those steps.
func (l *Ledger) replay(o Options, from metric.Date, visit func(session uint64, steps []step)) []*bill {
	r := replay{Options: o, index: map[billKey]*bill{}}
	var decoder sessionDecoder
	var steps []step
	for _, session := range slices.Sorted(maps.Keys(l.sessions)) {
		log := l.sessions[session]
		if o.Session != 0 && session != o.Session || o.dateOf(log.latest) < from || o.dateOf(log.first) > o.Until {
			continue
		}
		steps = r.steps(decoder.decode(log, l.origins), steps[:0])
		visit(session, steps)
	}
	return r.bills
}

func (o *Options) dateOf(seconds int64) metric.Date {
	return metric.DateOf(time.Unix(seconds, 0).In(o.Zone))
}

// steps appends a step for each event of one session.
func (r *replay) steps(events []event, steps []step) []step {
	caches := map[uint64]cache{}
	for i := range events {
		e := &events[i]
		s := step{event: e, bill: r.billOf(e), reuse: reuse{first: true}}
		// Subagents run side by side: unless the log tells them apart, the reply
		// before may be another one's.
		if ordered(e.origin) && (!e.origin.Agent || e.thread != 0) {
			c := caches[e.thread]
			c.compacted = c.compacted || e.compactions > 0
			if e.replies > 0 && e.usage.context() > 0 {
				s.reuse = c.advance(e)
			}
			caches[e.thread] = c
		}
		s.steady = e.usage.withoutRebuild(s.rebuilt)

		b := s.bill
		b.replies += e.replies
		b.usage.add(&e.usage)
		b.steady.add(&s.steady)
		for kind, n := range e.usage {
			cost := b.rates.of(kind, n)
			b.cost[kind] += cost
			s.cost += cost
		}
		steps = append(steps, s)
	}
	return steps
}

func (r *replay) billOf(e *event) *bill {
	// No time zone starts a day within a quarter of an hour.
	quarter := e.seconds / (15 * 60)
	if r.last != nil && r.last.origin == e.origin && r.quarter == quarter {
		return r.last
	}
	key := billKey{e.origin, r.dateOf(e.seconds), metric.DateOf(time.Unix(e.seconds, 0).UTC())}
	b := r.index[key]
	if b == nil {
		b = &bill{billKey: key}
		b.rates, b.priced = key.tariff().rates(r.Prices)
		r.index[key] = b
		r.bills = append(r.bills, b)
	}
	r.last = b
	r.quarter = quarter
	return b
}

// between returns the bills of some days, both included.
func between(bills []*bill, from, until metric.Date) []*bill {
	var within []*bill
	for _, b := range bills {
		if b.date >= from && b.date <= until {
			within = append(within, b)
		}
	}
	return within
}
