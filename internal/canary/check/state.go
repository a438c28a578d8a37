package check

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/goccy/go-json"

	"cc-canary/internal/atomicfile"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
)

// stateVersion is the format of a [State] on disk.
const stateVersion = 1

// ErrNewer says that a state was written by a later release, and must be left alone.
var ErrNewer = errors.New("it was written by a newer cc-canary: update this skill")

// A State is what one check leaves for the next.
type State struct {
	Version int  `json:"version"`
	Told    Told `json:"told"`

	ToldOfPast Told `json:"told_of_past,omitzero"` // by checks whose window ended before the logs do

	Checked time.Time     `json:"checked,omitzero"` // when a check last came to a verdict
	Verdict drift.Verdict `json:"verdict,omitempty"`
	Open    metric.Date   `json:"open,omitzero"`    // the onset of the regression that is waited out
	Inputs  string        `json:"inputs,omitempty"` // a digest of all that the verdict came from

	// Folder is that of the logs, and Work a digest of their first day; see Follow.
	Folder string `json:"folder,omitempty"`
	Work   string `json:"work,omitempty"`

	// Failure is what went wrong in the latest check, with or without a verdict.
	Failure string `json:"failure,omitempty"`
}

// Digest returns a name for some text that doesn't give it away.
func Digest(text string) string { return fmt.Sprintf("%016x", xxhash.Sum64String(text)) }

// Follow takes over what was told of the same work in a folder that is gone, as after a
// move. The work is known by its first day, which the history keeps for good.
// dir holds the states, and selection is any text that tells a choice of projects from another.
func (s *State) Follow(dir, folder, selection string, days []metric.Day) {
	if len(days) == 0 {
		return
	}
	s.Folder = folder
	total := days[0].Total()
	s.Work = Digest(fmt.Sprint(selection, days[0].Date, total.Tokens()))
	if !s.Checked.IsZero() {
		return
	}
	names, _ := fs.Glob(os.DirFS(dir), "check-*.json") // only a bad pattern is an error
	for _, name := range names {
		other, err := Load(filepath.Join(dir, name))
		if err != nil || other.Work != s.Work || other.Checked.Before(s.Checked) {
			continue
		}
		_, err = os.Stat(other.Folder)
		if errors.Is(err, fs.ErrNotExist) {
			s.Told = other.Told
			s.Checked = other.Checked
		}
	}
}

// Load returns the state at path, which is empty if there is none yet or it can't be read.
func Load(path string) (State, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return State{}, nil
	} else if err != nil {
		return State{}, err
	}
	var s State
	err = json.Unmarshal(data, &s)
	if s.Version > stateVersion {
		err = ErrNewer
	}
	if err != nil {
		return State{}, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// Save writes the state to path.
func (s State) Save(path string) error {
	s.Version = stateVersion
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	// At worst a power cut has old news told again, which is not worth a wait for the disk.
	return atomicfile.WriteUnsynced(path, append(data, '\n'), 0o600)
}
