package hook

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/goccy/go-json"

	"cc-canary/internal/atomicfile"
	"cc-canary/internal/harvest/library"
	"cc-canary/internal/harvest/note"
	"cc-canary/internal/harvest/recall"
)

// Notes are what a repository's sessions may be told, and how.
type Notes struct {
	List     []library.Note `json:"-"` // the most urgent first
	Recall   string         // the command that finds notes
	Japanese bool           // the user is spoken to in Japanese
	Off      bool
	NoHold   bool
}

func (n Notes) pick(english, japanese string) string {
	if n.Japanese {
		return japanese
	}
	return english
}

// A catalog is Notes in a file that can be searched without decoding them: that
// would take all of a hook's time. The file has a header, which is one line of JSON,
// then the lessons, a line of JSON each, and then the tables. A row of a table is a
// lesson's ID, its offset and one pattern that brings it, parted by tabs.
type catalog struct {
	header
	file  io.ReaderAt
	start int   // the end of the header, from which offsets count
	err   error // the first failure to read the file
}

type header struct {
	Notes
	Stamps map[string]string // of the files that it was built from
	Tables [tableCount]struct{ Offset, Size int }
}

// The tables, with their patterns.
const (
	indexTable   = iota // none
	commandTable        // the first words of a command
	pathTable           // a glob
	ruleTable           // a glob of a rule that the client loads with its files
	checkTable          // a command, a tab, and a glob if the note has any
	keywordTable        // the terms of each keyword, parted by tabs
	citedTable          // a path that a note without triggers cites
	mentionTable        // or one that it mentions
	tableCount
)

// catalogFile has the format's version in its name, as two releases may serve one clone.
func (d *delivery) catalogFile() string {
	const version = "5"
	return d.records.cacheFile("notes-" + note.ID(d.repo.settingsFolder(d.Cwd), version+d.Helper))
}

// openCatalog opens the catalog of the event's folder, and builds it if need be.
func (d *delivery) openCatalog(ctx context.Context) error {
	name := d.catalogFile()
	reflog := filepath.Join(d.repo.gitDir, "logs", "HEAD")
	file, err := os.Open(name)
	if err == nil {
		d.catalog = readCatalog(file)
		// A note follows its file through renames, but to build it after each commit
		// would cost too much. So only an agent that is new has it catch up with HEAD.
		if len(d.told.keys) > 0 {
			delete(d.catalog.Stamps, reflog)
		}
		if d.catalog.current() {
			return nil
		}
		d.catalog.close()
	}
	stamps := map[string]string{reflog: stamp(reflog)}
	notes, err := d.Load(ctx, d.repo.settingsFolder(d.Cwd), func(file string) { stamps[file] = stamp(file) })
	if err != nil {
		return err
	}
	data, err := notes.encode(stamps)
	// Where no hook has run, a repository without notes is left as it is.
	if err == nil && (len(notes.List) > 0 || exists(filepath.Dir(name))) {
		_ = atomicfile.WriteUnsynced(name, data, 0o600) // without it, the next hook merely builds another
	}
	d.catalog = readCatalog(bytes.NewReader(data))
	return err
}

// stamp changes when a file does, or a folder's list of files.
func stamp(file string) string {
	info, err := os.Stat(file)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// current reports whether the catalog is whole, and its sources are as they were.
func (c *catalog) current() bool {
	for file, old := range c.Stamps {
		if stamp(file) != old {
			return false
		}
	}
	last := c.Tables[tableCount-1]
	c.read(last.Offset+last.Size-1, 1)
	return c.err == nil
}

func readCatalog(file io.ReaderAt) *catalog {
	c := &catalog{file: file}
	c.start = c.decode(0, &c.header)
	return c
}

func (c *catalog) close() {
	file, ok := c.file.(io.Closer)
	if ok {
		_ = file.Close() // it was only read
	}
}

func (c *catalog) read(offset, size int) string {
	data := make([]byte, size)
	_, err := c.file.ReadAt(data, int64(c.start+offset))
	if size > 0 {
		c.err = cmp.Or(c.err, err)
	}
	return string(data)
}

// decode decodes the line of JSON at offset, and returns its length.
func (c *catalog) decode(offset int, value any) int {
	line, err := bufio.NewReader(io.NewSectionReader(c.file, int64(c.start+offset), 1<<40)).ReadBytes('\n')
	c.err = cmp.Or(c.err, err, json.Unmarshal(line, value))
	return len(line)
}

// encode returns the file of the notes' catalog.
func (n Notes) encode(stamps map[string]string) ([]byte, error) {
	var body bytes.Buffer
	var tables [tableCount]bytes.Buffer
	encoder := json.NewEncoder(&body)
	for _, l := range n.List {
		for table, patterns := range patternsOf(l) {
			for _, pattern := range patterns {
				fmt.Fprintf(&tables[table], "%s\t%d\t%s\n", l.ID, body.Len(), pattern)
			}
		}
		err := encoder.Encode(lesson{l.ID, l.Path, l.Date, l.Text, l.Quote, l.BeforeDone, l.Always(), l.Unreviewed})
		if err != nil {
			return nil, err
		}
	}
	h := header{Notes: n, Stamps: stamps}
	for i := range tables {
		h.Tables[i].Offset = body.Len()
		h.Tables[i].Size, _ = body.Write(tables[i].Bytes())
	}
	line, err := json.Marshal(h)
	return append(append(line, '\n'), body.Bytes()...), err
}

// patternsOf returns the patterns that bring a note, by table.
func patternsOf(n library.Note) (patterns [tableCount][]string) {
	patterns[commandTable] = commandStarts(n.Commands)
	if n.Loaded && !n.Always() {
		patterns[ruleTable] = n.Paths
	} else {
		patterns[pathTable] = n.Paths
	}
	for _, check := range commandStarts(n.BeforeDone) {
		for glob := range strings.SplitSeq(strings.Join(n.Paths, "\t"), "\t") { // once, with "", if it has none
			patterns[checkTable] = append(patterns[checkTable], check+"\t"+glob)
		}
	}
	var keywords []string
	for _, keyword := range n.Keywords {
		keywords = append(keywords, strings.Join(recall.Terms(keyword), " "))
	}
	if len(keywords) > 0 {
		patterns[keywordTable] = []string{strings.Join(keywords, "\t")}
	}
	if !n.Loaded {
		patterns[indexTable] = []string{""}
	}
	// Were a note with triggers told with the files that it cites, it would count
	// as told by the time that it matters.
	if !n.Loaded && !n.Triggered() {
		patterns[citedTable] = n.Cited()
		patterns[mentionTable] = recall.Mentions(n.Text, patterns[citedTable])
	}
	return patterns
}
