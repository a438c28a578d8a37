package history

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"cc-canary/internal/atomicfile"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/transcript"
)

// A history's file is a line of text, "cc-canary history" and the format's version,
// and then blocks: a header, the readings, and one for each log. A block is a length,
// that many bytes and their checksum, so that damage to one does not cost the others.
//
// An export is the same file, with an empty header.
const (
	magic = "cc-canary history "

	// version is the format's. Every earlier one must stay readable, and have a
	// fixture in testdata. New counters and fields need no new version, only a new
	// [record.Revision].
	version = 3
)

// logReaders read a log's block, by version. A file whose first line is damaged has
// version 0, and is most likely a current one.
var logReaders = [version + 1]func(*cursor) *Log{readLog, readVersion1, readVersion2, readLog}

// Why a file can't be taken whole as a history.
var (
	ErrDamaged = errors.New("the history is damaged")
	ErrNewer   = errors.New("the history was written by a newer version of cc-canary")
)

// A header is what can be known of a history without reading its logs.
type header struct {
	version int      // of the file that it was read from
	root    string   // the log folder; empty in an export and in version 1
	listing uint64   // a digest of the folder's files, when they were last all read
	done    []uint64 // what need not be told or merged again: see [History.do]
}

// Contents is all that a history or an export holds.
type Contents struct {
	header

	Files    []*Log // one for each log file
	Archives []*Log
	Readings []Reading
}

// Logs returns the files' logs, and then the archives.
func (c *Contents) Logs() []*Log { return slices.Concat(c.Files, c.Archives) }

// Encode writes the contents in the current version.
func (c *Contents) Encode(w io.Writer) error {
	out := bufio.NewWriterSize(w, 256<<10) // It keeps the first error for Flush.
	writeBlock := func(body []byte) {
		_, _ = out.Write(appendWord(appendBytes(out.AvailableBuffer(), body), xxhash.Sum64(body)))
	}
	fmt.Fprintf(out, "%s%d\n", magic, version)
	body := appendWord(appendBytes(appendInt(nil, len(c.Files)+len(c.Archives)), c.root), c.listing)
	for _, stamp := range c.done {
		body = appendWord(body, stamp)
	}
	writeBlock(body)
	writeBlock(appendReadings(nil, c.Readings))
	// Archives come first: a file that is cut short then loses what can be read again.
	for _, l := range slices.Concat(c.Archives, c.Files) {
		body = appendLog(body[:0], l)
		writeBlock(body)
	}
	return out.Flush()
}

// block returns the next block's body, or a broken cursor if that is damaged.
func (c *cursor) block() cursor {
	body := c.bytes()
	if c.word() != xxhash.Sum64(body) {
		return cursor{broken: true}
	}
	return cursor{data: body}
}

// decode reads any version. It returns what is sound, also with ErrDamaged.
func decode(data []byte) (c Contents, err error) {
	in := cursor{data: data}
	left := c.read(&in)
	if c.version > version {
		return Contents{}, ErrNewer
	}
	var block cursor
	if c.version != 1 && c.version != 2 {
		block = in.block()
		c.Readings = parseReadings(block.data)
	}
	damaged := block.broken || c.version == 0
	for ; len(in.data) > 0; left-- {
		block = in.block()
		l := logReaders[c.version](&block)
		switch {
		case l == nil:
		case l.Revision > record.Revision:
			return Contents{}, ErrNewer
		case block.broken:
			damaged = true
		case l.Archive:
			c.Archives = append(c.Archives, l)
		default:
			c.Files = append(c.Files, l)
		}
	}
	if damaged || in.broken || left != 0 {
		return c, ErrDamaged
	}
	return c, nil
}

