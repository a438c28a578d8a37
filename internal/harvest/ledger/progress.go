package ledger

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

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
	return m, err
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
				all[key] = struct{}{}
			}
		}
	}
	return all
}

// Record notes that some of the team have answered a run's material. What any
// of the team has still not read is carried over. Recording twice does no harm.
func (m *Progress) Record(run Material, answered, team []string) {
	reading := Reading{Roles: answered}
	for _, item := range m.SeenBy(answered...).Take(run.Chosen) {
		reading.Keys = append(reading.Keys, item.Keys...)
	}
	if len(answered) > 0 && len(reading.Keys) > 0 {
		m.Seen = append(m.Seen, reading)
	}
	size := 0
	for i, r := range slices.Backward(m.Seen) {
		size += len(r.Keys)
		if size > maxSeen {
			m.Seen = m.Seen[i+1:]
			break
		}
	}
	m.Carried = m.SeenBy(team...).Take(slices.Concat(run.Chosen, run.Cut, m.Carried))
}
