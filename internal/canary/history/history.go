// Package history keeps the records of log files, so that a file is read only
// once and is not forgotten when the client deletes it.
//
// It stores counts, hashes and project folders, and no text from a conversation.
// It knows nothing of the log format or of what the counts mean.
package history

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/cespare/xxhash/v2"
	"github.com/gofrs/flock"

	"cc-canary/internal/atomicfile"
)

// A History is what is remembered of one log folder. Trouble with its file never
// stops a report: it becomes a warning, and the file is left as it is.
//
// The zero History remembers nothing and saves nothing.
type History struct {
	// Warnings says what went wrong, each with its next step.
	Warnings []string

	path    string
	lock    *flock.Flock // held from Open to Close; nil if this run must not write
	blocked error        // why it can't, unless that is no fault or is already told
	logs    []*Log
	live    map[uint64]*Log
	changed bool
}

// Open loads the history in a file, which need not exist. Close must follow.
func Open(path string) *History {
	h := &History{path: path}
	h.acquire()
	data, err := os.ReadFile(path)
	if err == nil {
		h.logs, err = decode(data)
	}
	switch {
	case err == nil, errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
	case errors.Is(err, errDamaged):
		h.setAside(data)
	case errors.Is(err, errNewer):
		h.leave("%s was written by a newer cc-canary and is left as it is, so days whose logs are gone are missing: update this skill", path)
	default:
		h.leave("the history can't be read (%v), so days whose logs are gone are missing: fix that and run again", err)
	}
	h.live = make(map[uint64]*Log, len(h.logs))
	for _, l := range h.logs {
		if !l.Archive {
			h.live[l.Key] = l
		}
	}
	return h
}

// acquire takes the right to write. A run that finds it taken does not wait: the
// run that holds it is saving the same logs.
func (h *History) acquire() {
	if h.blocked = os.MkdirAll(filepath.Dir(h.path), 0o700); h.blocked != nil {
		return
	}
	lock := flock.New(h.path+".lock", flock.SetPermissions(0o600))
	var taken bool
	if taken, h.blocked = lock.TryLock(); taken {
		h.lock = lock
	}
}

// setAside keeps a damaged file under another name, so that it can be replaced
// by its sound part.
func (h *History) setAside(data []byte) {
	aside := fmt.Sprintf("%s.damaged-%08x", h.path, uint32(xxhash.Sum64(data)))
	if h.lock == nil || atomicfile.Write(aside, data, 0o600) != nil {
		h.leave("%s is damaged, and only its sound part was used: run again once its folder can be written, to have it repaired", h.path)
		return
	}
	h.changed = true
	h.warn("the history was damaged: its sound part is kept and the logs were read again. The damaged file is %s: restore a backup if days are missing, or delete it", aside)
}

// Lookup returns what is known of the file with the given key, or nil.
func (h *History) Lookup(key uint64) *Log { return h.live[key] }

// Update takes the logs of all the files that now exist, and returns them with
// the archives of those that no longer do.
func (h *History) Update(current []*Log) []*Log {
	// With no file at all the folder may only be unmounted, so the loss is not saved.
	h.changed = h.changed || len(current) > 0 && len(current) != len(h.live) ||
		slices.ContainsFunc(current, func(l *Log) bool { return h.live[l.Key] != l })
	var err error
	if h.logs, err = merge(h.logs, current); err != nil {
		h.leave("%s can't be updated (%v): move it away to start a new one", h.path, err)
	}
	return h.logs
}

// Close saves the history if it changed.
func (h *History) Close() {
	err := h.blocked
	if h.lock != nil && h.changed {
		atomicfile.Sweep(filepath.Dir(h.path))
		err = atomicfile.Write(h.path, encode(h.logs), 0o600)
	}
	if err != nil && h.changed {
		h.warn("the history was not saved (%v), so new days will be forgotten when their logs are deleted: make room or allow writing in %s, or set XDG_STATE_HOME to another folder",
			err, filepath.Dir(h.path))
	}
	h.release()
}

// leave warns, and gives up writing.
func (h *History) leave(format string, args ...any) {
	h.warn(format, args...)
	h.release()
	h.blocked = nil
}

func (h *History) release() {
	if h.lock != nil {
		_ = h.lock.Unlock() // The lock ends with the process anyway.
		h.lock = nil
	}
}

func (h *History) warn(format string, args ...any) {
	h.Warnings = append(h.Warnings, fmt.Sprintf(format, args...))
}
