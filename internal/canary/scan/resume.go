package scan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/cespare/xxhash/v2"

	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/snapshot"
)

// A checkpoint holds a session's open records and the files that it knows: some
// 50 KB, or the records of 20 MB of log. So only the files that are most likely to
// grow, and too large to read again in a few milliseconds, get one.
const (
	maxCheckpoints    = 8
	minCheckpointSize = 2 << 20
)

// markGrowing marks the large files that changed last.
func markGrowing(files []file) {
	var newest []*file // in order
	for i := range files {
		f := &files[i]
		if f.Size < minCheckpointSize || f.Compressed() {
			continue
		}
		place := len(newest)
		for place > 0 && newest[place-1].Modified < f.Modified {
			place--
		}
		newest = slices.Insert(newest, place, f)
		newest = newest[:min(len(newest), maxCheckpoints)]
	}
	for _, f := range newest {
		f.growing = true
	}
}

// resume returns what an earlier run made of a file, and where to go on. It returns
// nil and 0 unless the file has only been appended to since.
func resume(f *file, projects *projects) (*progress, int64) {
	for _, l := range []*history.Log{f.partial, f.log} {
		if l == nil || l.Checkpoint == nil || l.Revision != record.Revision {
			continue
		}
		// A file that has changed and not grown was rewritten.
		if l.Source != f.source() && f.Size <= l.Size {
			continue
		}
		c := l.Checkpoint
		if sum, err := fingerprint(f, c.Offset); err != nil || sum != c.Fingerprint {
			continue
		}
		p := newProgress(f, projects)
		if snapshot.Restore(c.State, p.session) != nil {
			continue
		}
		p.builder.Resume(l)
		p.faults.Append(c.Faults)
		p.checkpoint = c
		return p, c.Offset
	}
	return nil, 0
}

// takeCheckpoint notes that the lines that start before an offset have been added.
// If the file can't be read again for its fingerprint, the last checkpoint stands.
func (p *progress) takeCheckpoint(offset int64) {
	sum, err := fingerprint(p.file, offset)
	if err != nil {
		return
	}
	p.checkpoint = &history.Checkpoint{Offset: offset, Fingerprint: sum, State: snapshot.Save(p.session), Mark: p.builder.Mark()}
	p.checkpoint.Faults.Append(p.faults)
}

// suspend leaves the rest of a file, from an offset on, to the next run.
func (p *progress) suspend(offset int64) {
	f := p.file
	f.unfinished = true
	if offset == 0 {
		return
	}
	if offset <= endOfLastLine(f) {
		p.takeCheckpoint(offset)
	}
	f.partial = p.log()
	f.partial.Kind = history.Partial
}

// fingerprint hashes a file's identity and samples of its first n bytes: all of
// them up to 2 MB, and else that much in 128 even steps, the last of which ends at n.
//
// Hashing it all would take as long as the reading that is to be spared. A new file
// in its place shows, and so does any edit that changes a length. What can escape
// is a same-length edit in place, between two samples, of a file that also grew.
func fingerprint(f *file, n int64) (uint64, error) {
	const (
		samples    = 128
		sampleSize = 16 << 10
	)
	log, err := open(f)
	if err != nil {
		return 0, err
	}
	defer log.Close() //nolint:errcheck // It was only read.
	sum := xxhash.New()
	fmt.Fprintln(sum, f.Inode)
	sample := make([]byte, min(n, sampleSize))
	for i := range int64(samples) {
		if _, err := log.ReadAt(sample, (n-int64(len(sample)))*i/(samples-1)); err != nil {
			return 0, err
		}
		_, _ = sum.Write(sample) // A hash takes anything.
	}
	return sum.Sum64(), nil
}

// endOfLastLine returns the position after a file's last newline, or 0. What
// follows may be half a line that the client is still writing.
func endOfLastLine(f *file) int64 {
	log, err := open(f)
	if err != nil {
		return 0
	}
	defer log.Close() //nolint:errcheck // It was only read.
	block := make([]byte, 64<<10)
	for end := f.Size; end > 0; {
		start := max(0, end-int64(len(block)))
		n, err := log.ReadAt(block[:end-start], start)
		if err != nil && !errors.Is(err, io.EOF) {
			return 0
		}
		if i := bytes.LastIndexByte(block[:n], '\n'); i >= 0 {
			return start + int64(i) + 1
		}
		end = start
	}
	return 0
}
