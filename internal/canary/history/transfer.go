package history

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"cc-canary/internal/canary/record"
)

// MaxExport is the size of the largest file that is imported: the history of
// some 400 GB of logs.
const MaxExport = 1 << 30

// Why a file is not imported, beside [ErrDamaged] and [ErrNewer].
var (
	ErrNoHistory = errors.New("it is not a history of cc-canary")
	ErrTooLarge  = fmt.Errorf("it is over %d GB", MaxExport>>30)
)

// Export writes logs as one file that any machine can import.
func Export(w io.Writer, logs []*Log) error {
	var portable contents
	for _, l := range logs {
		portable.logs = append(portable.logs, l.WithoutCheckpoint())
	}
	return portable.writeTo(w)
}

// ReadExport reads an export, or a history's own file, of any version. It takes
// all of it or nothing.
func ReadExport(r io.Reader) ([]*Log, error) {
	in := bufio.NewReader(r)
	start, err := in.Peek(len(magic))
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if string(start) != magic {
		return nil, ErrNoHistory
	}
	data, err := io.ReadAll(io.LimitReader(in, MaxExport+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxExport {
		return nil, ErrTooLarge
	}
	c, err := decode(data)
	for i := 0; err == nil && i < len(c.logs); i++ {
		err = c.logs[i].each(func(int, int, *record.Record) {})
	}
	if err != nil {
		return nil, err
	}
	return c.logs, nil
}

// Import adds, to an updated history, the records of an export that it lacks.
func (h *History) Import(logs []*Log) error {
	_, err := h.merge(logs, Imported)
	return err
}
