package transcript

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"cc-canary/internal/transcript/skim"
)

// The limits of a line. One that is past any is skipped and counted.
const (
	MaxLine   = 64 << 20 // bytes
	MaxDepth  = 10_000   // levels of nesting
	MaxBlocks = 10_000   // content blocks, each of which takes some 150 bytes however short it is
)

// ErrUTF16 says that a log was saved again in an encoding that the client never writes.
var ErrUTF16 = errors.New("the file is UTF-16: save it as UTF-8")

// Read calls visit for each event of a log, in order.
func Read(log io.Reader, visit func(*Event)) (Faults, error) { return read(log, false, visit) }

// ReadTree is [Read] with a [Link] for each line that is no other event, so that
// the visitor can follow [Event.Parent] from any line back to the first.
func ReadTree(log io.Reader, visit func(*Event)) (Faults, error) { return read(log, true, visit) }

// ReadRange is [Read] for the lines that start in the byte range [from, to). Adjoining
// ranges share no line and miss none, so that a log can be read from its end backwards.
func ReadRange(log io.ReaderAt, from, to int64, visit func(*Event)) error {
	from = lineStart(log, from, to)
	if from < to {
		to = lineStart(log, to, to+MaxLine)
	}
	_, err := Read(io.NewSectionReader(log, from, to-from), visit)
	return err
}

// lineStart returns where the first line in the range [from, to) starts, or else to.
func lineStart(log io.ReaderAt, from, to int64) int64 {
	if from == 0 {
		return 0
	}
	in := bufio.NewReader(io.NewSectionReader(log, from-1, to-from))
	for err := bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var piece []byte
		piece, err = in.ReadSlice('\n')
		from += int64(len(piece))
		if err == nil {
			return from - 1
		}
	}
	return to
}

const (
	batchSize   = 256 << 10 // keeps what was just read in the processor's cache while it is decoded
	longestKept = 2 << 20   // of the batches that grew for a long line, and whose memory is used again
	longestLine = MaxLine + len("\r\n")

	// After so many batches a log is decoded ahead of its visitor, by at most so many.
	shortLog  = 64
	mostAhead = 8
)

// A batch is some whole lines of a log, and the events that point into them.
type batch struct {
	text, unescaped []byte
	events          []Event
}

// A reader cuts a log into batches.
type reader struct {
	decoder

	log     io.Reader
	err     error  // why the log has no more
	rest    string // the start of the line that the last batch ended in
	batches [mostAhead + 2]batch
}

// readers saves setting up a decoder and its memory for each of thousands of logs.
var readers = sync.Pool{New: func() any {
	r := new(reader)
	r.fast = skim.NewDecoder(&r.wire)
	return r
}}

func read(log io.Reader, links bool, visit func(*Event)) (Faults, error) {
	r := readers.Get().(*reader)
	r.links = links
	faults, err := r.read(log, visit)
	readers.Put(r) // Not after a panic, when it may still be decoding.
	return faults, err
}

func (r *reader) read(log io.Reader, visit func(*Event)) (Faults, error) {
	r.log, r.err, r.rest = log, nil, ""
	r.faults, r.timerFired = Faults{}, false
	visitAll := func(events []Event) {
		for i := range events {
			visit(&events[i])
		}
	}
	for n := 0; r.err == nil && n < shortLog; n++ {
		visitAll(r.next(&r.batches[0]))
	}
	if r.err == nil {
		for events := range r.decodeAhead() {
			visitAll(events)
		}
	}
	if errors.Is(r.err, io.EOF) {
		return r.faults, nil
	}
	return r.faults, r.err
}

// decodeAhead has another core decode the rest of a long log, which is half the work.
// Beside the batches that wait, one is being visited and one decoded.
func (r *reader) decodeAhead() <-chan []Event {
	decoded := make(chan []Event, mostAhead)
	go func() {
		defer close(decoded)
		for n := 0; r.err == nil; n++ {
			decoded <- r.next(&r.batches[n%len(r.batches)])
		}
	}()
	return decoded
}

// next reads and decodes a batch.
func (r *reader) next(b *batch) []Event {
	text := r.fill(b)
	if r.faults.Lines == 0 && (strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff")) {
		r.err = ErrUTF16
		return nil
	}
	r.events, r.fast.Buffer, r.rest = b.events[:0], b.unescaped[:0], ""
	for line := range strings.Lines(text) {
		if strings.HasSuffix(line, "\n") || errors.Is(r.err, io.EOF) {
			r.line(line)
		} else {
			r.rest = line
		}
	}
	b.events, b.unescaped = r.events, r.fast.Buffer
	return b.events
}

// fill reads on past the end of a line, or to the end of the log. The text is in the batch's memory.
func (r *reader) fill(b *batch) string {
	text := append(slices.Grow(b.text[:0], batchSize), r.rest...)
	for ended := false; !ended && r.err == nil; {
		switch {
		case len(text) > longestLine:
			text = text[:longestLine+1] // That is enough to know it for too long.
		case len(text) == cap(text):
			text = append(make([]byte, 0, min(4*len(text), longestLine)+batchSize), text...)
		}
		room := text[len(text):min(cap(text), len(text)+batchSize)]
		var n int
		n, r.err = r.log.Read(room)
		ended = bytes.IndexByte(room[:n], '\n') >= 0
		text = text[:len(text)+n]
	}
	if cap(text) <= longestKept {
		b.text = text
	}
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// Faults says how much was read, and what could not be.
type Faults struct {
	Lines     int64
	Damaged   int64            // lines that are not JSON, are cut off, or lack what their type requires
	Oversized int64            // lines past MaxLine, MaxDepth or MaxBlocks
	FirstBad  int64            // the number of the first line of either sort, from 1; 0 if none
	Unknown   map[string]int64 // types of line and block that this package has not met
}

// Append adds the faults of the lines that follow those already counted.
func (f *Faults) Append(next Faults) {
	if f.FirstBad == 0 && next.FirstBad != 0 {
		f.FirstBad = f.Lines + next.FirstBad
	}
	f.Lines += next.Lines
	f.Damaged += next.Damaged
	f.Oversized += next.Oversized
	for name, n := range next.Unknown {
		f.count(name, n)
	}
}

func (f *Faults) noteBad(count *int64) {
	*count++
	if f.FirstBad == 0 {
		f.FirstBad = f.Lines
	}
}

// noteUnknown counts a type by its name, if that looks like one: the name is
// printed and stored, and a file that is no log can hold anything there.
func (f *Faults) noteUnknown(what, name string) {
	const longestName = 40
	if name == "" || len(name) > longestName || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
		name = "(unnamed)"
	}
	f.count(what+" "+name, 1)
}

func (f *Faults) count(name string, n int64) {
	if f.Unknown == nil {
		f.Unknown = map[string]int64{}
	}
	f.Unknown[name] += n
}
