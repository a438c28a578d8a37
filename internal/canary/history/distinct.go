package history

import (
	"cmp"
	"slices"

	"cc-canary/internal/canary/record"
)

// Distinct is some logs' records, without the copies: a resumed session repeats
// its past, and a subagent's replies are echoed in its parent's log.
type Distinct struct {
	logs    []*Log
	dropped [][]bool // by log and id; nil for a log that loses none

	// Repeats is the number of copies that were dropped.
	Repeats int64
}

// A claim is one log's copy of a record.
type claim struct {
	id          record.ID
	log, record uint32
}

// Deduplicate chooses one copy of each record. The choice depends on the logs'
// contents, not on their order.
func Deduplicate(logs []*Log) *Distinct {
	d := &Distinct{logs: logs, dropped: make([][]bool, len(logs))}
	claims := contested(logs)
	slices.SortFunc(claims, func(a, b claim) int { return cmp.Compare(a.id, b.id) })
	ranks := make([]*ranking, len(logs))
	for len(claims) > 0 {
		n := 1
		for n < len(claims) && claims[n].id.Message() == claims[0].id.Message() {
			n++
		}
		if n > 1 {
			d.settle(claims[:n], ranks)
		}
		claims = claims[n:]
	}
	return d
}

// contested returns the claims to every message that has more than one, and a
// few others. Most have one, and a table of bits finds them faster than a sort.
func contested(logs []*Log) []claim {
	total := 0
	for _, l := range logs {
		total += l.numIDs()
	}
	// With 32 bits for each id, one in 32 shares its bit by chance.
	words := uint64(total/2 + 1)
	once, twice := make([]uint64, words), make([]uint64, words)
	place := func(id record.ID) (word, bit uint64) {
		return uint64(id) >> 32 * words >> 32, 1 << (id >> 16 & 63)
	}
	for _, l := range logs {
		for i := range l.numIDs() {
			word, bit := place(l.id(i))
			twice[word] |= once[word] & bit
			once[word] |= bit
		}
	}
	var claims []claim
	for log, l := range logs {
		for i := range l.numIDs() {
			if word, bit := place(l.id(i)); twice[word]&bit != 0 {
				claims = append(claims, claim{l.id(i), uint32(log), uint32(i)})
			}
		}
	}
	return claims
}

// settle drops the copies among the claims to one message.
func (d *Distinct) settle(claims []claim, ranks []*ranking) {
	for _, c := range claims {
		if ranks[c.log] == nil {
			ranks[c.log] = rank(d.logs[c.log])
		}
	}
	slices.SortFunc(claims, func(a, b claim) int {
		ra, rb := ranks[a.log], ranks[b.log]
		return cmp.Or(
			cmp.Compare(rb.weights[b.record], ra.weights[a.record]),
			cmp.Compare(ra.end, rb.end), // The original ends before the session that resumed it.
			cmp.Compare(len(ra.weights), len(rb.weights)),
			cmp.Compare(d.logs[a.log].Key, d.logs[b.log].Key),
			cmp.Compare(a.log, b.log),
			cmp.Compare(a.record, b.record),
		)
	})
	kept := map[uint16]bool{} // by request
	for i, c := range claims {
		request := c.id.Request()
		if i == 0 || request != 0 && !kept[0] && !kept[request] {
			kept[request] = true
			continue
		}
		if d.dropped[c.log] == nil {
			d.dropped[c.log] = make([]bool, d.logs[c.log].numIDs())
		}
		d.dropped[c.log][c.record] = true
		d.Repeats++
	}
}

// A ranking says how good a log's copies are.
type ranking struct {
	weights []int64
	end     record.Quarter
}

// rank prefers an archive's copy, which can't be taken out of its sum, and of two
// such the one in the larger sum; then the main thread's; then the most complete.
func rank(l *Log) *ranking {
	r := &ranking{weights: make([]int64, l.numIDs())}
	// A damaged log is reported when its records are summed, by EachOf.
	_ = l.each(func(from, to int, rec *record.Record) {
		t := rec.Tally
		weight := 1<<62 + int64(to-from)
		if !l.Archive {
			weight = bitIf(!rec.Origin.Agent, 1<<61) + t.Get(record.OutputTokens)<<20 +
				t.Get(record.ToolCalls) + t.Get(record.ThinkingBlocks) + min(t.Get(record.ReplyChars), 1)
		}
		for i := from; i < to; i++ {
			r.weights[i] = weight
		}
		r.end = max(r.end, rec.Quarter)
	})
	return r
}

// Each calls visit for each record that is no copy. visit must not keep the record
// or its tally.
func (d *Distinct) Each(visit func(*record.Record)) error {
	for log := range d.logs {
		if err := d.EachOf(log, visit); err != nil {
			return err
		}
	}
	return nil
}

// EachOf is Each for the log with the given index. Several goroutines may call it at once.
func (d *Distinct) EachOf(log int, visit func(*record.Record)) error {
	l, dropped := d.logs[log], d.dropped[log]
	return l.each(func(from, to int, r *record.Record) {
		if dropped == nil || slices.Contains(dropped[from:to], false) {
			visit(r)
		}
	})
}
