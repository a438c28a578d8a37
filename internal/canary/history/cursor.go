package history

import (
	"encoding/binary"
	"math"
	"unsafe"

	"cc-canary/internal/canary/record"
)

// A history is made of varints, of words of eight bytes, and of strings that start
// with their length.
const wordSize = 8

// appendInt appends a number that is not negative.
func appendInt[T int | int64](out []byte, n T) []byte { return binary.AppendUvarint(out, uint64(n)) }

func appendWord(out []byte, n uint64) []byte { return binary.LittleEndian.AppendUint64(out, n) }

func appendBytes[T string | []byte](out []byte, s T) []byte {
	return append(appendInt(out, len(s)), s...)
}

// appendField appends one of [record.Origin.Fields].
func appendField(out []byte, field any) []byte {
	switch f := field.(type) {
	case *string:
		return appendBytes(out, *f)
	case *bool:
		return appendInt(out, bit(*f))
	case *record.Task:
		return appendInt(out, int(*f))
	case *int:
		return binary.AppendVarint(out, int64(*f))
	case *int64:
		return binary.AppendVarint(out, *f)
	case *uint64:
		return appendWord(out, *f)
	}
	panic("a field of an origin has a type that a history can't store")
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

// A cursor reads what the append functions wrote. Once that fails it is broken,
// and returns zeros.
type cursor struct {
	data   []byte
	broken bool
}

func (c *cursor) fail() { *c = cursor{broken: true} }

func (c *cursor) uint() uint64 {
	n, size := binary.Uvarint(c.data)
	if size <= 0 {
		c.fail()
		return 0
	}
	c.data = c.data[size:]
	return n
}

// below reads a number that must be less than limit.
func (c *cursor) below(limit int64) int64 {
	n := c.uint()
	if n >= uint64(limit) {
		c.fail()
		return 0
	}
	return int64(n)
}

func (c *cursor) int() int64 { return c.below(math.MaxInt64) }

func (c *cursor) signed() int64 { return unzigzag(c.uint()) }

// unzigzag returns the number that [binary.AppendVarint] has stored as n.
func unzigzag(n uint64) int64 { return int64(n>>1) ^ -int64(n&1) }

func (c *cursor) take(n int64) []byte {
	if n > int64(len(c.data)) {
		c.fail()
		return nil
	}
	taken := c.data[:n:n]
	c.data = c.data[n:]
	return taken
}

func (c *cursor) word() uint64 {
	var word [wordSize]byte
	copy(word[:], c.take(wordSize))
	return binary.LittleEndian.Uint64(word[:])
}

func (c *cursor) bytes() []byte { return c.take(c.int()) }

// string makes no copy, as the data never changes, and each log repeats its labels.
func (c *cursor) string() string {
	b := c.bytes()
	return unsafe.String(unsafe.SliceData(b), len(b))
}

// field is the inverse of [appendField].
func (c *cursor) field(field any) {
	switch f := field.(type) {
	case *string:
		*f = c.string()
	case *bool:
		*f = c.int() != 0
	case *record.Task:
		*f = record.Task(c.below(int64(record.NumTasks)))
	case *int:
		*f = int(c.signed())
	case *int64:
		*f = c.signed()
	case *uint64:
		*f = c.word()
	}
}
