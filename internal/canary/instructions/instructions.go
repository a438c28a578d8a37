// Package instructions tells when the user's CLAUDE.md changed, from hashes alone.
// Such a change is the user's own, and may explain one in the model's behaviour.
// The package does no I/O and tests nothing.
package instructions

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// A Change is a day on which the instructions of some projects changed.
type Change struct {
	Date metric.Date `json:"date"`

	// Hash names the day's last new text, and gives none of it away. It is empty
	// where the client did not log what it loaded, and the change is known only
	// because the model edited the file.
	Hash string `json:"hash"`

	Projects []string `json:"-"` // private: their folders, in order
}

// A Log collects what records say of instructions. The zero Log is empty.
type Log struct {
	firstLoaded map[version]int64 // in seconds since 1970
	edits       []edit
}

// A version is one text of one project's instructions. Branches take turns, so
// only a text that the project has not had before is a change.
type version struct {
	project string
	hash    uint64
}

type edit struct {
	project string
	seconds int64
}

// Add takes a record. Records may come in any order.
func (l *Log) Add(r *record.Record) {
	switch o := r.Origin; {
	case o.Instructions == 0 && r.Tally.Get(record.InstructionEdits) > 0 && !o.Agent:
		l.edits = append(l.edits, edit{o.Project, r.Seconds})
	case o.Instructions != 0 && !o.Agent: // A subagent may be given less.
		if l.firstLoaded == nil {
			l.firstLoaded = map[version]int64{}
		}
		v := version{o.Project, o.Instructions}
		if first, seen := l.firstLoaded[v]; !seen || r.Seconds < first {
			l.firstLoaded[v] = r.Seconds
		}
	}
}

// Changes returns the changes of some days, both included, oldest first.
func (l *Log) Changes(from, until metric.Date, zone *time.Location) []Change {
	days := map[metric.Date]*Change{}
	add := func(project string, seconds int64) *Change {
		date := metric.DateOf(time.Unix(seconds, 0).In(zone))
		if days[date] == nil {
			days[date] = &Change{Date: date}
		}
		c := days[date]
		if i, found := slices.BinarySearch(c.Projects, project); !found {
			c.Projects = slices.Insert(c.Projects, i, project)
		}
		return c
	}
	for _, e := range l.edits {
		add(e.project, e.seconds)
	}

	original := map[string]int64{}
	for v, seconds := range l.firstLoaded {
		if first, seen := original[v.project]; !seen || seconds < first {
			original[v.project] = seconds
		}
	}
	latest := map[*Change]int64{}
	for v, seconds := range l.firstLoaded {
		if seconds == original[v.project] {
			continue
		}
		c := add(v.project, seconds)
		hash := fmt.Sprintf("%016x", v.hash)[:7]
		if seconds > latest[c] || seconds == latest[c] && hash > c.Hash {
			latest[c] = seconds
			c.Hash = hash
		}
	}

	changes := []Change{}
	for _, date := range slices.Sorted(maps.Keys(days)) {
		if date >= from && date <= until {
			changes = append(changes, *days[date])
		}
	}
	return changes
}
