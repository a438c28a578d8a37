package news

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/cespare/xxhash/v2"

	"cc-canary/internal/atomicfile"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
)

// memoryVersion is the format of a [Memory] on disk.
const memoryVersion = 1

// ErrNewer says that a memory was written by a later release, and must be left alone.
var ErrNewer = errors.New("it was written by a newer cc-canary: update this skill")

// A Memory is what one check leaves for the next.
type Memory struct {
	Version int  `json:"version"`
	Told    Told `json:"told"`

	Checked time.Time     `json:"checked,omitzero"` // when a check last came to a verdict
	Verdict drift.Verdict `json:"verdict,omitempty"`
	Open    metric.Date   `json:"open,omitzero"`    // the onset of the regression that is waited out
	Inputs  string        `json:"inputs,omitempty"` // a digest of all that the verdict came from

	// Failure is why the latest check came to no verdict.
	Failure string `json:"failure,omitempty"`
}

// Path returns the file in dir for the checks of one scope, which is any text that
// tells a choice of logs and projects from another. The name doesn't give it away.
func Path(dir, scope string) string {
	return filepath.Join(dir, fmt.Sprintf("check-%016x.json", xxhash.Sum64String(scope)))
}

// Load returns the memory at path, which is empty if there is none yet or it can't be read.
func Load(path string) (Memory, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Memory{}, nil
	} else if err != nil {
		return Memory{}, err
	}
	var m Memory
	err = json.Unmarshal(data, &m)
	if m.Version > memoryVersion {
		err = ErrNewer
	}
	if err != nil {
		return Memory{}, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// Save writes the memory to path.
func (m Memory) Save(path string) error {
	m.Version = memoryVersion
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	// At worst a power cut has old news told again, which is not worth a wait for the disk.
	return atomicfile.WriteUnsynced(path, append(data, '\n'), 0o600)
}
