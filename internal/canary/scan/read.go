package scan

import (
	"cmp"
	"io"
	"slices"
	"sync"
	"time"

	"cc-canary/internal/canary/record"
	"cc-canary/internal/transcript"
)

// partSize is how much of a file is one job, so that one huge file keeps all
// cores as busy as many small ones do.
const partSize = 2 << 20

// A part is a range of a file. Parts are decoded in any order, and then take
// turns to add their steps to the file's session.
type part struct {
	*reading

	from, to      int64
	after, closed chan struct{} // the previous part's turn is over, and this one's; nil at the ends
}

// A reading is what the parts of a file hand on.
type reading struct {
	file     *file
	progress *progress // from the first part's turn to the last's
	whole    int64     // where to take the checkpoint: the end of the last whole line; 0 for none
}

// read makes a log of each file, or sets its error, or leaves it unfinished.
func read(files []*file, size int64, o *Options) {
	order(files, size, !o.Deadline.IsZero())
	var projects projects
	parts := make([]part, 0, len(files))
	for _, f := range files {
		parts = appendParts(parts, f, size, &projects)
	}
	var done, total int64
	for i := range parts {
		total += parts[i].to - parts[i].from
	}
	var mu sync.Mutex
	inParallel(len(parts), func() func(int) {
		w := worker{reader: transcript.NewReader(), projects: &projects, deadline: o.Deadline}
		return func(i int) {
			w.read(&parts[i])
			if o.Progress != nil {
				mu.Lock()
				defer mu.Unlock()
				done += parts[i].to - parts[i].from
				o.Progress(done, total)
			}
		}
	})
}

// order puts the files of more than a part first, and the largest first of all, so
// that no core is left with a long job at the end. The rest stay folder by folder,
// which is quicker to open. Under a deadline it is the other way round: a large
// file must not keep the small ones waiting for ever.
func order(files []*file, partSize int64, hurried bool) {
	slices.SortStableFunc(files, func(a, b *file) int { return cmp.Compare(b.Size/partSize, a.Size/partSize) })
	if hurried {
		slices.Reverse(files)
	}
}

// appendParts cuts what is still to be read of a file into parts.
func appendParts(parts []part, f *file, size int64, projects *projects) []part {
	p := part{reading: &reading{file: f}}
	if f.Compressed() {
		p.to = f.Size // It can only be read from its start.
		return append(parts, p)
	}
	p.progress, p.from = resume(f, projects)
	if f.growing {
		p.whole = endOfLastLine(f)
	}
	for {
		p.to = min(p.from+size, f.Size)
		if p.from < p.whole {
			p.to = min(p.to, p.whole)
		}
		if p.to == f.Size {
			return append(parts, p)
		}
		p.closed = make(chan struct{})
		parts = append(parts, p)
		p = part{reading: p.reading, from: p.to, after: p.closed}
	}
}

// A worker reads parts, one after another, in the same memory.
type worker struct {
	reader   *transcript.Reader
	reducer  record.Reducer
	steps    []record.Step
	spare    *progress
	unpacker unpacker
	projects *projects
	deadline time.Time
	worked   bool
}

func (w *worker) read(p *part) {
	f := p.file
	late := w.late()
	var faults transcript.Faults
	var err error
	if !late && !f.Compressed() {
		faults, err = w.decodePart(p)
	}

	if p.after != nil {
		<-p.after
	}
	if p.progress == nil {
		p.progress = w.start(f)
	}
	switch {
	case f.unfinished || f.Err != nil:
	case err != nil:
		f.Err = err
	case late:
		p.progress.suspend(p.from)
	case f.Compressed():
		f.Err = w.readCompressed(f, p.progress)
	default:
		p.progress.add(w.steps, faults)
		if p.to == p.whole {
			p.progress.takeCheckpoint(p.to)
		}
	}
	if p.closed != nil {
		close(p.closed)
		return
	}

	if f.Err == nil && !f.unfinished {
		p.progress.session.Close()
		f.log = p.progress.log()
		f.partial = nil
	}
	w.spare = p.progress
	p.progress = nil
}

// late reports whether the deadline has passed. A worker's first job is never
// late, so that every run gets somewhere.
func (w *worker) late() bool {
	late := w.worked && !w.deadline.IsZero() && time.Now().After(w.deadline)
	w.worked = true
	return late
}

// start returns the progress of a file that is read from its first line.
func (w *worker) start(f *file) *progress {
	p := w.spare
	w.spare = nil
	if p == nil {
		return newProgress(f, w.projects)
	}
	p.restart(f)
	return p
}

func (w *worker) decodePart(p *part) (transcript.Faults, error) {
	log, err := open(p.file)
	if err != nil {
		return transcript.Faults{}, err
	}
	defer log.Close() //nolint:errcheck // It was only read.
	if p.from == 0 {
		w.reducer.StartFile()
	} else {
		w.reducer.Reset()
	}
	// What is appended from now on waits for the next run, which sees the new size.
	return w.decode(io.NewSectionReader(log, 0, p.file.Size), p.from, p.to)
}

// decode replaces the worker's steps with those of the lines that start in a range.
// The reducer must have been reset.
func (w *worker) decode(log io.ReaderAt, from, to int64) (transcript.Faults, error) {
	w.steps = w.steps[:0]
	return w.reader.Read(log, from, to, func(e *transcript.Event) {
		w.steps = append(w.steps, w.reducer.Reduce(e))
	})
}
