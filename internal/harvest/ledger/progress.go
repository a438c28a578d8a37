package ledger

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cc-canary/internal/harvest/material"
)

// maxSeen is how many bytes of keys are remembered: about 250,000 changed lines.
const maxSeen = 2 << 20

// Progress is how far the roles have read, and what is left for later runs.
type Progress struct {
	Seen    []Reading       `json:"seen"` // oldest first
	Carried []material.Item `json:"carried"`
}

// A Reading is material that some roles have read and answered.
type Reading struct {
	Roles []string      `json:"roles"`
	Keys  material.Keys `json:"keys"`
}

func (l Ledger) progressFile() string { return filepath.Join(l.Dir, "ledger.json") }

// Progress returns the stored progress, which is empty before the first harvest.
func (l Ledger) Progress() (Progress, error) {
	var m Progress
	err := optional(read(l.progressFile(), &m))
	upgrade(m.Carried, 1)
	return m, err
}

// upgrade completes items that version 1 stored, which have at least the given age.
func upgrade(items []material.Item, age int) {
	for i := range items {
		item := &items[i]
		item.Age = max(item.Age, age)
		if item.Kind == material.Talk && strings.HasPrefix(item.Label, "user") {
			item.Source = material.User
		}
	}
}

// SetAside moves a damaged progress out of the way, and returns where it went.
func (l Ledger) SetAside() (string, error) {
	f, err := os.CreateTemp(l.Dir, "ledger.damaged-*.json")
	if err != nil {
		return "", err
	}
	return f.Name(), errors.Join(f.Close(), os.Rename(l.progressFile(), f.Name()))
}

// SaveProgress stores m.
func (l Ledger) SaveProgress(m Progress) error { return write(l.progressFile(), m) }

// SeenBy returns what every one of the roles has read.
func (m Progress) SeenBy(roles ...string) material.Set {
	all := material.Set{}
	readers := map[uint64]uint{}
	for _, r := range m.Seen {
		var bits uint
		for i, name := range roles {
			if slices.Contains(r.Roles, name) {
				bits |= 1 << i
			}
		}
		for key := range r.Keys.All() {
			readers[key] |= bits
			if readers[key] == 1<<len(roles)-1 {
				all[key] = true
			}
		}
	}
	return all
}

// Record notes that some of the team have answered a run's material. What any of
// the team has still not read is carried over, and returned instead once it is
// too old for that. Recording twice does no harm.
func (m *Progress) Record(run Material, answered, team []string) (expired []material.Item) {
	m.markRead(answered, run.Chosen)
	m.markRead(team, []material.Item{{Keys: run.Dropped}})
	var unread []material.Item
	for i, item := range slices.Concat(run.Chosen, run.Cut) {
		item.Owed = item.Owed || i < len(run.Chosen)
		item.Age++
		unread = append(unread, item)
	}
	// Of two copies of an item the older stands, so that none grows younger.
	unread = append(unread, m.Carried...)
	seen := m.SeenBy(team...)
	m.Carried = nil
	for age := material.MaxAge + 1; age > 0; age-- {
		ofAge := slices.DeleteFunc(slices.Clone(unread), func(item material.Item) bool { return item.Age != age })
		m.Carried = append(seen.Take(ofAge), m.Carried...)
	}
	expired, m.Carried = material.Partition(m.Carried, func(item material.Item) bool { return item.Age > material.MaxAge })
	m.markRead(team, expired)
	return expired
}

// markRead adds a reading, and forgets the oldest ones past maxSeen. A huge one
// counts for half of that, or it would push itself out and be offered for ever.
func (m *Progress) markRead(roles []string, items []material.Item) {
	reading := Reading{Roles: roles}
	for _, item := range m.SeenBy(roles...).Take(items) {
		reading.Keys = append(reading.Keys, item.Keys...)
	}
	if len(roles) == 0 || len(reading.Keys) == 0 {
		return
	}
	m.Seen = append(m.Seen, reading)
	size := 0
	for i, r := range slices.Backward(m.Seen) {
		size += min(len(r.Keys), maxSeen/2)
		if size > maxSeen {
			m.Seen = m.Seen[i+1:]
			break
		}
	}
}
