package scan

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/transcript"
	"cc-canary/internal/transcript/logdir"
)

// A collection is the histories of all of a scan's folders, brought up to date.
type collection struct {
	*Options

	input *Input // where it accounts for the files

	histories  []*history.History
	stored     []*history.History // those that have a file, or will
	unfinished bool               // the deadline left some file unread

	progress    sync.Mutex
	done, total int64 // bytes
}

// collect opens each root's history, and reads the files that it lacks. close must follow.
func collect(o *Options, in *Input) *collection {
	c := &collection{Options: o, input: in}
	var finder logdir.Finder
	opened := map[string]bool{}
	for _, root := range o.Roots {
		h := &history.History{}
		path := history.Path(o.History.Dir, root)
		// Opening comes before listing: a file that another run saved in between
		// would pass for deleted. But a folder that was never there gets no history.
		_, err := os.Lstat(root)
		if o.History.Dir != "" && !opened[path] && (err == nil || o.History.Has(root)) {
			opened[path] = true
			h = o.History.Open(root)
			c.stored = append(c.stored, h)
		}
		c.histories = append(c.histories, h)
		files := finder.Find(root)
		for _, p := range finder.Problems {
			in.unreadable(p.Path, p.Err)
		}
		finder.Problems = nil
		c.update(h, files)
	}
	return c
}

// digest changes with any of the files, and with what would be counted in the same files.
func digest(files []logdir.File) uint64 {
	sum := uint64(record.Revision)
	var text []byte
	for _, f := range files {
		text = append(text[:0], f.Name...)
		text = binary.AppendVarint(binary.AppendVarint(text, f.Size), f.Modified)
		sum += xxhash.Sum64(text)
	}
	return sum
}

// update reads the files that a history does not describe as they are now, and
// gives it the logs of them all.
func (c *collection) update(h *history.History, listed []logdir.File) {
	files := make([]file, len(listed))
	var stale []*file
	for i := range files {
		f := &files[i]
		f.File = &listed[i]
		f.log = h.Lookup(f.source().Key) // If the file can't be read now, that stands.
		switch {
		case f.Err != nil, f.log != nil && f.log.Describes(f.source()):
		case f.log != nil && f.log.Postponed && !c.Deadline.IsZero():
			f.Err = ErrPostponed
		default:
			stale = append(stale, f)
		}
	}
	c.read(stale)

	current := make([]*history.Log, 0, len(files))
	for i := range files {
		f := &files[i]
		if errors.Is(f.Err, fs.ErrNotExist) {
			continue // The client's cleanup took it since it was listed.
		}
		c.account(f)
		if f.log != nil {
			f.log.Path = f.Path
			current = append(current, f.log)
		}
	}
	if c.unfinished {
		h.Update(current, 0)
	} else {
		h.Update(current, digest(listed))
	}
}

// SkippedLinesError says that some of a file's lines could not be used.
type SkippedLinesError struct{ transcript.Faults }

func (SkippedLinesError) Error() string { return "some lines are damaged or too large" }

// account adds a file to the input's figures.
func (c *collection) account(f *file) {
	in := c.input
	in.Files++
	switch {
	case f.Err == nil:
		in.Bytes += f.Size
		in.Append(f.log.Faults)
		if f.log.Faults.FirstBad != 0 {
			in.Problems = append(in.Problems, Problem{f.Path, SkippedLinesError{f.log.Faults}})
		}
	case errors.Is(f.Err, ErrUnfinished):
		c.unfinished = true
	case errors.Is(f.Err, ErrPostponed):
		in.Warnings = append(in.Warnings, Problem{f.Path, f.Err})
	default:
		in.unreadable(f.Path, f.Err)
	}
}

func (in *Input) unreadable(path string, err error) {
	in.UnreadableFiles++
	in.Problems = append(in.Problems, Problem{path, err})
}

// recoverMoved has the histories take in those of folders that have moved. That
// needs all the logs, so it fails if the deadline came first.
func (c *collection) recoverMoved() error {
	if c.unfinished {
		return ErrUnfinished
	}
	if len(c.stored) > 0 {
		for _, other := range c.History.Others(c.Roots) {
			history.Recover(c.stored, &other)
		}
	}
	return nil
}

// contents returns all that the histories hold.
func (c *collection) contents() *history.Contents {
	var all history.Contents
	for _, h := range c.histories {
		all.Files = append(all.Files, h.Files...)
		all.Archives = append(all.Archives, h.Archives...)
		all.Readings = history.MergeReadings(all.Readings, h.AllReadings())
	}
	return &all
}

// close saves the histories that changed, and collects their warnings. It returns the first
// error alone, as folders that share a store have the same trouble with it.
func (c *collection) close() (err error) {
	for _, h := range c.stored {
		err = cmp.Or(err, h.Close())
		for _, w := range h.Warnings {
			c.input.warn(w)
		}
	}
	return err
}

// warn adds a warning once.
func (in *Input) warn(w history.Warning) {
	if !slices.ContainsFunc(in.Warnings, func(told error) bool { return told.Error() == w.Error() }) {
		in.Warnings = append(in.Warnings, w)
	}
}

// checkFound fails if there was nothing to read.
func (c *collection) checkFound() error {
	if c.input.Files > 0 || slices.ContainsFunc(c.stored, func(h *history.History) bool { return len(h.Archives) > 0 }) {
		return nil
	}
	for _, other := range c.History.Others(c.Roots) {
		if other.Orphan {
			c.input.warn(other.Offer())
		}
	}
	return &NoLogsError{Roots: c.Roots, Input: *c.input}
}
