package history

import (
	"encoding/binary"

	"cc-canary/internal/canary/record"
)

// A decoder reads the stream that a Builder wrote.
type decoder struct {
	in      cursor
	origins []*record.Origin
	shapes  []record.Tally // each count is 1, or 0 if it follows in the stream
	entries record.Tally   // the shapes' memory
	cache   predictor
	record  record.Record
	unused  []record.Origin // allocated many at a time, and never reused
	labels  interner
}

// each calls visit with each record and the range of its ids, [from, to).
func (d *decoder) each(l *Log, visit func(from, to int, r *record.Record)) error {
	*d = decoder{
		in: cursor{data: l.records}, origins: d.origins[:0], shapes: d.shapes[:0], entries: d.entries[:0],
		record: record.Record{Tally: d.record.Tally}, unused: d.unused, labels: d.labels,
	}
	for from := 0; len(d.in.data) > 0; {
		ids := d.next()
		if d.in.broken || ids == 0 || ids > int64(l.numIDs()-from) {
			return ErrDamaged
		}
		d.record.ID = l.id(from)
		visit(from, from+int(ids), &d.record)
		from += int(ids)
	}
	return nil
}

func (l *Log) each(visit func(from, to int, r *record.Record)) error {
	return new(decoder).each(l, visit)
}

// next reads a record but for its id, and returns the number of ids that it has.
func (d *decoder) next() (ids int64) {
	const year2200 = 7_258_118_400
	in := &d.in
	r := &d.record

	reference := in.below(2 * int64(len(d.origins)+1))
	ids = 1
	if reference%2 == 1 {
		ids = in.int()
	}
	if reference/2 == int64(len(d.origins)) {
		d.addOrigin()
	}
	r.Origin = d.origins[reference/2]

	r.Seconds += in.signed()
	if r.Seconds <= 0 || r.Seconds > year2200 {
		in.fail()
	}

	shape := in.below(int64(len(d.shapes) + 1))
	if shape == int64(len(d.shapes)) {
		d.addShape()
	}
	d.readCounts(d.shapes[shape])
	return ids
}

func (d *decoder) addOrigin() {
	if len(d.unused) == 0 {
		d.unused = make([]record.Origin, 32)
	}
	o := &d.unused[0]
	d.unused = d.unused[1:]
	if n := len(d.origins); n > 0 {
		*o = *d.origins[n-1]
	}
	if d.labels == nil {
		d.labels = interner{}
	}
	d.in.origin(o, d.labels)
	d.origins = append(d.origins, o)
}

func (d *decoder) addShape() {
	const numSlots = record.FirstWordSlot + record.MaxWords
	first := len(d.entries)
	var slot int64
	for steps := (cursor{data: d.in.bytes()}); len(steps.data) > 0; {
		step := steps.int()
		slot += step / 2
		if slot >= numSlots {
			d.in.fail()
			break
		}
		d.entries = append(d.entries, record.Entry{Slot: record.Slot(slot), N: step % 2})
	}
	d.shapes = append(d.shapes, d.entries[first:])
}

func (d *decoder) readCounts(shape record.Tally) {
	d.record.Tally = append(d.record.Tally[:0], shape...)
	tally := d.record.Tally
	data := d.in.data
	for i := range tally {
		if e := &tally[i]; e.N == 0 {
			n, size := binary.Uvarint(data) // Unlike Varint it is inlined, and this is the hottest loop.
			if size <= 0 {
				d.in.fail()
				return
			}
			data = data[size:]
			e.N = (int64(n>>1) ^ -int64(n&1)) + d.cache.guess(e.Slot)
		}
	}
	d.in.data = data
	d.cache.learn(tally)
}
