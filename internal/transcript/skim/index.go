package skim

import (
	"math/bits"
	"slices"
)

const blockSize = 64

// classes has a bit for each byte of a block, the lowest for the first.
type classes struct {
	quotes, backslashes uint64
	letters             uint64 // n, r and t, which most escapes are
	high                uint64 // outside ASCII
}

// A mark is what the parser needs to know of a block.
type mark struct {
	quotes  uint64 // those that start or end a string
	special uint64 // backslashes, and bytes outside ASCII
}

// index marks the whole line, and checks what can be wrong inside a string. It
// fails on any control character, also where that would be white space.
func (p *parser) index() bool {
	p.marks = slices.Grow(p.marks[:0], len(p.data)/blockSize+1)
	var carry uint64 // 1 if the block starts in the middle of an escape
	for done := 0; done < len(p.data); {
		text := p.data[done:]
		n := min(len(text)/blockSize, len(p.classes))
		if n == 0 {
			copy(p.tail[copy(p.tail[:], text):], spaces)
			text = p.tail[:]
			n = 1
		}
		if classify(&text[0], &p.classes[0], n) {
			return false
		}
		for i := range p.classes[:n] {
			c := &p.classes[i]
			var escaped uint64
			escaped, carry = escapes(c.backslashes, carry)
			for rare := escaped &^ (c.quotes | c.backslashes | c.letters); rare != 0; rare &= rare - 1 {
				if !isEscape(p.data[done+bits.TrailingZeros64(rare)-1:]) {
					return false
				}
			}
			p.marks = append(p.marks, mark{c.quotes &^ escaped, c.backslashes | c.high})
			done += blockSize
		}
	}
	return true
}

const spaces = "                                                                "

// escapes returns the bytes of a block that a backslash escapes, and whether the
// next block's first byte is one. In a run of backslashes every second one is
// escaped: a subtraction's borrow goes through each run and tells its parity.
// The method is simdjson's.
func escapes(backslashes, carry uint64) (escaped, next uint64) {
	const odd = 0xAAAAAAAAAAAAAAAA
	candidates := backslashes &^ carry
	parity := ((candidates<<1 | odd) - candidates) ^ odd
	return parity ^ (backslashes | carry), (parity & backslashes) >> 63
}

// stringEnd returns the position of the first quote from i on, or declined, and
// whether the bytes before it are all their own ASCII characters.
func (p *parser) stringEnd(i int) (end int, plain bool) {
	var special uint64
	from := ^uint64(0) << (uint(i) % blockSize)
	for block := uint(i) / blockSize; block < uint(len(p.marks)); block++ {
		m := p.marks[block]
		if quotes := m.quotes & from; quotes != 0 {
			special |= m.special & from & (quotes ^ (quotes - 1))
			return int(block)*blockSize + bits.TrailingZeros64(quotes), special == 0
		}
		special |= m.special & from
		from = ^uint64(0)
	}
	return declined, false
}
