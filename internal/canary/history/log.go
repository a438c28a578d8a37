package history

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"

	"cc-canary/internal/canary/record"
	"cc-canary/internal/transcript"
)

// A Source identifies one state of a log file.
type Source struct {
	Key      uint64 // a hash of its path below the log folder
	Size     int64
	Modified int64 // in nanoseconds since 1970
}

// A Log is the records of one log file, or of files that are not there. It stays
// encoded in memory, at some 40 bytes a record.
type Log struct {
	Source
	encoded

	Path         string // where a run has found its file; not stored
	Archive      bool   // no file has its records any more, or they were imported
	Postponed    bool   // its file takes too long for a run that has a deadline
	Revision     int    // of the records' definitions when it was made
	DeletedFiles int    // how many an archive stands for
	Faults       transcript.Faults
}

// Describes reports whether the log can stand in for reading a file.
func (l *Log) Describes(file Source) bool {
	return l.Source == file && l.Revision == record.Revision
}

// encoded is what a [Builder] makes of some records. Its bytes never change.
type encoded struct {
	records []byte

	// Copies are told apart by these alone, so that each run decodes a record once.
	ids, weights []byte // a word for each record
	end          record.Quarter
}

func (e *encoded) len() int { return len(e.ids) / wordSize }

func (e *encoded) id(i int) record.ID {
	return record.ID(binary.LittleEndian.Uint64(e.ids[i*wordSize:]))
}

func (e *encoded) weight(i int) uint64 { return binary.LittleEndian.Uint64(e.weights[i*wordSize:]) }

// A Builder encodes records into a Log. Its zero value is ready for use.
//
// The records are one stream of varints. Each is what sets its origin apart from the
// one before, the seconds since the record before, the number of its shape, and the
// counts that the shape leaves open. A shape lists a record's counters, and which of
// them are 1: most replies look like some earlier one but for their tokens. So the
// format knows no counter, and takes any number of them.
//
// Shapes are numbered as they come: the next free number is followed by the new shape.
type Builder struct {
	encoded

	origin  record.Origin
	seconds int64
	cache   predictor
	shapes  map[uint64]int // by their hashes
}

// Add appends a record.
func (b *Builder) Add(r *record.Record) { b.add(r, weigh(r)) }

func (b *Builder) add(r *record.Record, weight uint64) {
	b.ids = appendWord(b.ids, uint64(r.ID))
	b.weights = appendWord(b.weights, weight)
	b.end = max(b.end, r.Quarter())

	out := appendChanges(b.records, &b.origin, r.Origin)
	out = binary.AppendVarint(out, r.Seconds-b.seconds)
	out = b.appendShape(out, r.Tally)
	for _, e := range r.Tally {
		if e.N != 1 {
			out = binary.AppendVarint(out, e.N-b.cache.guess(e.ID))
		}
	}
	b.records = out
	b.origin = *r.Origin
	b.seconds = r.Seconds
	b.cache.learn(r.Tally)
}

// appendChanges stores each field in which two origins differ, as its place in
// [record.Origin.Fields] counted from 1 and its value, and then a 0. So a new field
// needs no new format.
func appendChanges(out []byte, from, to *record.Origin) []byte {
	if *from == *to {
		return append(out, 0)
	}
	before := from.Fields()
	var scratch [2][128]byte
	for i, field := range to.Fields() {
		value := appendField(scratch[0][:0], field)
		if !bytes.Equal(value, appendField(scratch[1][:0], before[i])) {
			out = append(appendInt(out, i+1), value...)
		}
	}
	return append(out, 0)
}

// appendShape stores each counter as twice its distance from the one before, plus
// one if its count is 1.
func (b *Builder) appendShape(out []byte, tally record.Tally) []byte {
	shape := make([]byte, 0, 64)
	var previous record.CounterID
	for _, e := range tally {
		shape = appendInt(shape, 2*int(e.ID-previous)+bit(e.N == 1))
		previous = e.ID
	}
	hash := xxhash.Sum64(shape)
	number, known := b.shapes[hash]
	if known {
		return appendInt(out, number)
	}
	if b.shapes == nil {
		b.shapes = map[uint64]int{}
	}
	number = len(b.shapes)
	b.shapes[hash] = number
	return appendBytes(appendInt(out, number), shape)
}

