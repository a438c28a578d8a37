package history

import (
	"cmp"
	"slices"

	"cc-canary/internal/canary/record"
)

// Distinct is some logs' records, without the copies: a resumed session repeats
// its past, and a subagent's replies are echoed in its parent's log.
type Distinct struct {
	// Repeats is the number of copies that were dropped.
	Repeats int64

	logs    []*Log
	first   []int  // by log, the place of its first record in dropped
	dropped []bool // by record
}

// An occurrence is one log's copy of a record.
type occurrence struct{ log, record int }

// Deduplicate chooses one copy of each record. The choice depends on the logs'
// contents, not on their order.
func Deduplicate(logs []*Log) *Distinct { return deduplicate(logs, len(logs)) }

// deduplicate lets the first so many logs win where copies are alike.
func deduplicate(logs []*Log, preferred int) *Distinct {
	d := &Distinct{logs: logs, first: make([]int, len(logs)+1)}
	for i, l := range logs {
		d.first[i+1] = d.first[i] + l.len()
	}
	d.dropped = make([]bool, d.first[len(logs)])
	better := func(a, b occurrence) int {
		la, lb := logs[a.log], logs[b.log]
		return cmp.Or(
			compareWeights(lb.weight(b.record), la.weight(a.record)),
			bit(lb.Archive)-bit(la.Archive), // It holds the copies that won while their files existed.
			cmp.Compare(la.end, lb.end),     // The original ends before the session that resumed it.
			cmp.Compare(la.len(), lb.len()),
			bit(a.log >= preferred)-bit(b.log >= preferred),
			cmp.Compare(la.Key, lb.Key),
		)
	}
	for _, copies := range d.repeated() {
		// The best copy stays, and so do those that are other requests' replies.
		slices.SortStableFunc(copies, better)
		kept := make([]uint16, 0, 8)
		for i, o := range copies {
			request := logs[o.log].id(o.record).Request()
			if i == 0 || request != 0 && kept[0] != 0 && !slices.Contains(kept, request) {
				kept = append(kept, request)
				continue
			}
			d.dropped[d.first[o.log]+o.record] = true
			d.Repeats++
		}
	}
	return d
}

// repeated returns the occurrences of every message that has more than one, and of a
// few others. Most have one, and a Bloom filter finds them faster than a map.
func (d *Distinct) repeated() map[record.ID][]occurrence {
	// With 32 bits for each id, one in 32 shares its bit by chance.
	words := uint64(len(d.dropped)/2 + 1)
	once := make([]uint64, words)
	twice := make([]uint64, words)
	place := func(id record.ID) (word, bit uint64) {
		return uint64(id) >> 32 * words >> 32, 1 << (id >> 16 & 63)
	}
	for _, l := range d.logs {
		for i := range l.len() {
			word, bit := place(l.id(i))
			twice[word] |= once[word] & bit
			once[word] |= bit
		}
	}
	found := map[record.ID][]occurrence{}
	for log, l := range d.logs {
		for i := range l.len() {
			message := l.id(i).Message()
			word, bit := place(message)
			if twice[word]&bit != 0 {
				found[message] = append(found[message], occurrence{log, i})
			}
		}
	}
	return found
}

// A weight tells the better of two copies. It is stored, and has these parts, by their lowest bits.
const (
	mainThreadBit = 61
	revisionBit   = 40
	outputBit     = 12 // below it are the calls and blocks
)

func weigh(r *record.Record) uint64 {
	t := r.Tally
	completeness := t.Get(record.OutputTokens)<<outputBit + t.Get(record.ToolCalls) + t.Get(record.ThinkingBlocks) + min(t.Get(record.ReplyChars), 1)
	return uint64(bit(!r.Origin.Agent))<<mainThreadBit + uint64(r.Origin.Revision)<<revisionBit + min(uint64(completeness), 1<<revisionBit-1)
}

// compareWeights prefers the main thread's copy; then the one with more output; then the
// newer definitions; then the more complete. Output comes before definitions, or an upgrade
// would swap a deleted log's reply for a copy that is cut short or has no usage.
func compareWeights(a, b uint64) int {
	output := func(weight uint64) uint64 { return weight % (1 << revisionBit) >> outputBit }
	return cmp.Or(cmp.Compare(a>>mainThreadBit, b>>mainThreadBit), cmp.Compare(output(a), output(b)), cmp.Compare(a, b))
}

func (d *Distinct) counts(log, record int) bool { return !d.dropped[d.first[log]+record] }

// Walk calls visit for each record that is no copy, with the models called as rename
// says, unless that is nil. visit must not change or keep the record, its origin or
// its tally. Several walks may go on at once.
func (d *Distinct) Walk(rename func(model string) string, visit func(*Log, *record.Record)) error {
	decoder := decoder{rename: rename}
	for log, l := range d.logs {
		err := decoder.each(l, func(i int, r *record.Record) {
			// Of the records that version 1 summed, all but the first are empty.
			if d.counts(log, i) && len(r.Tally) > 0 {
				visit(l, r)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}
