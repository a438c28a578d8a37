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

// A Kind says what a Log stands for. Histories store these numbers.
type Kind uint8

// The kinds of log.
const (
	Live     Kind = iota // a file that existed at the last run
	Archive              // records that no file has any more
	Imported             // records from another history
	Partial              // the start of a file that a run had no time to finish; it does not count

	numKinds
)

// A Log is the records of one log file, or of files that are not there. It stays
// encoded in memory, at some 30 bytes a record, and never changes.
type Log struct {
	Source

	Kind         Kind
	Revision     int // of the records' definitions when it was made
	DeletedFiles int // how many an archive stands for
	Faults       transcript.Faults
	Checkpoint   *Checkpoint // nil if the file must be read from its start when it changes

	ids     []byte // 8 bytes each: one for each record, or for each that is part of a sum
	records []byte
}

// A Checkpoint says how to go on reading a file that has grown.
type Checkpoint struct {
	Offset      int64  // the lines that start before it have been read
	Fingerprint uint64 // of the file up to Offset
	Faults      transcript.Faults
	State       []byte // the reader's, which this package does not look into
	Mark        Mark
}

// A Mark is a position in a log. The records after it were still open at the
// checkpoint, so they are made again.
type Mark struct {
	ids, records    int   // in bytes
	origins, shapes int   // how many the tables have
	seconds, cached int64 // what the next record is relative to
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

// WithoutCheckpoint returns the log, or a copy of it that has no checkpoint.
func (l *Log) WithoutCheckpoint() *Log {
	if l == nil || l.Checkpoint == nil {
		return l
	}
	light := *l
	light.Checkpoint = nil
	return &light
}
