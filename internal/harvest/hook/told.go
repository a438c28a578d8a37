package hook

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"cc-canary/internal/harvest/note"
)

// told is what one agent of a session has been told. Its file has a key on each
// line and is only added to, so no hook undoes what a parallel one has recorded.
type told struct {
	file    string
	lock    *flock.Flock
	keys    map[string]bool
	unsaved strings.Builder
}

func (r Records) told(session, agent string) *told {
	file := r.cacheFile("told-" + note.ID(session, agent))
	return &told{file: file, lock: flock.New(file + ".lock"), keys: map[string]bool{}}
}

// Serves reports whether the hooks run in a session.
func (r Records) Serves(session string) bool { return exists(r.told(session, "").file) }

func (t *told) read() {
	data, _ := os.ReadFile(t.file) // a new agent has none
	for line := range strings.Lines(string(data)) {
		t.keys[strings.TrimSuffix(line, "\n")] = true
	}
}

// add records a key, and reports whether it is new.
func (t *told) add(key string) bool {
	if t.keys[key] {
		return false
	}
	t.keys[key] = true
	t.unsaved.WriteString(key + "\n")
	return true
}

// takeTurn waits until the agent's other hooks have saved, and reads what they
// told: those of parallel calls run at once, and only one is to tell a note. A turn
// takes a millisecond. If one is stuck, to tell a note twice is better than to wait.
func (t *told) takeTurn() {
	_ = os.MkdirAll(filepath.Dir(t.file), 0o700) // save reports the failure
	for range 500 {
		locked, err := t.lock.TryLock()
		if locked || err != nil { // some network disks have no locks
			break
		}
		time.Sleep(time.Millisecond)
	}
	t.read()
}

// save writes down the new keys, and ends the turn.
func (t *told) save() error {
	defer t.lock.Unlock() //nolint:errcheck // exiting releases it too
	if t.unsaved.Len() == 0 {
		return nil
	}
	return write(t.file, os.O_APPEND, t.unsaved.String())
}
