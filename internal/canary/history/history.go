// Package history keeps the records of log files, so that a file is read only
// once and is not forgotten when the client deletes it.
//
// It stores counts, times, hashes and folders, and no text from a conversation.
// It knows nothing of the log format or of any wording, and of the counts only
// what tells the fuller of two copies.
//
// Each log folder has a history of its own: one file, replaced whole under a
// lock. A run opens it, looks up the files that have not changed, updates it with
// those that it read, and closes it.
package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/gofrs/flock"

	"cc-canary/internal/atomicfile"
	"cc-canary/internal/transcript/logdir"
)

// A Warning says what went wrong with a history, or was done to it unasked.
type Warning struct { //nolint:errname // It stops nothing.
	Kind   WarningKind
	Path   string // the history's file
	Folder string // the store's, or for Offer the other log folder
	Err    error  // the cause, if the kind has one
}

// A WarningKind says what a [Warning] is about.
type WarningKind string

// The kinds of warning.
const (
	Newer        WarningKind = "newer"         // a later release wrote it, so it is left alone
	Unreadable   WarningKind = "unreadable"    // so it is left alone
	Damaged      WarningKind = "damaged"       // its sound part was kept, and it was set aside
	DamagedLeft  WarningKind = "damaged_left"  // it could not be set aside
	NotUpdated   WarningKind = "not_updated"   // it passes its checksums, but makes no sense
	NotSaved     WarningKind = "not_saved"     // neither in the store's folder nor in the fallback
	Temporary    WarningKind = "temporary"     // it was saved in the fallback
	Recovered    WarningKind = "recovered"     // it is of a folder that has moved here, and was merged
	Offer        WarningKind = "offer"         // it is of another folder, and may be wanted
	OfferUnknown WarningKind = "offer_unknown" // the same, if it is too old to say of which
)

func (w Warning) Error() string {
	return fmt.Sprintf("history %s: %s", cmp.Or(w.Path, w.Folder), w.Kind)
}

// ErrBusy says that another run holds the right to write.
var ErrBusy = errors.New("another run of canary is saving the history")

// A History is what is remembered of one log folder. Trouble with its file never
// stops a report: it becomes a warning, and the file is left as it is.
//
// The zero History remembers nothing and saves nothing.
type History struct {
	Contents

	Warnings []Warning

	byKey   map[uint64]*Log // the files
	changed bool

	store      Store
	name       string       // of its file, in the store
	lock       *flock.Flock // held from Open to Close; nil if it could not be taken
	unwritable error        // why the store's own folder can't be written
	abandoned  error        // why nothing may be written at all

	temporary []string   // files in the fallbacks, which go once the store's own is saved
	unmerged  []Contents // the other copies of this history
}

// Open loads the history of a log folder, which need not have one. Close must follow.
func (s *Store) Open(root string) *History {
	h := &History{store: *s, name: Path("", root)}
	h.unwritable = saveIn(s.Dir, h.name+".lock", h.acquire)
	if h.unwritable != nil {
		_ = s.fallback().Keep(h.name+".lock", h.acquire) // Close tells if there is no lock.
	}
	h.load()
	h.loadTemporary(root)
	h.root = logdir.Physical(root)
	h.warnOfSetAside()
	h.setFiles(h.Files)
	return h
}

func (h *History) path() string { return filepath.Join(h.store.Dir, h.name) }

// acquire takes the right to write. It fails only if the lock can't be made.
func (h *History) acquire(path string) error {
	lock := flock.New(path, flock.SetPermissions(0o600))
	taken, err := lock.TryLock()
	if !taken && err == nil && h.store.Patience > 0 {
		ctx, cancel := context.WithTimeout(context.Background(), h.store.Patience)
		defer cancel()
		taken, _ = lock.TryLockContext(ctx, 20*time.Millisecond)
	}
	switch {
	case taken:
		h.lock = lock
	case err == nil:
		h.abandoned = ErrBusy
	}
	return err
}

func (h *History) load() {
	data, err := atomicfile.Read(h.path())
	if err == nil {
		h.Contents, err = decode(data)
		h.changed = err != nil || h.version < version // It is repaired or converted once.
	}
	switch {
	case err == nil, errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
	case errors.Is(err, ErrDamaged):
		// The file is kept under another name, so that its sound part can replace it.
		aside := fmt.Sprintf("%s%s%08x", h.path(), damagedMark, uint32(xxhash.Sum64(data)))
		if cmp.Or(h.unwritable, h.abandoned) != nil || atomicfile.Write(aside, data, 0o600) != nil {
			h.abandon(DamagedLeft, err)
		}
	case errors.Is(err, ErrNewer):
		h.abandon(Newer, err)
	default:
		h.abandon(Unreadable, err)
	}
}

