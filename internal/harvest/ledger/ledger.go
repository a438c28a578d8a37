// Package ledger stores what must outlive a harvest: what each role has read,
// what was carried over, and every accepted note until it is safely shared.
//
// It lives in the repository's git folder, as a cache may be deleted at any
// time. Every file is replaced atomically and carries Version. It runs no git,
// and leaves locking to its caller.
package ledger

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"cc-canary/internal/atomicfile"
	"cc-canary/internal/harvest/material"
)

// Version is the format of the files that this release writes.
const Version = 1

// maxSeen is how many bytes of keys are remembered: about 250,000 changed lines.
const maxSeen = 2 << 20

// ErrDamaged marks a file that is not what the ledger wrote.
var ErrDamaged = errors.New("damaged")

// A Ledger is a folder.
type Ledger struct{ Dir string }

// A Memory is what earlier harvests have left to later ones.
type Memory struct {
	Seen    []Reading       `json:"seen"` // oldest first
	Carried []material.Item `json:"carried"`
}

// A Reading is material that some roles have read and answered.
type Reading struct {
	Roles []string      `json:"roles"`
	Keys  material.Keys `json:"keys"`
}

func (l Ledger) memoryFile() string { return filepath.Join(l.Dir, "ledger.json") }

// Memory returns the stored memory, which is empty before the first harvest.
func (l Ledger) Memory() (Memory, error) {
	var m Memory
	err := optional(read(l.memoryFile(), &m))
	return m, err
}

// SetAside moves a damaged memory out of the way, and returns where it went.
func (l Ledger) SetAside() (string, error) {
	f, err := os.CreateTemp(l.Dir, "ledger.damaged-*.json")
	if err != nil {
		return "", err
	}
	return f.Name(), errors.Join(f.Close(), os.Rename(l.memoryFile(), f.Name()))
}

// Remember stores m.
func (l Ledger) Remember(m Memory) error { return write(l.memoryFile(), m) }

// SeenBy returns what every one of the roles has read.
func (m Memory) SeenBy(roles ...string) material.Set {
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
			if readers[key] |= bits; readers[key] == 1<<len(roles)-1 {
				all[key] = struct{}{}
			}
		}
	}
	return all
}

// Record notes that some of the team have answered a run's material. What any
// of the team has still not read is carried over. Recording twice does no harm.
func (m *Memory) Record(run Material, answered, team []string) {
	reading := Reading{Roles: answered}
	for _, item := range m.SeenBy(answered...).Take(run.Chosen) {
		reading.Keys = append(reading.Keys, item.Keys...)
	}
	if len(answered) > 0 && len(reading.Keys) > 0 {
		m.Seen = append(m.Seen, reading)
	}
	size := 0
	for i, r := range slices.Backward(m.Seen) {
		if size += len(r.Keys); size > maxSeen {
			m.Seen = m.Seen[i+1:]
			break
		}
	}
	m.Carried = m.SeenBy(team...).Take(slices.Concat(run.Chosen, run.Cut, m.Carried))
}

// An envelope puts the version beside the contents of a file.
type envelope[T any] struct {
	Version int `json:"version"`
	Data    T   `json:"data"`
}

func write[T any](file string, value T) error {
	data, err := json.Marshal(envelope[T]{Version, value})
	if err != nil {
		return err
	}
	return atomicfile.Write(file, append(data, '\n'), 0o600)
}

func read[T any](file string, value *T) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var stored envelope[T]
	err = json.Unmarshal(data, &stored) // a field of another type does not stop it short of the version
	switch {
	case stored.Version > Version:
		return fmt.Errorf("%s was written by a newer harvest (format %d, this one reads %d): update the skill", file, stored.Version, Version)
	case err != nil:
		return fmt.Errorf("%s is %w (%w)", file, ErrDamaged, err)
	case stored.Version < 1:
		return fmt.Errorf("%s is %w (it has no version)", file, ErrDamaged)
	}
	*value = stored.Data
	return nil
}

func optional(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
