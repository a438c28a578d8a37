package history

import (
	"bytes"
	"encoding/binary"

	"cc-canary/internal/canary/record"
)

// A log's records are one stream of varints. Each record is its origin, the
// change in its quarter, its shape, and the counts that the shape leaves open;
// in an archive, the number of ids that it is the sum of comes first.
// A shape lists a record's slots, and which of them count just one: most replies
// look like some earlier one but for their tokens. Each slot in it is twice its
// distance from the slot before, plus one if the count is 1.
//
// An origin, a shape or a string is a number in a table that the stream builds
// as it goes: the next free number is followed by the new entry.

const (
	agentFlag = 1 << iota
	fastFlag
	regionalFlag
)

// A predictor guesses the cache counts, which are large but follow from the
// reply before. Only the error is stored.
type predictor struct{ cached int64 }

func (p *predictor) guess(slot record.Slot) int64 {
	if c := record.Counter(slot); c == record.CacheReadTokens || c == record.CacheExpectedTokens {
		return p.cached
	}
	return 0
}

func (p *predictor) learn(tally record.Tally) {
	if tally.Get(record.Replies) > 0 {
		p.cached = tally.Get(record.CacheReadTokens) + tally.Get(record.CacheWrite5mTokens) + tally.Get(record.CacheWrite1hTokens)
	}
}

// A Builder encodes records into a Log. Its zero value is ready for use.
type Builder struct {
	ids, out []byte
	origins  map[*record.Origin]int
	shapes   map[string]int
	strings  map[string]int
	shape    []byte
	quarter  record.Quarter
	cache    predictor
}

// Add appends a record. Equal origins should be the same pointer.
func (b *Builder) Add(r *record.Record) {
	b.addID(r.ID)
	b.addCounts(r)
}

// addSum appends an archive's record: the sum of those with the given ids.
func (b *Builder) addSum(r *record.Record, ids []record.ID) {
	for _, id := range ids {
		b.addID(id)
	}
	b.out = appendInt(b.out, len(ids))
	b.addCounts(r)
}

// Log returns the log of the records that were added.
func (b *Builder) Log() *Log {
	// The copies give back what growing the slices took too much.
	return &Log{Revision: record.Revision, ids: bytes.Clone(b.ids), records: bytes.Clone(b.out)}
}

func (b *Builder) addID(id record.ID) {
	b.ids = binary.LittleEndian.AppendUint64(b.ids, uint64(id))
}

func (b *Builder) addCounts(r *record.Record) {
	if refer(b, &b.origins, r.Origin) {
		b.addOrigin(r.Origin)
	}
	b.out = binary.AppendVarint(b.out, int64(r.Quarter-b.quarter))
	b.quarter = r.Quarter

	b.shape = b.shape[:0]
	var previous record.Slot
	for _, e := range r.Tally {
		b.shape = appendInt(b.shape, 2*int64(e.Slot-previous)+bitIf(e.N == 1, 1))
		previous = e.Slot
	}
	if i, ok := b.shapes[string(b.shape)]; ok { // This spares the allocation of a key.
		b.out = appendInt(b.out, i)
	} else {
		b.addString(&b.shapes, string(b.shape))
	}
	for _, e := range r.Tally {
		if e.N != 1 {
			b.out = binary.AppendVarint(b.out, e.N-b.cache.guess(e.Slot))
		}
	}
	b.cache.learn(r.Tally)
}

func (b *Builder) addOrigin(o *record.Origin) {
	session := string(binary.LittleEndian.AppendUint64(nil, o.Session))
	for _, s := range [...]string{session, o.Project, o.Model, o.Client, o.Effort} {
		b.addString(&b.strings, s)
	}
	flags := bitIf(o.Agent, agentFlag) | bitIf(o.Fast, fastFlag) | bitIf(o.Regional, regionalFlag)
	for _, n := range [...]int64{int64(o.Task), flags, o.Tier, int64(o.Revision)} {
		b.out = appendInt(b.out, n)
	}
}

func (b *Builder) addString(table *map[string]int, s string) {
	if refer(b, table, s) {
		b.out = appendBytes(b.out, s)
	}
}

// refer writes a key's number, and reports whether its entry must follow.
func refer[K comparable](b *Builder, table *map[K]int, key K) (isNew bool) {
	i, ok := (*table)[key]
	if !ok {
		if *table == nil {
			*table = map[K]int{}
		}
		i = len(*table)
		(*table)[key] = i
	}
	b.out = appendInt(b.out, i)
	return !ok
}

func bitIf(set bool, bit int64) int64 {
	if set {
		return bit
	}
	return 0
}
