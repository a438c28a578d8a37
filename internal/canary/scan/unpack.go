package scan

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/klauspost/compress/zstd"

	"cc-canary/internal/transcript"
	"cc-canary/internal/transcript/archive"
)

// An unpackError says that a compressed file is not what its name says, or is damaged.
type unpackError struct{ error }

func (e unpackError) Unwrap() error { return e.error }

// An unpacker is the memory in which a worker reads compressed files.
type unpacker struct {
	in    *bufio.Reader
	lines []byte
}

// readCompressed adds all of a compressed file, a part's worth at a time.
func (w *worker) readCompressed(f *file, p *progress) error {
	return eachBatch(f.Path(), &w.unpacker, func(lines []byte) (more bool, err error) {
		w.reducer.Reset()
		faults, err := w.decode(bytes.NewReader(lines), 0, int64(len(lines)))
		p.add(w.steps, faults)
		f.unfinished = len(lines) >= partSize && w.late()
		return !f.unfinished, err
	})
}

// ReadLog calls visit for each event of one log, plain or compressed, in order.
func ReadLog(path string, visit func(*transcript.Event)) error {
	reader := transcript.NewReader()
	return eachBatch(path, &unpacker{}, func(lines []byte) (more bool, err error) {
		_, err = reader.Read(bytes.NewReader(lines), 0, int64(len(lines)), visit)
		return true, err
	})
}

// eachBatch unpacks a file, and calls use with whole lines for as long as it wants more.
func eachBatch(path string, u *unpacker, use func(lines []byte) (more bool, err error)) error {
	packed, err := os.Open(path)
	if err != nil {
		return err
	}
	defer packed.Close() //nolint:errcheck // It was only read.
	log, err := archive.Unpack(path, packed, newZstdReader)
	if errors.Is(err, io.EOF) {
		return nil // It is empty.
	}
	if err != nil {
		return unpackError{err}
	}
	defer log.Close() //nolint:errcheck // It was only read.
	if u.in == nil {
		u.in = bufio.NewReaderSize(log, 64<<10)
	}
	u.in.Reset(log)
	for {
		readErr := u.fill()
		if errors.Is(readErr, io.ErrUnexpectedEOF) {
			// What there is counts, as of a plain file that was cut off. This makes
			// sure of a damaged last line, by which the user is told.
			u.lines = append(u.lines, '{')
		} else if readErr != nil && !errors.Is(readErr, io.EOF) {
			return unpackError{readErr}
		}
		if more, err := use(u.lines); !more || err != nil || readErr != nil {
			return err
		}
	}
}

// fill reads a part's worth of bytes, and on to the end of a line. Of a line past
// the limit it keeps just enough to be known as one.
func (u *unpacker) fill() error {
	const longest = partSize + transcript.MaxLine + len("\r\n")
	u.lines = slices.Grow(u.lines[:0], partSize)[:partSize]
	for n := 0; n < partSize; {
		read, err := u.in.Read(u.lines[n:])
		n += read
		if err != nil {
			u.lines = u.lines[:n]
			return err
		}
	}
	for {
		rest, err := u.in.ReadSlice('\n')
		if len(u.lines) <= longest {
			u.lines = append(u.lines, rest...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

func newZstdReader(r io.Reader) (io.ReadCloser, error) {
	const maxWindow = 128 << 20 // what zstd itself accepts unless told otherwise
	decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}
