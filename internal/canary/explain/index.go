package explain

import (
	"fmt"
	"path/filepath"
	"strings"

	"cc-canary/internal/canary/record"
	"cc-canary/internal/transcript"
)

// An Index leads from the hashes in records back to the words in logs.
type Index struct {
	// Unread names each log that could not be read. What comes from it keeps its figures.
	Unread []error

	read    Reader
	sources map[uint64]source // of sessions, skills, MCP servers and failures
	names   map[uint64]string // all in the logs that were read for one, which spares most of the others
}

// A Reader calls visit for each event of the log at path.
type Reader func(path string, visit func(*transcript.Event)) error

// NewIndex returns an empty index.
func NewIndex(read Reader) *Index {
	return &Index{read: read, sources: map[uint64]source{}, names: map[uint64]string{}}
}

// A source is a record that holds a hash.
type source struct {
	thread
	main    bool
	seconds int64
	id      record.ID
}

// isBetter prefers a log that is there, then a main thread's, then the latest.
func (s source) isBetter(old source) bool {
	switch {
	case (s.path == "") != (old.path == ""):
		return s.path != ""
	case s.main != old.main:
		return s.main
	}
	return s.seconds >= old.seconds
}

// Add takes a record of the log at path, which is empty if the log is gone.
func (x *Index) Add(path string, r *record.Record) {
	found := source{thread{path, r.Origin.Session}, !r.Origin.Agent, r.Seconds, r.ID}
	for _, hash := range [...]uint64{r.Origin.Session, r.Origin.Skill, r.Origin.Server, r.Origin.Failure} {
		if hash != 0 && found.isBetter(x.sources[hash]) {
			x.sources[hash] = found
		}
	}
}

// FindSession returns the hash of the session with an id, or with the only id
// that starts so.
func (x *Index) FindSession(id string) (uint64, error) {
	id = strings.TrimSpace(id)
	if x.sources[record.Hash(id)].session == record.Hash(id) {
		return record.Hash(id), nil
	}
	var matches []uint64
	for hash, s := range x.sources {
		name := fileID(s.path)
		if id != "" && strings.HasPrefix(name, strings.ToLower(id)) && record.Hash(name) == hash {
			matches = append(matches, hash)
		}
	}
	switch len(matches) {
	case 0:
		return 0, fmt.Errorf("there is no session %q in these logs and projects. `canary spend` lists the dearest sessions, and /status in Claude Code shows a session's id", id)
	case 1:
		return matches[0], nil
	default:
		return 0, fmt.Errorf("the ids of %d sessions start with %q: give more of it", len(matches), id)
	}
}

// fileID returns the id that the client has named a log by.
func fileID(path string) string {
	id, _, _ := strings.Cut(filepath.Base(path), ".")
	return id
}

// Name returns the id of the session, or the name of the skill, slash command or
// MCP server, that has a hash. It returns "" if its logs are gone.
func (x *Index) Name(hash uint64) string {
	path := x.sources[hash].path
	if record.Hash(fileID(path)) == hash {
		return Safe(fileID(path))
	}
	if x.names[hash] == "" && path != "" {
		// A log that went between the scan and now is as good as gone.
		_ = x.read(path, func(e *transcript.Event) {
			for _, name := range [...]string{e.Session, record.SkillOf(e), record.ServerOf(e)} {
				if name != "" && x.names[record.Hash(name)] == "" {
					x.names[record.Hash(name)] = strings.Clone(name)
				}
			}
		})
	}
	return Safe(x.names[hash])
}
