package skim

import "unsafe"

// Supported reports whether the processor has the vector instructions that this
// package needs. Every arm64 has.
func Supported() bool { return true }

// classes has a bit for each byte of a block, the lowest for the first.
type classes struct {
	quotes, backslashes uint64
	letters             uint64 // n, r and t
	high                uint64 // outside ASCII
}

// classify fills n classes from as many blocks of text, and reports whether
// those hold a control character.
//
//go:noescape
func classify(text *byte, out *classes, n int) (control bool)

// markBlocks writes a word to each bitmap of an index for each of n blocks of text.
func markBlocks(text *byte, n int, quotes, special *uint64, m *marking) {
	data := unsafe.Slice(text, n*blockSize)
	x := index{unsafe.Slice(quotes, n), unsafe.Slice(special, n)}
	var batch [16]classes
	for done := 0; done < n; done += len(batch) {
		blocks := batch[:min(len(batch), n-done)]
		if classify(&data[done*blockSize], &blocks[0], len(blocks)) {
			m.control = 1
		}
		for i := range blocks {
			c := &blocks[i]
			var escaped uint64
			escaped, m.carry = escapes(c.backslashes, m.carry)
			x.quotes[done+i] = c.quotes &^ escaped
			x.special[done+i] = c.backslashes | c.high
			m.unusual |= escaped &^ (c.quotes | c.backslashes | c.letters)
		}
	}
}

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
