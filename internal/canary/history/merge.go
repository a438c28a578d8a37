package history

import (
	"bytes"
	"slices"

	"cc-canary/internal/canary/record"
)

// merge returns what a history holds once it has seen the files that now exist:
// their logs, the old archives, and a new one for what the files no longer have.
func merge(old, current []*Log) ([]*Log, error) {
	now := make(map[uint64]*Log, len(current))
	for _, l := range current {
		now[l.Key] = l
	}
	merged := slices.Clone(current)
	var losing []int
	for i, l := range old {
		if l.Archive {
			merged = append(merged, l)
		} else if mayLoseRecords(l, now[l.Key]) {
			losing = append(losing, i)
		}
	}
	if len(losing) == 0 {
		return merged, nil
	}

	// Archiving just the copies that counted keeps every sum as it was.
	distinct := Deduplicate(old)
	var a archiver
	for _, i := range losing {
		next := now[old[i].Key]
		if next == nil {
			a.files++
		}
		remains := next.messages()
		err := distinct.EachOf(i, func(r *record.Record) {
			if !remains[r.ID.Message()] {
				a.add(r)
			}
		})
		if err != nil {
			return merged, err
		}
	}
	if archive := a.log(); archive.DeletedFiles > 0 || archive.numIDs() > 0 {
		merged = append(merged, archive)
	}
	return merged, nil
}

// mayLoseRecords reports whether a file was deleted, cut short or written anew,
// rather than appended to.
func mayLoseRecords(old, next *Log) bool {
	switch {
	case next == nil:
		return true
	case next.Revision != old.Revision:
		// What new definitions leave out of the same lines is meant to go.
		return next.Size < old.Size
	}
	return !bytes.HasPrefix(next.ids, old.ids)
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

// An archiver sums records by origin and quarter.
type archiver struct {
	builder Builder
	files   int
	quarter record.Quarter
	sums    []sum // of that quarter
}

type sum struct {
	record.Record

	ids []record.ID
}

func (a *archiver) add(r *record.Record) {
	const mostOpen = 64 // Keeps the search below short, whatever the log.
	if r.Quarter != a.quarter || len(a.sums) == mostOpen {
		a.flush()
		a.quarter = r.Quarter
	}
	i := slices.IndexFunc(a.sums, func(s sum) bool { return s.Origin == r.Origin })
	if i < 0 {
		i, a.sums = len(a.sums), append(a.sums, sum{Record: record.Record{Origin: r.Origin, Quarter: r.Quarter}})
	}
	a.sums[i].ids = append(a.sums[i].ids, r.ID)
	for _, e := range r.Tally {
		a.sums[i].Tally.Add(e.Slot, e.N)
	}
}

func (a *archiver) flush() {
	for i := range a.sums {
		a.builder.addSum(&a.sums[i].Record, a.sums[i].ids)
	}
	a.sums = a.sums[:0]
}

func (a *archiver) log() *Log {
	a.flush()
	l := a.builder.Log()
	l.Archive, l.DeletedFiles = true, a.files
	return l
}