// Log returns the log of the records that were added, and starts another.
func (b *Builder) Log() *Log {
	data := slices.Concat(b.ids, b.weights, b.records)
	n := len(b.ids)
	l := &Log{Revision: record.Revision, encoded: encoded{ids: data[:n], weights: data[n : 2*n], records: data[2*n:], end: b.end}}
	const few = 64 // Clearing a map takes as long as it was ever large.
	if len(b.shapes) > few {
		b.shapes = nil
	}
	clear(b.shapes)
	*b = Builder{encoded: encoded{ids: b.ids[:0], weights: b.weights[:0], records: b.records[:0]}, shapes: b.shapes}
	return l
}

// A predictor guesses the cache counts, which are large but follow from the
// reply before. Only the error is stored.
type predictor struct{ cached int64 }

func (p *predictor) guess(id record.CounterID) int64 {
	if id == record.CounterID(record.CacheReadTokens) || id == record.CounterID(record.CacheExpectedTokens) {
		return p.cached
	}
	return 0
}

func (p *predictor) learn(t record.Tally) {
	if t.Get(record.Replies) != 0 {
		p.cached = t.Get(record.CacheReadTokens) + t.Get(record.CacheWrite5mTokens) + t.Get(record.CacheWrite1hTokens)
	}
}

// A decoder reads the streams that a [Builder] wrote, one after another, all into
// the same record.
type decoder struct {
	cursor

	rename func(model string) string // may be nil

	record record.Record
	origin record.Origin
	fields []any // of origin
	cache  predictor
	shapes [][]byte
}

// start turns to a log's first record.
func (d *decoder) start(l *Log) {
	if d.fields == nil {
		d.fields = d.origin.Fields()
	}
	d.cursor = cursor{data: l.records}
	d.record = record.Record{Origin: &d.origin, Tally: d.record.Tally}
	d.origin = record.Origin{}
	d.cache = predictor{}
	d.shapes = d.shapes[:0]
}

// each calls visit with each of a log's records and its index.
func (d *decoder) each(l *Log, visit func(int, *record.Record)) error {
	d.start(l)
	for i := range l.len() {
		d.readChanges()
		d.readRest(1)
		if d.broken {
			return ErrDamaged
		}
		d.record.ID = l.id(i)
		visit(i, &d.record)
	}
	return nil
}

// readChanges is the inverse of [appendChanges].
func (d *decoder) readChanges() {
	places := int64(len(d.fields) + 1)
	for place := d.below(places); place != 0; place = d.below(places) {
		field := d.fields[place-1]
		d.field(field)
		if d.rename != nil && field == &d.origin.Model {
			d.origin.Model = d.rename(d.origin.Model)
		}
	}
}

// readRest reads what follows a record's origin: its time, in units of so many seconds,
// and its tally.
func (d *decoder) readRest(unit int64) {
	const year2200 = 7_258_118_400
	d.record.Seconds += d.signed() * unit
	if d.record.Seconds <= 0 || d.record.Seconds > year2200 {
		d.fail()
	}
	d.readTally(lookUp(&d.cursor, d.int(), &d.shapes, d.bytes))
	d.cache.learn(d.record.Tally)
}

// readTally is the hottest loop of a run that has little to read, so it calls only
// what is inlined.
func (d *decoder) readTally(shape []byte) {
	const numIDs = record.FirstWordID + record.MaxWords
	tally, data := d.record.Tally[:0], d.data
	for id := uint64(0); len(shape) > 0; {
		step, stepSize := binary.Uvarint(shape)
		id += step / 2
		e := record.Entry{ID: record.CounterID(id), N: 1}
		size := 0
		if step%2 == 0 {
			var n uint64
			n, size = binary.Uvarint(data)
			e.N = unzigzag(n) + d.cache.guess(e.ID)
		}
		if stepSize <= 0 || id >= numIDs || step%2 == 0 && size <= 0 {
			d.fail()
			return
		}
		shape, data = shape[stepSize:], data[size:]
		tally = append(tally, e)
	}
	d.record.Tally, d.data = tally, data
}

// lookUp returns a table's entry. That of the next free number is read first.
func lookUp[T any](c *cursor, number int64, table *[]T, read func() T) (entry T) {
	if number == int64(len(*table)) {
		*table = append(*table, read())
	}
	if number >= int64(len(*table)) {
		c.fail()
		return entry
	}
	return (*table)[number]
}
