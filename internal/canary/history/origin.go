package history

import (
	"cmp"
	"encoding/binary"
	"fmt"

	"cc-canary/internal/canary/record"
)

// An origin is stored as what sets it apart from the one before it in the table:
// for each field that differs, its place in [record.Origin.Fields] counted from 1
// and its value, and then a 0. So fields can be added without a new format.

// appendOrigin stores every field if previous is nil.
func appendOrigin(out []byte, o, previous *record.Origin) []byte {
	before := cmp.Or(previous, o).Fields()
	for i, field := range o.Fields() {
		start := len(out)
		out = appendInt(out, i+1)
		var same bool
		switch f := field.(type) {
		case *string:
			out = appendBytes(out, *f)
			same = holds(before[i], *f)
		case *bool:
			out = appendInt(out, bit(*f))
			same = holds(before[i], *f)
		case *record.Task:
			out = appendInt(out, int(*f))
			same = holds(before[i], *f)
		case *int:
			out = binary.AppendVarint(out, int64(*f))
			same = holds(before[i], *f)
		case *int64:
			out = binary.AppendVarint(out, *f)
			same = holds(before[i], *f)
		case *uint64:
			out = binary.LittleEndian.AppendUint64(out, *f)
			same = holds(before[i], *f)
		default:
			panic(fmt.Sprintf("field %d of an origin has a type that a history can't store", i))
		}
		if same && previous != nil {
			out = out[:start]
		}
	}
	return append(out, 0)
}

// holds reports whether a field has the given value.
func holds[T comparable](field any, value T) bool {
	pointer, ok := field.(*T)
	return ok && *pointer == value
}

// origin reads an origin into o, which holds the one before it.
func (c *cursor) origin(o *record.Origin, labels interner) {
	fields := o.Fields()
	for place := c.int(); place != 0; place = c.int() {
		if place > int64(len(fields)) {
			c.fail()
			return
		}
		switch f := fields[place-1].(type) {
		case *string:
			*f = labels.intern(c.bytes())
		case *bool:
			*f = c.int() != 0
		case *record.Task:
			*f = record.Task(c.below(int64(record.NumTasks)))
		case *int:
			*f = int(c.signed())
		case *int64:
			*f = c.signed()
		case *uint64:
			*f = c.fixed()
		}
	}
}

// An interner keeps one copy of each string.
type interner map[string]string

func (all interner) intern(b []byte) string {
	s, known := all[string(b)]
	if !known {
		s = string(b)
		all[s] = s
	}
	return s
}
