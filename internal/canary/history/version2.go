package history

import "cc-canary/internal/canary/record"

// Version 2 has no readings and no weights. A log may end in a checkpoint, from which
// a file that had grown was read on. A record starts with twice the number of its
// origin, plus one if it is a sum that came from version 1, and then of how many.
// Origins are numbered as shapes are, and each is stored as a change of the one before.

// readVersion2 converts a log's block. It returns no log for the start of a file
// that a run had no time to finish, which never counted.
func readVersion2(in *cursor) *Log {
	const partial = 3
	l, state := in.logStart()
	if state == partial {
		return nil
	}
	l.Archive = state != 0
	var origins []*record.Origin
	convert(l, in, func(d *decoder) (ids int64) {
		reference := d.int()
		ids = 1
		if reference%2 == 1 {
			ids = d.int()
		}
		d.record.Origin = lookUp(&d.cursor, reference/2, &origins, func() *record.Origin {
			d.readChanges()
			return new(d.origin)
		})
		d.readRest(1)
		return ids
	})
	return l
}

// convert encodes an earlier version's log anew, or breaks the cursor of its block.
// next reads a record, and says how many it is the sum of.
//
// A sum becomes a record for each of its ids, with all the counts in the first. They
// outweigh any other copy, which could not be taken out of the sum, and a smaller sum.
func convert(l *Log, block *cursor, next func(*decoder) (ids int64)) {
	var b Builder
	var d decoder
	for d.start(l); len(d.data) > 0; {
		ids := next(&d)
		if d.broken || ids == 0 || ids > int64(l.len()-b.len()) {
			block.fail()
			return
		}
		weight := weigh(&d.record)
		if ids > 1 {
			weight = 1<<62 + uint64(ids)
		}
		for range ids {
			d.record.ID = l.id(b.len())
			b.add(&d.record, weight)
			d.record.Tally = d.record.Tally[:0]
		}
	}
	l.encoded = b.Log().encoded
}
