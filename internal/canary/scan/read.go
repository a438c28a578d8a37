package scan

import (
	"cmp"
	"errors"
	"io"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cespare/xxhash/v2"

	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/transcript"
	"cc-canary/internal/transcript/archive"
	"cc-canary/internal/transcript/logdir"
)

// ErrPostponed says that a file is left to a scan without a deadline. What was
// known of it before still counts.
var ErrPostponed = errors.New("it takes too long to read in a hurry")

// A file is one log file, and what has been made of it.
type file struct {
	*logdir.File

	log *history.Log // nil until it is read or found in a history
}

func (f *file) source() history.Source {
	return history.Source{Key: xxhash.Sum64String(f.Name), Size: f.Size, Modified: f.Modified}
}

// read gives each file a log or an error.
func (c *collection) read(files []*file) {
	// The largest come first, so that no core is left with a long job at the end. The
	// small ones stay folder by folder, which is quicker to open. Under a deadline a
	// large file must not keep the small ones waiting.
	const small = 2 << 20
	slices.SortStableFunc(files, func(a, b *file) int { return cmp.Compare(b.Size/small, a.Size/small) })
	if !c.Deadline.IsZero() {
		slices.Reverse(files)
	}
	for _, f := range files {
		c.total += f.Size
	}

	const maxWorkers = 16 // More would take memory, and wait for the disk.
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(len(files), runtime.GOMAXPROCS(0), maxWorkers) {
		workers.Go(func() {
			w := worker{collection: c}
			w.session = record.NewSession(w.builder.Add)
			for i := int(taken.Add(1)) - 1; i < len(files); i = int(taken.Add(1)) - 1 {
				if i > 0 && c.late() { // The first file is never too late, so that every scan gets somewhere.
					files[i].Err = ErrUnfinished
				} else {
					w.count(files[i])
				}
			}
		})
	}
	workers.Wait()
}

func (c *collection) late() bool { return !c.Deadline.IsZero() && time.Now().After(c.Deadline) }

// A worker reads files, one after another, in the same memory.
type worker struct {
	*collection

	session *record.Session
	builder history.Builder

	// Of the file at hand.
	lines io.LimitedReader
	left  int64 // the bytes that Progress has not heard of
	begun time.Time
}

// count gives a file its log or an error.
func (w *worker) count(f *file) {
	open, size := archive.Open, int64(math.MaxInt64)
	if logdir.Compression(f.Path) == "" {
		open, size = openLog, f.Size // What is appended from now on waits for the next run, which sees the new size.
	}
	lines, err := open(f.Path)
	if err != nil {
		f.Err = err
		return
	}
	defer lines.Close() //nolint:errcheck // It was only read.
	w.lines = io.LimitedReader{R: lines, N: size}
	w.left, w.begun = f.Size, time.Now()
	w.session.Start(f.Path)
	faults, err := transcript.Read(w, w.session.Add)
	w.session.Close()
	log := w.builder.Log()
	f.Err = err
	switch {
	case err == nil:
		log.Source = f.source()
		log.Faults = faults
		f.log = log
	case errors.Is(err, ErrPostponed):
		postponed := *cmp.Or(f.log, &history.Log{Source: history.Source{Key: f.source().Key}})
		postponed.Postponed = true
		f.log = &postponed
	}
}

// Read reads on in the file at hand, unless that has run out of time.
func (w *worker) Read(buffer []byte) (int, error) {
	if w.late() && time.Since(w.begun) > cmp.Or(w.patience, time.Second) {
		return 0, ErrPostponed
	}
	n, err := w.lines.Read(buffer)
	if w.Progress != nil {
		step := min(int64(n), w.left) // A compressed file gives more than its size.
		w.left -= step
		w.progress.Lock()
		w.done += step
		w.Progress(w.done, w.total)
		w.progress.Unlock()
	}
	return n, err
}

// ReadAt lets a long line be measured before it is read, unless the file is compressed.
func (w *worker) ReadAt(buffer []byte, offset int64) (int, error) {
	plain, ok := w.lines.R.(io.ReaderAt)
	if !ok {
		return 0, errors.ErrUnsupported
	}
	return plain.ReadAt(buffer, offset)
}

// ReadLog calls visit for each event of one log, plain or compressed, in order.
func ReadLog(path string, visit func(*transcript.Event)) error {
	lines, err := archive.Open(path)
	if err != nil {
		return err
	}
	defer lines.Close() //nolint:errcheck // It was only read.
	_, err = transcript.Read(lines, visit)
	return err
}