// loadTemporary goes on from a history that a run had to save elsewhere. What
// only the permanent one has is merged by Update.
func (h *History) loadTemporary(root string) {
	for _, path := range h.store.Temporary(root) {
		data, readErr := atomicfile.Read(path)
		saved, err := decode(data)
		if err != nil {
			h.Warnings = append(h.Warnings, Warning{Kind: Unreadable, Path: path, Err: cmp.Or(readErr, err)})
			continue
		}
		saved.done = slices.Compact(slices.Sorted(slices.Values(append(saved.done, h.done...))))
		h.unmerged = append(h.unmerged, h.Contents)
		h.Contents = saved
		h.temporary = append(h.temporary, path)
		h.changed = true
	}
}

// damagedMark is in the name of a file that was set aside.
const damagedMark = ".damaged-"

// warnOfSetAside tells of each damaged file until somebody has read that. Days may
// be missing, and the run that finds out is mostly an unattended one.
func (h *History) warnOfSetAside() {
	dir := filepath.Dir(h.path())
	entries, _ := os.ReadDir(dir) // Without the folder there are none.
	for _, e := range entries {
		if strings.Contains(e.Name(), damagedMark) && !h.did(e.Name()) {
			h.Warnings = append(h.Warnings, Warning{Kind: Damaged, Path: filepath.Join(dir, e.Name())})
			h.tellOnce(e.Name())
		}
	}
}

// Close saves the history if it changed. The error says why it could not, and is
// among the warnings too unless it is no fault.
func (h *History) Close() error {
	if h.lock != nil {
		defer h.lock.Close() //nolint:errcheck // The lock ends with the process anyway.
	}
	if !h.changed || h.name == "" {
		return nil
	}
	if h.abandoned != nil {
		return h.abandoned
	}
	err := h.unwritable
	if err == nil {
		err = h.save(h.path())
	}
	switch {
	case err == nil:
		for _, path := range h.temporary {
			_ = os.Remove(path) // If it stays, the next run merges it again, to no effect.
		}
	case h.lock == nil || !h.saveInFallback(err):
		h.Warnings = append(h.Warnings, Warning{Kind: NotSaved, Folder: h.store.Dir, Err: err})
		return err
	}
	return nil
}

func (h *History) save(path string) error {
	atomicfile.Sweep(filepath.Dir(path))
	return atomicfile.Stream(path, 0o600, h.Encode)
}

func (h *History) saveInFallback(why error) (saved bool) {
	tell := h.tellOnce(h.fallbackNotice())
	if h.store.fallback().Keep(h.name, h.save) != nil {
		return false
	}
	if tell {
		h.Warnings = append(h.Warnings, Warning{Kind: Temporary, Folder: h.store.Dir, Err: why})
	}
	return true
}

// fallbackNotice names the warning about the fallback, which is told once. But if
// no run has been able to save for half the time that logs are kept, days are about
// to depend on the temporary folder alone, and that is news again.
func (h *History) fallbackNotice() string {
	const tooLong = 15 * 24 * time.Hour
	info, err := os.Stat(h.path())
	if err == nil {
		limit := info.ModTime().Add(tooLong).UnixNano()
		if slices.ContainsFunc(h.Files, func(l *Log) bool { return l.Modified > limit }) {
			return fmt.Sprint("fallback since ", limit)
		}
	}
	return "fallback"
}

// tellOnce reports whether to give a warning: it was not given before, and somebody
// attends the run. If so, it notes that the warning has now been given.
func (h *History) tellOnce(what string) bool {
	if h.store.Unattended || h.did(what) {
		return false
	}
	h.do(what)
	return true
}

// do notes something that later runs need not repeat.
func (h *History) do(what string) {
	h.done = append(h.done, xxhash.Sum64String(what))
	h.changed = true
}

func (h *History) did(what string) bool { return slices.Contains(h.done, xxhash.Sum64String(what)) }

// abandon warns, and gives up writing.
func (h *History) abandon(kind WarningKind, why error) {
	h.Warnings = append(h.Warnings, Warning{Kind: kind, Path: h.path(), Err: why})
	h.abandoned = why
}
