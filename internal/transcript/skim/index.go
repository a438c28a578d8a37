package skim

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"
)

const blockSize = 64

// An index has two bitmaps of a line. Each has a word for each block, with the
// lowest bit for the block's first byte, and then a word of zeros.
//
// Vector instructions fill it. A search for each string's end with strings.IndexByte
// needs no assembly, but makes a first run a tenth slower at best.
type index struct {
	quotes  []uint64 // those that start or end a string
	special []uint64 // backslashes, and bytes outside ASCII
}

// A marking is what markBlocks carries from one block to the next.
type marking struct {
	carry   uint64 //nolint:unused // By the assembly: 1 if the next block starts in the middle of an escape.
	unusual uint64 // not 0 once there is an escape other than \\ \" \n \r \t, which most are
	control uint64 // not 0 once there is a control character
}

const spaces = "                                                                "

// fill indexes a line, and checks what can be wrong inside a string. It fails on
// any control character, also where that would be white space.
func (x *index) fill(line string) bool {
	whole := len(line) / blockSize
	x.quotes = slices.Grow(x.quotes[:0], whole+2)[:whole+2]
	x.special = slices.Grow(x.special[:0], whole+2)[:whole+2]
	var m marking
	if whole > 0 {
		markBlocks(unsafe.StringData(line), whole, &x.quotes[0], &x.special[0], &m)
	}
	var tail [blockSize]byte
	copy(tail[:], spaces)
	copy(tail[:], line[whole*blockSize:])
	markBlocks(&tail[0], 1, &x.quotes[whole], &x.special[whole], &m)
	x.quotes[whole+1] = 0
	return m.control == 0 && (m.unusual == 0 || escapesAreValid(line))
}

// window returns a bitmap's bits for the 57 bytes or more from i on, where i is at
// most one past the line's end. Most strings end within them, wherever the blocks do, and
// so cost no branch that the processor would mispredict.
func window(bitmap []uint64, i int) uint64 {
	word := (*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(bitmap)), uint(i)/8))
	return binary.LittleEndian.Uint64(word[:]) >> (uint(i) % 8)
}

// skipString takes the position of an opening quote, and returns that after the
// closing one, or declined.
func (x *index) skipString(i int) int {
	i++
	quotes := window(x.quotes, i)
	if quotes != 0 {
		return i + bits.TrailingZeros64(quotes) + 1
	}
	for block, from := i/blockSize, uint(i)%blockSize; block < len(x.quotes); block, from = block+1, 0 {
		quotes = x.quotes[block] >> from << from
		if quotes != 0 {
			return block*blockSize + bits.TrailingZeros64(quotes) + 1
		}
	}
	return declined
}

// shortString takes the position of an opening quote, and returns the length of the
// string's text, if that is short and plain: all ASCII, with no escape.
func (x *index) shortString(i int) (length int, plain bool) {
	quotes := window(x.quotes, i+1)
	return bits.TrailingZeros64(quotes), quotes != 0 && window(x.special, i+1)&(quotes^(quotes-1)) == 0
}

// plain is the same test for the bytes in [from, to), however many.
func (x *index) plain(from, to int) bool {
	const step = 56
	for ; to-from > step; from += step {
		if window(x.special, from)<<(64-step) != 0 {
			return false
		}
	}
	return window(x.special, from)&(1<<(uint(to-from)%64)-1) == 0
}
