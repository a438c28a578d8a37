package history

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"cc-canary/internal/canary/record"
)

// An Other is the history of a log folder that a run was not asked to read.
type Other struct {
	Path string
	Root string // its log folder; empty if the file is too old to say

	// Orphan says that the folder is unknown, gone or empty. It may have moved.
	Orphan bool

	state string // changes when the file does
}

// Others returns the store's histories but for those of the given log folders.
func (s *Store) Others(roots []string) []Other {
	entries, _ := os.ReadDir(s.Dir) // Without the folder there are none.
	var others []Other
	for _, e := range entries {
		path := filepath.Join(s.Dir, e.Name(), fileName)
		info, err := os.Stat(path)
		if err != nil || slices.ContainsFunc(roots, func(root string) bool { return Path(s.Dir, root) == path }) {
			continue
		}
		root := peek(path).root
		projects, _ := os.ReadDir(root)
		others = append(others, Other{
			Path: path, Root: root, Orphan: len(projects) == 0,
			state: fmt.Sprint(e.Name(), " ", info.Size(), " ", info.ModTime().UnixNano()),
		})
	}
	return others
}

// Offer returns the warning that tells of the history.
func (o *Other) Offer() Warning {
	if o.Root == "" {
		return Warning{Kind: OfferUnknown, Path: o.Path}
	}
	return Warning{Kind: Offer, Path: o.Path, Folder: o.Root}
}

// Recover looks for the past of some updated histories in another one.
//
// A folder that was moved has some of the same replies as before, and no unrelated
// folder has any. So an orphan that shares a reply is merged. An orphan that
// shares none, or a history that does but whose own folder is still in use, may or
// may not be wanted here: the user is told of it, once.
func Recover(histories []*History, other *Other) {
	merged := "merged " + other.state
	examined := "examined " + filepath.Base(filepath.Dir(other.Path))
	did := func(what string) bool {
		return slices.ContainsFunc(histories, func(h *History) bool { return h.did(what) })
	}
	first := histories[0]
	// Logs that were copied in later can still show an orphan to be ours.
	news := other.Orphan && slices.ContainsFunc(histories, func(h *History) bool { return h.changed })
	if did(merged) || !news && (first.store.Unattended || did(examined)) {
		return
	}
	past := salvage(other.Path)
	heir := slices.IndexFunc(histories, func(h *History) bool { return shareRecords(h.Logs(), past.Logs()) })
	switch {
	case heir >= 0 && other.Orphan:
		histories[heir].do(merged)
		histories[heir].inherit(other.Path, past)
	case first.tellOnce(examined) && (heir >= 0 || other.Orphan):
		first.Warnings = append(first.Warnings, other.Offer())
	}
}

// inherit merges the history that the log folder had before it moved.
func (h *History) inherit(path string, past Contents) {
	past.Readings = append(past.Readings, readReadings(readingsBeside(path))...)
	archive, _ := h.Merge(past)
	if archive == nil {
		return
	}
	for _, l := range past.Logs() {
		archive.DeletedFiles += l.DeletedFiles + bit(!l.Archive && h.byKey[l.Key] == nil)
	}
	if !h.store.Unattended { // Otherwise a warning is a failure, and this is none.
		h.Warnings = append(h.Warnings, Warning{Kind: Recovered, Path: path})
	}
}

// shareRecords reports whether two histories have a record in common. An id alone
// does not tell, as some gateways number their replies from 1 for everyone.
func shareRecords(a, b []*Log) (shared bool) {
	type identity struct {
		id      record.ID
		quarter record.Quarter
	}
	var d decoder
	firsts := map[uint64]identity{} // The first record of each session stands for it.
	for i, l := range slices.Concat(a, b) {
		_ = d.each(l, func(_ int, r *record.Record) {
			this := identity{r.ID, r.Quarter()}
			first, known := firsts[r.Origin.Session]
			if i < len(a) && !known {
				firsts[r.Origin.Session] = this
			}
			shared = shared || i >= len(a) && first == this
		})
	}
	return shared
}
