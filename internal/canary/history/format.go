package history

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"cc-canary/internal/canary/record"
	"cc-canary/internal/transcript"
)

// A history file is a line of text, "cc-canary history" and the format's version,
// and then blocks: a header, and one for each log. A block is a length, that many
// bytes and their checksum, so that damage to one does not cost the others.
//
// An export is the same file, without what only its own machine can use.
const (
	magic = "cc-canary history "

	// version is the format's. Every earlier one must stay readable, and have a
	// fixture in testdata. New counters and fields need no new version, only a new
	// [record.Revision].
	version = 2
)

// Why a file can't be taken whole as a history.
var (
	ErrDamaged = errors.New("the history is damaged")
	ErrNewer   = errors.New("the history was written by a newer version of cc-canary")
)

// A header is what can be known of a history without reading its logs.
type header struct {
	root    string   // the log folder; empty in an export and in version 1
	listing uint64   // a digest of the folder's files, when they were last all read
	done    []uint64 // what need not be told or merged again: see [History.once]
}

// contents is all that a file holds.
type contents struct {
	header

	logs []*Log
}

func (c *contents) writeTo(w io.Writer) error {
	out := bufio.NewWriterSize(w, 256<<10) // It keeps the first error for Flush.
	fmt.Fprintf(out, "%s%d\n", magic, version)
	body := c.appendTo(nil, len(c.logs))
	writeBlock(out, body)
	for _, l := range c.logs {
		body = l.appendTo(body[:0])
		writeBlock(out, body)
	}
	return out.Flush()
}

func writeBlock(out *bufio.Writer, body []byte) {
	_, _ = out.Write(appendInt(out.AvailableBuffer(), len(body)))
	_, _ = out.Write(body)
	_, _ = out.Write(binary.LittleEndian.AppendUint64(out.AvailableBuffer(), xxhash.Sum64(body)))
}

// block returns the next block's body, or a broken cursor if that is damaged.
func (c *cursor) block() cursor {
	body := c.bytes()
	if c.fixed() != xxhash.Sum64(body) {
		return cursor{broken: true}
	}
	return cursor{data: body}
}

// cutVersion returns the format's version, or 0, and what follows its line.
func cutVersion(data []byte) (found int, rest []byte) {
	first, rest, _ := bytes.Cut(data, []byte("\n"))
	if number, ok := bytes.CutPrefix(first, []byte(magic)); ok {
		found, _ = strconv.Atoi(string(number))
	}
	return found, rest
}

// decode returns the logs that are sound, also where the error is ErrDamaged.
func decode(data []byte) (contents, error) {
	found, rest := cutVersion(data)
	if found > version {
		return contents{}, ErrNewer
	}
	in := cursor{data: rest}
	var c contents
	var count int64
	decodeOne := decodeLog
	if found == 1 {
		count = in.int()
		decodeOne = decodeVersion1
	} else {
		c.header, count = decodeHeader(in.block())
	}
	sound := found >= 1
	c.logs = make([]*Log, 0, max(0, min(count, int64(len(data)/32)))) // No log's block is shorter.
	for len(in.data) > 0 {
		l, ok := decodeOne(in.block())
		switch {
		case !ok:
			sound = false
		case l.Revision > record.Revision:
			return contents{}, ErrNewer
		default:
			c.logs = append(c.logs, l)
		}
	}
	if !sound || in.broken || int64(len(c.logs)) != count {
		return c, ErrDamaged
	}
	return c, nil
}

func (h *header) appendTo(out []byte, logs int) []byte {
	out = appendInt(out, logs)
	out = appendBytes(out, h.root)
	out = binary.LittleEndian.AppendUint64(out, h.listing)
	for _, stamp := range h.done {
		out = binary.LittleEndian.AppendUint64(out, stamp)
	}
	return out
}

// decodeHeader also returns the number of logs that follow, or -1 if it is damaged.
func decodeHeader(in cursor) (h header, logs int64) {
	logs = in.int()
	h.root = in.string()
	h.listing = in.fixed()
	for len(in.data) > 0 {
		h.done = append(h.done, in.fixed())
	}
	if in.broken {
		return header{}, -1
	}
	return h, logs
}

func (l *Log) appendTo(out []byte) []byte {
	out = binary.LittleEndian.AppendUint64(out, l.Key)
	out = binary.AppendVarint(out, l.Modified)
	out = appendInt(out, l.Size)
	for _, n := range [...]int{l.Revision, int(l.Kind), l.DeletedFiles} {
		out = appendInt(out, n)
	}
	out = appendFaults(out, &l.Faults)
	out = appendBytes(appendBytes(out, l.ids), l.records)
	if c := l.Checkpoint; c != nil {
		out = appendInt(out, c.Offset)
		out = binary.LittleEndian.AppendUint64(out, c.Fingerprint)
		out = appendFaults(out, &c.Faults)
		out = appendBytes(out, c.State)
		for _, n := range [...]int{c.Mark.ids, c.Mark.records, c.Mark.origins, c.Mark.shapes} {
			out = appendInt(out, n)
		}
		out = binary.AppendVarint(binary.AppendVarint(out, c.Mark.seconds), c.Mark.cached)
	}
	return out
}

func decodeLog(in cursor) (*Log, bool) {
	l := in.logUpToCheckpoint()
	if len(in.data) > 0 {
		l.Checkpoint = &Checkpoint{
			Offset: in.int(), Fingerprint: in.fixed(), Faults: in.faults(), State: in.bytes(),
			Mark: Mark{
				ids: int(in.below(int64(len(l.ids) + 1))), records: int(in.below(int64(len(l.records) + 1))),
				origins: int(in.int()), shapes: int(in.int()), seconds: in.signed(), cached: in.signed(),
			},
		}
	}
	return l, !in.broken && len(in.data) == 0
}

// logUpToCheckpoint reads the part of a log's block that all versions share.
func (c *cursor) logUpToCheckpoint() *Log {
	return &Log{
		Source:   Source{Key: c.fixed(), Modified: c.signed(), Size: c.int()},
		Revision: int(c.int()), Kind: Kind(c.below(int64(numKinds))), DeletedFiles: int(c.int()),
		Faults: c.faults(), ids: c.bytes(), records: c.bytes(),
	}
}

func appendFaults(out []byte, f *transcript.Faults) []byte {
	for _, n := range [...]int64{f.Lines, f.Damaged, f.Oversized, f.FirstBad, int64(len(f.Unknown))} {
		out = appendInt(out, n)
	}
	if len(f.Unknown) > 0 { // Sorting nothing would still allocate.
		for _, name := range slices.Sorted(maps.Keys(f.Unknown)) {
			out = appendInt(appendBytes(out, name), f.Unknown[name])
		}
	}
	return out
}

func (c *cursor) faults() transcript.Faults {
	f := transcript.Faults{Lines: c.int(), Damaged: c.int(), Oversized: c.int(), FirstBad: c.int()}
	for n := c.int(); n > 0 && !c.broken; n-- {
		if f.Unknown == nil {
			f.Unknown = map[string]int64{}
		}
		name := c.string()
		f.Unknown[name] = c.int()
	}
	return f
}
