package history

import (
	"encoding/binary"
	"math"
)

// appendInt appends a number that is not negative.
func appendInt[T int | int64](out []byte, n T) []byte { return binary.AppendUvarint(out, uint64(n)) }

// appendBytes appends a length and that many bytes.
func appendBytes[T string | []byte](out []byte, s T) []byte {
	return append(appendInt(out, len(s)), s...)
}

// A cursor reads what the append functions wrote. Once that fails it is broken,
// and returns zeros.
type cursor struct {
	data   []byte
	broken bool
}

func (c *cursor) fail() { *c = cursor{broken: true} }

func (c *cursor) int() int64 {
	if len(c.data) > 0 && c.data[0] < 0x80 { // Most numbers are one byte.
		n := c.data[0]
		c.data = c.data[1:]
		return int64(n)
	}
	n, size := binary.Uvarint(c.data)
	if size <= 0 || n > math.MaxInt64 {
		c.fail()
		return 0
	}
	c.data = c.data[size:]
	return int64(n)
}

// below reads a number that must be less than limit.
func (c *cursor) below(limit int64) int64 {
	n := c.int()
	if n >= limit {
		c.fail()
		return 0
	}
	return n
}

func (c *cursor) signed() int64 {
	n, size := binary.Varint(c.data)
	if size <= 0 {
		c.fail()
		return 0
	}
	c.data = c.data[size:]
	return n
}

func (c *cursor) fixed() uint64 {
	if b := c.take(8); b != nil {
		return binary.LittleEndian.Uint64(b)
	}
	return 0
}

func (c *cursor) bytes() []byte { return c.take(c.int()) }

func (c *cursor) string() string { return string(c.bytes()) }

func (c *cursor) take(n int64) []byte {
	if n > int64(len(c.data)) {
		c.fail()
		return nil
	}
	taken := c.data[:n:n]
	c.data = c.data[n:]
	return taken
}
