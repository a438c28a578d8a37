// Package archive reads logs that may be compressed.
package archive

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/zstd"

	"cc-canary/internal/transcript/logdir"
)

// A compressed log may unpack to MaxRatio times its size, or to MinLimit bytes if
// that is more. Real logs shrink far less. The limit keeps a small file from
// costing minutes.
const (
	MaxRatio = 200
	MinLimit = 256 << 20
)

// ErrTooLarge says that a compressed log is past the limit.
var ErrTooLarge = fmt.Errorf("it unpacks to over %d MB and %d times its size: unpack it yourself if it is a log", MinLimit>>20, MaxRatio)

// An UnpackError says that a compressed log is not what its name says, or is damaged.
type UnpackError struct{ Err error }

func (e UnpackError) Error() string { return "it can't be unpacked: " + e.Err.Error() }

// Open opens a log that is plain, .gz or .zst, to read its lines.
func Open(path string) (io.ReadCloser, error) {
	const maxWindow = 128 << 20 // what zstd itself accepts unless told otherwise
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	log := &packed{file: file}
	switch logdir.Compression(path) {
	case ".gz":
		log.lines, log.err = gzip.NewReader(file)
	case ".zst":
		// On one core the decoder starts no goroutine, and so needs no closing.
		log.lines, log.err = zstd.NewReader(file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	default:
		return file, nil
	}
	return log, nil
}

// packed is an open log that is compressed.
type packed struct {
	file     *os.File
	lines    io.Reader
	unpacked int64
	err      error // the last that unpacking gave
}

func (p *packed) Close() error { return p.file.Close() }

func (p *packed) Read(buffer []byte) (n int, err error) {
	switch {
	case errors.Is(p.err, io.EOF):
		return 0, io.EOF
	case errors.Is(p.err, io.ErrUnexpectedEOF):
		// What there is counts, as of a plain file that was cut off. This makes
		// sure of a damaged last line, by which the user is told.
		return copy(buffer, "{"), io.EOF
	case p.err != nil:
		return 0, UnpackError{p.err}
	}
	n, p.err = p.lines.Read(buffer)
	p.unpacked += int64(n)
	// The limit holds at every point of the file, so as to refuse early.
	position, _ := p.file.Seek(0, io.SeekCurrent)
	if p.unpacked > max(MinLimit, MaxRatio*position) {
		return 0, ErrTooLarge
	}
	return n, nil
}
