package transcript

import (
	"bufio"
	"errors"
	"io"
	"sync"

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

// Read calls visit for each event of a log, in order. The log must be at its start, and
// visit must not read another.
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

// lineStart returns where the first line in the range [from, to) starts, or else a
// position past the range or the log.
func lineStart(log io.ReaderAt, from, to int64) int64 {
	if from == 0 {
		return 0
	}
	in := bufio.NewReaderSize(io.NewSectionReader(log, from-1, to-from), 32<<10)
	for err := bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var piece []byte
		piece, err = in.ReadSlice('\n')
		from += int64(len(piece))
		if err == nil {
			return from - 1
		}
	}
	return from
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
