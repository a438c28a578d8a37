package history

import (
	"bytes"
	"slices"

	"cc-canary/internal/canary/record"
)

// Lookup returns what is known of the file with the given key, or nil.
func (h *History) Lookup(key uint64) *Log { return h.byKey[key] }

func (h *History) setFiles(logs []*Log) {
	h.Files = logs
	h.byKey = make(map[uint64]*Log, len(logs))
	for _, l := range logs {
		h.byKey[l.Key] = l
	}
}

// Update takes the logs of all the files that now exist, and a digest of the listing,
// or 0 if some file is still to be read. What the files no longer have goes into a
// new archive.
func (h *History) Update(current []*Log, listing uint64) {
	before := h.Files
	// With no file at all the folder may only be unmounted, so the loss is not saved.
	if len(current) > 0 && (listing != h.listing || !slices.Equal(before, current)) {
		h.changed = true
	}
	h.listing = listing
	h.setFiles(current)

	var leaving []*Log
	deleted := 0
	for _, old := range before {
		next := h.byKey[old.Key]
		if next == nil || mayHaveLostRecords(old, next) {
			leaving = append(leaving, old)
			deleted += bit(next == nil)
		}
	}
	// Each file was just read, so that reading is the later one, even if it is shorter.
	_, err := h.archive(leaving, deleted, func(_, _ *Log) bool { return true })
	for i := 0; err == nil && i < len(h.unmerged); i++ {
		_, err = h.Merge(h.unmerged[i])
	}
	if err != nil {
		h.abandon(NotUpdated, err)
	}
}

// mayHaveLostRecords reports whether a file was cut short or written anew, rather
// than appended to.
func mayHaveLostRecords(old, next *Log) bool {
	if record.Generation(next.Revision) != record.Generation(old.Revision) {
		// What new definitions leave out of the same lines is meant to go.
		return next.Size < old.Size
	}
	return !bytes.HasPrefix(next.ids, old.ids)
}

// Merge adds to an updated history the readings of another, and the records that it
// lacks or has a worse copy of. It returns their archive, or nil if there are none.
func (h *History) Merge(other Contents) (*Log, error) {
	h.changed = true
	h.Readings = MergeReadings(h.Readings, other.Readings)
	// The other may have more of a file than there is here.
	return h.archive(other.Logs(), 0, func(theirs, ours *Log) bool { return ours.Size >= theirs.Size })
}

// archive adds an archive of the records that would count if some other logs were
// part of the history. Keeping just those gives every sum that keeping the logs would.
// But where the history has a later reading of the same file, that has the last word on
// the messages in it. The archive is nil if it stands for no record and no deleted file.
func (h *History) archive(others []*Log, deletedFiles int, isLater func(other, own *Log) bool) (*Log, error) {
	if len(others) == 0 {
		return nil, nil
	}
	own := h.Logs()
	distinct := deduplicate(append(own, others...), len(own))
	var b Builder
	var d decoder
	for n, l := range others {
		superseded := map[record.ID]bool{}
		same := h.byKey[l.Key]
		if !l.Archive && same != nil && isLater(l, same) {
			for i := range same.len() {
				superseded[same.id(i).Message()] = true
			}
		}
		err := d.each(l, func(i int, r *record.Record) {
			if distinct.counts(len(own)+n, i) && !superseded[r.ID.Message()] {
				b.add(r, l.weight(i))
			}
		})
		if err != nil {
			return nil, err
		}
	}
	if b.len()+deletedFiles == 0 {
		return nil, nil
	}
	archive := b.Log()
	archive.Archive = true
	archive.DeletedFiles = deletedFiles
	h.Archives = append(h.Archives, archive)
	return archive, nil
}
