package scan

import (
	"cmp"
	"io"
	"os"
	"slices"
	"sync"
	"syscall"

	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/transcript"
	"cc-canary/internal/transcript/fastjson"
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

// A reading is the state that the parts of a file hand on.
type reading struct {
	file *file
	sums *sums // from the first part's turn to the last's
}

type sums struct {
	builder history.Builder
	session *record.Session
	faults  transcript.Faults
}

// read makes a log of each file, or sets its error.
func read(files []*file, size int64, progress func(done, total int64)) {
	// With the largest first, no core is left with a long job at the end.
	slices.SortFunc(files, func(a, b *file) int { return cmp.Compare(b.Size, a.Size) })
	var parts []part
	var done, total int64
	for _, f := range files {
		parts = appendParts(parts, f, size)
		total += f.Size
	}
	var mu sync.Mutex
	var worktrees worktrees
	inParallel(len(parts), func() func(int) {
		w := worker{reader: transcript.NewReader(fastjson.Unmarshal), worktrees: &worktrees}
		return func(i int) {
			w.read(&parts[i])
			if progress != nil {
				mu.Lock()
				defer mu.Unlock()
				done += parts[i].to - parts[i].from
				progress(done, total)
			}
		}
	})
}

func appendParts(parts []part, f *file, size int64) []part {
	p := part{reading: &reading{file: f}}
	for ; p.from+size < f.Size; p.from, p.after = p.to, p.closed {
		p.to, p.closed = p.from+size, make(chan struct{})
		parts = append(parts, p)
	}
	p.to, p.closed = f.Size, nil
	return append(parts, p)
}

type worker struct {
	reader    *transcript.Reader
	reducer   record.Reducer
	steps     []record.Step
	worktrees *worktrees
}

func (w *worker) read(p *part) {
	faults, err := w.decode(p)
	if p.after != nil {
		<-p.after
	} else {
		p.sums = &sums{}
		p.sums.session = record.NewSession(p.sums.builder.Add, func(dir string) string {
			return w.worktrees.repository(transcript.StartDir(dir, p.file.path))
		})
	}
	s, f := p.sums, p.file
	for i := range w.steps {
		s.session.Add(&w.steps[i])
	}
	s.faults.Append(faults)
	f.err = cmp.Or(f.err, err)
	if p.closed != nil {
		close(p.closed)
		return
	}
	if s.session.Close(); f.err == nil {
		f.log = s.builder.Log()
		f.log.Source, f.log.Faults = f.Source, s.faults
	}
	p.sums = nil
}

func (w *worker) decode(p *part) (transcript.Faults, error) {
	w.reducer.Reset()
	w.steps = w.steps[:0]
	// The flag means nothing to a regular file, and spares the four system calls
	// with which Go would set and unset it.
	log, err := os.OpenFile(p.file.path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return transcript.Faults{}, err
	}
	defer log.Close() //nolint:errcheck // It was only read.
	// What is appended from now on waits for the next run, which sees the new size.
	return w.reader.Read(io.NewSectionReader(log, 0, p.file.Size), p.from, p.to, func(e *transcript.Event) {
		w.steps = append(w.steps, w.reducer.Reduce(e))
	})
}
