package history

import (
	"bytes"
	"slices"

	"cc-canary/internal/canary/record"
)

// update returns what a history holds once it has seen the files that now exist:
// their logs, the old archives, and a new one for what the files no longer have.
func update(old, current []*Log) ([]*Log, error) {
	successors := byKey(current)
	kept := slices.Clone(current)
	var leaving []*Log
	deleted := 0
	for _, l := range old {
		switch next := successors[l.Key]; {
		case l.Kind != Live:
			kept = append(kept, l)
		case next == nil:
			leaving = append(leaving, l)
			deleted++
		case next != l && mayHaveLostRecords(l, next):
			leaving = append(leaving, l)
		}
	}
	if len(leaving) == 0 {
		return kept, nil
	}
	rest, err := remainder(kept, leaving, func(l *Log) *Log { return successors[l.Key] })
	if err != nil || deleted == 0 && rest.numIDs() == 0 {
		return kept, err
	}
	rest.Kind = Archive
	rest.DeletedFiles = deleted
	return append(kept, rest), nil
}

// absorb returns the records of another history that own logs lack, or have a
// worse copy of.
func absorb(own, other []*Log) (*Log, error) {
	files := byKey(own)
	other = slices.DeleteFunc(slices.Clone(other), func(l *Log) bool { return l.Kind == Partial })
	return remainder(own, other, func(l *Log) *Log {
		if same := files[l.Key]; l.Kind == Live && same != nil && same.Size >= l.Size {
			return same
		}
		return nil
	})
}

// remainder returns the records that would stop counting if some logs left. Keeping
// just those keeps every sum as it was. But where a log has a successor, a later
// reading of the same file, that has the last word on the records in it.
func remainder(staying, leaving []*Log, successor func(*Log) *Log) (*Log, error) {
	reader := deduplicate(slices.Concat(staying, leaving), len(staying)).Reader()
	var b Builder
	for i, l := range leaving {
		superseded := successor(l).messages()
		err := reader.each(len(staying)+i, func(ids []byte, r *record.Record) {
			if !superseded[r.ID.Message()] {
				b.addSum(r, ids)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return b.Log(), nil
}

// mayHaveLostRecords reports whether a file was cut short or written anew, rather
// than appended to.
func mayHaveLostRecords(old, next *Log) bool {
	if next.Revision != old.Revision {
		// What new definitions leave out of the same lines is meant to go.
		return next.Size < old.Size
	}
	return !bytes.HasPrefix(next.ids, old.ids)
}

// byKey returns the live logs.
func byKey(logs []*Log) map[uint64]*Log {
	live := make(map[uint64]*Log, len(logs))
	for _, l := range logs {
		if l.Kind == Live {
			live[l.Key] = l
		}
	}
	return live
}

func (l *Log) messages() map[record.ID]bool {
	if l == nil {
		return nil
	}
	ids := make(map[record.ID]bool, l.numIDs())
	for i := range l.numIDs() {
		ids[l.id(i).Message()] = true
	}
	return ids
}
