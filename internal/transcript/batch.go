package transcript

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"unsafe"
	"weak"

	"cc-canary/internal/transcript/skim"
)

const (
	batchSize   = 256 << 10 // keeps what was just read in the processor's cache while it is decoded
	longLine    = 1 << 20   // from which a line needs the spare batch
	longestLine = MaxLine + len("\r\n")

	// After so many batches a log is decoded ahead of its visitor, by at most so many.
	shortLog  = 64
	mostAhead = 8
)

// A batch is some whole lines of a log, and the events that point into them.
type batch struct {
	text    []byte
	memory  skim.Memory
	events  []Event
	isSpare bool
}

// spare is the batch for a long line. All readers take turns with it, so that memory
// grows neither with the cores nor with decoding ahead, and between logs the collector may have it.
var spare struct {
	sync.Mutex

	batch weak.Pointer[batch]
}

func borrowSpare() *batch {
	spare.Lock()
	b := cmp.Or(spare.batch.Value(), &batch{isSpare: true})
	spare.batch = weak.Make(b)
	return b
}

// visit visits the events, after which the batch may be filled again.
func (b *batch) visit(visit func(*Event)) {
	if b.isSpare {
		defer spare.Unlock()
	}
	for i := range b.events {
		visit(&b.events[i])
	}
}

// A reader cuts a log into batches.
type reader struct {
	decoder

	log     io.Reader
	offset  int64  // how much of it has been read
	err     error  // why it has no more
	rest    []byte // the start of the line that the last batch ended in
	batches [mostAhead + 2]batch
	spare   *batch // keeps the spare batch from the collector until the end of this log, which may have more long lines
}

func (r *reader) read(log io.Reader, visit func(*Event)) (Faults, error) {
	r.log, r.offset, r.err, r.rest = log, 0, nil, r.rest[:0]
	r.faults, r.timerFired = Faults{}, false
	for n := 0; r.err == nil && n < shortLog; n++ {
		r.next(&r.batches[0]).visit(visit)
	}
	if r.err == nil {
		for b := range r.decodeAhead() {
			b.visit(visit)
		}
	}
	r.spare = nil
	if errors.Is(r.err, io.EOF) {
		return r.faults, nil
	}
	return r.faults, r.err
}

// decodeAhead has another core decode the rest of a long log, which is half the work.
// Beside the batches that wait, one is being visited and one decoded.
func (r *reader) decodeAhead() <-chan *batch {
	decoded := make(chan *batch, mostAhead)
	go func() {
		defer close(decoded)
		for n := 0; r.err == nil; n++ {
			decoded <- r.next(&r.batches[n%len(r.batches)])
		}
	}()
	return decoded
}

// next reads and decodes some lines, in b or else in the spare batch.
func (r *reader) next(b *batch) *batch {
	b.text = append(b.text[:0], r.rest...)
	if !r.fill(b, longLine) {
		b = r.fillSpare(b.text)
	}
	text := unsafe.String(unsafe.SliceData(b.text), len(b.text))
	if r.faults.Lines == 0 && (strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff")) {
		r.err, text = ErrUTF16, ""
	}
	b.memory.Buffer = b.memory.Buffer[:0]
	r.events, r.fast.Memory, r.rest = b.events[:0], b.memory, r.rest[:0]
	for line := range strings.Lines(text) {
		if strings.HasSuffix(line, "\n") || errors.Is(r.err, io.EOF) {
			r.line(line)
		} else {
			r.rest = append(r.rest, line...)
		}
	}
	b.events, b.memory = r.events, r.fast.Memory
	return b
}

// fill reads on past the end of a line, or to the end of the log. It gives up, and
// returns false, once the batch has more than limit bytes.
func (r *reader) fill(b *batch, limit int) bool {
	for r.err == nil {
		size := len(b.text)
		if size > limit {
			return false
		}
		if size == cap(b.text) {
			b.text = append(make([]byte, 0, min(8*size, limit)+batchSize), b.text...)
		}
		var n int
		n, r.err = r.log.Read(b.text[size:min(cap(b.text), size+batchSize)])
		r.offset += int64(n)
		b.text = b.text[:size+n]
		if bytes.IndexByte(b.text[size:], '\n') >= 0 {
			break
		}
	}
	return true
}

// fillSpare reads the rest of a long line. Where the log allows it the line is measured
// first, so as to take no more memory than its size, and none if it is past the limit.
func (r *reader) fillSpare(start []byte) *batch {
	size := len(start)
	file, ok := r.log.(io.ReaderAt)
	if ok {
		size += int(lineStart(file, r.offset, r.offset+MaxLine) - r.offset)
	}
	b := borrowSpare()
	r.spare = b
	if size <= longestLine {
		b.text = append(slices.Grow(b.text[:0], size+batchSize), start...)
		if r.fill(b, longestLine) {
			return b
		}
	}
	r.faults.Lines++
	r.faults.noteBad(&r.faults.Oversized)
	b.text = b.text[:0]
	for !r.fill(b, batchSize) {
		b.text = b.text[:0]
	}
	_, following, _ := bytes.Cut(b.text, []byte("\n"))
	b.text = append(b.text[:0], following...)
	return b
}
