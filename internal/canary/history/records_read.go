package history

import (
	"encoding/binary"

	"cc-canary/internal/canary/record"
)

// each calls visit with each record and the range of its ids, [from, to).
func (l *Log) each(visit func(from, to int, r *record.Record)) error {
	var (
		in      = cursor{data: l.records}
		origins []*record.Origin
		shapes  [][]byte
		strings []string
		cache   predictor
		r       = record.Record{Tally: make(record.Tally, 0, 24)}
	)
	readString := func() string { return lookUp(&in, &strings, in.string) }
	readOrigin := func() *record.Origin { return in.origin(readString) }
	for from := 0; len(in.data) > 0; {
		ids := int64(1)
		if l.Archive {
			ids = in.int()
		}
		r.Origin = lookUp(&in, &origins, readOrigin)
		r.Quarter += record.Quarter(in.signed())
		r.Tally = r.Tally[:0]
		var e record.Entry
		for shape := (cursor{data: lookUp(&in, &shapes, in.bytes)}); len(shape.data) > 0; {
			step := shape.int()
			if e.Slot, e.N = e.Slot+record.Slot(step/2), step%2; e.N == 0 {
				e.N = in.signed() + cache.guess(e.Slot)
			}
			r.Tally = append(r.Tally, e)
		}
		cache.learn(r.Tally)
		if in.broken || ids == 0 || ids > int64(l.numIDs()-from) {
			return errDamaged
		}
		r.ID = l.id(from)
		visit(from, from+int(ids), &r)
		from += int(ids)
	}
	return nil
}

func (c *cursor) origin(readString func() string) *record.Origin {
	var o record.Origin
	if session := readString(); len(session) == 8 {
		o.Session = binary.LittleEndian.Uint64([]byte(session))
	}
	o.Project, o.Model, o.Client, o.Effort = readString(), readString(), readString(), readString()
	task, flags := c.int(), c.int()
	if task >= int64(record.NumTasks) {
		c.fail()
	}
	o.Task, o.Tier, o.Revision = record.Task(task), c.int(), int(c.int())
	o.Agent, o.Fast, o.Regional = flags&agentFlag != 0, flags&fastFlag != 0, flags&regionalFlag != 0
	return &o
}

// lookUp is the inverse of refer.
func lookUp[T any](c *cursor, table *[]T, read func() T) (entry T) {
	switch i := c.int(); {
	case i < int64(len(*table)):
		return (*table)[i]
	case i == int64(len(*table)):
		entry = read()
		*table = append(*table, entry)
	default:
		c.fail()
	}
	return entry
}