// read reads the start of a file. It returns the number of logs that follow, or -1
// if the header is damaged.
func (h *header) read(in *cursor) (logs int64) {
	first, rest, _ := bytes.Cut(in.data, []byte("\n"))
	in.data = rest
	number, ok := bytes.CutPrefix(first, []byte(magic))
	if ok {
		n, _ := strconv.Atoi(string(number))
		h.version = max(n, 0)
	}
	if h.version == 1 {
		return in.int()
	}
	block := in.block()
	logs = block.int()
	h.root = block.string()
	h.listing = block.word()
	for len(block.data) > 0 {
		h.done = append(h.done, block.word())
	}
	if block.broken {
		return -1
	}
	return logs
}

// peek returns a file's header, which is empty if there is none to be read.
func peek(path string) (h header) {
	const enough = 64 << 10
	f, err := os.Open(path)
	if err != nil {
		return h
	}
	defer f.Close() //nolint:errcheck // It was only read.
	start, _ := io.ReadAll(io.LimitReader(f, enough))
	h.read(&cursor{data: start})
	return h
}

// salvage returns as much of a history's file as can be read.
func salvage(path string) Contents {
	data, _ := atomicfile.Read(path)
	c, _ := decode(data)
	return c
}

// ReadExport reads an export, or a history's own file, of any version. It takes
// all of it or nothing. path is where it is from, if that is a file.
func ReadExport(r io.Reader, path string) (Contents, error) {
	const largest = 1 << 30 // the history of some 300 GB of logs
	in := bufio.NewReader(io.LimitReader(r, largest+1))
	start, err := in.Peek(len(magic))
	if string(start) != magic && (err == nil || errors.Is(err, io.EOF)) {
		return Contents{}, errors.New("it is not a history of cc-canary")
	}
	data, err := io.ReadAll(in)
	if err != nil {
		return Contents{}, err
	}
	if len(data) > largest {
		return Contents{}, fmt.Errorf("it is over %d GB", largest>>30)
	}
	c, err := decode(data)
	if filepath.Base(path) == fileName {
		c.Readings = append(c.Readings, readReadings(readingsBeside(path))...)
	}
	return c, cmp.Or(err, Deduplicate(c.Logs()).Walk(nil, func(*Log, *record.Record) {}))
}

// The states of a log, as stored.
const (
	isArchive = 1 << iota
	isPostponed
)

func appendLog(out []byte, l *Log) []byte {
	out = binary.AppendVarint(appendWord(out, l.Key), l.Modified)
	state := isArchive*bit(l.Archive) + isPostponed*bit(l.Postponed)
	f := &l.Faults
	for _, n := range [...]int64{
		l.Size, int64(l.Revision), int64(state), int64(l.DeletedFiles), f.Lines, f.Damaged, f.Oversized, f.FirstBad, int64(len(f.Unknown)),
	} {
		out = appendInt(out, n)
	}
	if len(f.Unknown) > 0 { // Sorting nothing would still allocate.
		for _, name := range slices.Sorted(maps.Keys(f.Unknown)) {
			out = appendInt(appendBytes(out, name), f.Unknown[name])
		}
	}
	out = appendBytes(appendBytes(out, l.ids), l.records)
	return appendInt(append(out, l.weights...), int(l.end))
}

func readLog(in *cursor) *Log {
	l, state := in.logStart()
	l.Archive = state&isArchive != 0
	l.Postponed = state&isPostponed != 0
	l.weights = in.take(int64(len(l.ids)))
	l.end = record.Quarter(in.below(math.MaxInt32))
	return l
}

// logStart reads the part of a log's block that all versions share.
func (c *cursor) logStart() (l *Log, state int64) {
	l = &Log{Source: Source{Key: c.word(), Modified: c.signed(), Size: c.int()}, Revision: int(c.int())}
	state = c.int()
	l.DeletedFiles = int(c.int())
	l.Faults = transcript.Faults{Lines: c.int(), Damaged: c.int(), Oversized: c.int(), FirstBad: c.int()}
	for n := c.int(); n > 0 && !c.broken; n-- {
		if l.Faults.Unknown == nil {
			l.Faults.Unknown = map[string]int64{}
		}
		name := c.string()
		l.Faults.Unknown[name] = c.int()
	}
	l.ids = c.bytes()
	l.records = c.bytes()
	return l, state
}
