package scan

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"

	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/transcript/logdir"
)

// A file is one log file, and what has been made of it.
type file struct {
	*logdir.File

	key     uint64
	log     *history.Log // nil until it is read or found in a history
	partial *history.Log // its start, if a run had no time for the rest

	growing    bool // it is worth a checkpoint
	unfinished bool // the deadline came before its end
}

func (f *file) source() history.Source {
	return history.Source{Key: f.key, Size: f.Size, Modified: f.Modified}
}

// A lister lists the files of one root after another, and none twice.
type lister struct{ logdir.Finder }

func (l *lister) list(root string) []file {
	found := l.Find(root)
	files := make([]file, len(found))
	var name []byte
	for i := range found {
		name = found[i].AppendName(name[:0])
		files[i] = file{File: &found[i], key: xxhash.Sum64(name)}
	}
	return files
}

// digest changes with any file, and with what would be counted in the same files.
func digest(files []file) uint64 {
	sum := uint64(record.Revision)
	var state [24]byte
	for i := range files {
		binary.LittleEndian.PutUint64(state[0:], files[i].key)
		binary.LittleEndian.PutUint64(state[8:], uint64(files[i].Size))
		binary.LittleEndian.PutUint64(state[16:], uint64(files[i].Modified))
		sum += xxhash.Sum64(state[:])
	}
	return sum
}
