package history

import (
	"encoding/binary"

	"cc-canary/internal/canary/record"
	"cc-canary/internal/transcript"
)

// A Source identifies one state of a log file.
type Source struct {
	Key      uint64 // a hash of its path below the log folder
	Size     int64
	Modified int64 // in nanoseconds since 1970
}

// A Log is the records of one log file, or the sums of files that are gone. It
// stays encoded in memory, at some 25 bytes a record, and never changes.
type Log struct {
	Source

	Revision int // of the metrics' definitions when it was made
	Faults   transcript.Faults

	// An Archive holds records that no file has any more, summed by the quarter
	// of an hour. It keeps their ids, to know a copy of one when it sees it.
	Archive      bool
	DeletedFiles int

	ids     []byte // 8 bytes each: one for each record, or in an archive for each that was summed
	records []byte
}

const idSize = 8

func (l *Log) numIDs() int { return len(l.ids) / idSize }

func (l *Log) id(i int) record.ID {
	return record.ID(binary.LittleEndian.Uint64(l.ids[i*idSize:]))
}

// Describes reports whether the log can stand in for reading a file.
func (l *Log) Describes(file Source) bool {
	return l.Source == file && l.Revision == record.Revision
}
