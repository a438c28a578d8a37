// Package archive reads logs that were compressed. It is apart from logdir so
// that a helper which only finds logs links no decompressor.
package archive

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"cc-canary/internal/transcript/logdir"
)

// A compressed log may unpack to MaxRatio times its size, or to MinLimit bytes if
// that is more. Real logs shrink far less. The limit keeps a small file from
// costing minutes.
const (
	MaxRatio = 200
	MinLimit = 256 << 20
)

// Why a compressed log is not read.
var (
	ErrTooLarge = fmt.Errorf("it unpacks to over %d MB and %d times its size: unpack it yourself if it is a log", MinLimit>>20, MaxRatio)
	ErrZstd     = errors.New("it is compressed with zstd: unpack it with `zstd -d`")
)

// A Decompressor reads one format of compression.
type Decompressor func(io.Reader) (io.ReadCloser, error)

// Unpack returns the log in a file with the given name, be it plain, .gz or .zst.
// zstd is nil in a program that does without that format's weight. Closing the
// result leaves the file open.
func Unpack(name string, file io.Reader, zstd Decompressor) (io.ReadCloser, error) {
	packed := &countingReader{Reader: file}
	var unpacked io.ReadCloser
	var err error
	switch format := logdir.Compression(name); {
	case format == "":
		return io.NopCloser(file), nil
	case format == ".gz":
		unpacked, err = gzip.NewReader(packed)
	case zstd == nil:
		err = ErrZstd
	default:
		unpacked, err = zstd(packed)
	}
	if err != nil {
		return nil, err
	}
	return &limitedReader{ReadCloser: unpacked, packed: packed}, nil
}

type countingReader struct {
	io.Reader

	n int64
}

func (r *countingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.n += int64(n)
	return n, err
}

// A limitedReader holds the limit at every point of the file, so as to refuse early.
type limitedReader struct {
	io.ReadCloser

	packed *countingReader
	n      int64
}

func (r *limitedReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	r.n += int64(n)
	if r.n > max(MinLimit, MaxRatio*r.packed.n) {
		return 0, ErrTooLarge
	}
	return n, err
}
