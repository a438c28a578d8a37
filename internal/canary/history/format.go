package history

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"cc-canary/internal/canary/record"
)

// A history file is a line of text, "cc-canary history" and the format's version;
// the number of logs; and the logs. Each log is a length, that many bytes and
// their checksum, so that damage to one does not cost the others.
const (
	magic = "cc-canary history "

	// version is the format's. Every earlier one must stay readable, and have a
	// fixture in testdata.
	version = 1
)

var (
	errDamaged = errors.New("the history is damaged")
	errNewer   = errors.New("the history was written by a newer version of cc-canary")
)

func encode(logs []*Log) []byte {
	const overhead = 64 // for a log, roughly
	size := overhead
	for _, l := range logs {
		size += len(l.ids) + len(l.records) + overhead
	}
	out := appendInt(fmt.Appendf(make([]byte, 0, size), "%s%d\n", magic, version), len(logs))
	var body []byte
	for _, l := range logs {
		body = l.appendTo(body[:0])
		out = binary.LittleEndian.AppendUint64(appendBytes(out, body), xxhash.Sum64(body))
	}
	return out
}

// decode returns the logs that are sound, also where the error is errDamaged.
func decode(data []byte) ([]*Log, error) {
	first, rest, _ := bytes.Cut(data, []byte("\n"))
	number, ok := bytes.CutPrefix(first, []byte(magic))
	found, err := strconv.Atoi(string(number))
	if ok && err == nil && found > version {
		return nil, errNewer
	}
	sound := ok && found == version

	in := cursor{data: rest}
	want := in.int()
	var logs []*Log
	for len(in.data) > 0 {
		body := in.bytes()
		l, ok := decodeLog(body)
		if in.fixed() != xxhash.Sum64(body) || !ok {
			sound = false
			continue
		}
		if l.Revision > record.Revision {
			return nil, errNewer
		}
		logs = append(logs, l)
	}
	if !sound || in.broken || int64(len(logs)) != want {
		return logs, errDamaged
	}
	return logs, nil
}

func (l *Log) appendTo(out []byte) []byte {
	out = binary.LittleEndian.AppendUint64(out, l.Key)
	out = binary.AppendVarint(out, l.Modified)
	f := &l.Faults
	for _, n := range [...]int64{
		l.Size, int64(l.Revision), bitIf(l.Archive, 1), int64(l.DeletedFiles),
		f.Lines, f.Damaged, f.Oversized, f.FirstBad, int64(len(f.Unknown)),
	} {
		out = appendInt(out, n)
	}
	if len(f.Unknown) > 0 {
		for _, name := range slices.Sorted(maps.Keys(f.Unknown)) {
			out = appendInt(appendBytes(out, name), f.Unknown[name])
		}
	}
	return appendBytes(appendBytes(out, l.ids), l.records)
}

func decodeLog(body []byte) (*Log, bool) {
	in := cursor{data: body}
	l := &Log{Source: Source{Key: in.fixed(), Modified: in.signed(), Size: in.int()}}
	l.Revision, l.Archive, l.DeletedFiles = int(in.int()), in.int() == 1, int(in.int())
	f := &l.Faults
	f.Lines, f.Damaged, f.Oversized, f.FirstBad = in.int(), in.int(), in.int(), in.int()
	for n := in.int(); n > 0 && !in.broken; n-- {
		if f.Unknown == nil {
			f.Unknown = map[string]int64{}
		}
		name := in.string()
		f.Unknown[name] = in.int()
	}
	l.ids, l.records = in.bytes(), in.bytes()
	return l, !in.broken && len(in.data) == 0
}
