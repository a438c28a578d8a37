package ledger

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/material"
)

// retention is how long a run that has nothing left to give is kept.
const retention = 7 * 24 * time.Hour

// A Run is one harvest, from prepare on.
type Run struct {
	ID       string          `json:"id"`
	Created  time.Time       `json:"created"`
	Worktree string          `json:"worktree"`
	Base     string          `json:"base"`
	Lang     string          `json:"lang,omitempty"` // as given to prepare
	Roles    []string        `json:"roles"`          // those that have something to read
	Files    []string        `json:"files"`          // those in the material
	Turns    []material.Turn `json:"turns,omitempty"`
	Tokens   int             `json:"tokens"`
	Cut      int             `json:"cut"`               // tokens that did not fit, and are carried over
	Dropped  int             `json:"dropped,omitempty"` // and those that are not
	// Past says that the material is from earlier sessions, whose logs still have it.
	Past   bool `json:"past,omitempty"`
	Unread int  `json:"unread,omitempty"` // the user's messages in them that did not fit

	// Held keeps other runs from taking this one's notes along before it finishes.
	Held bool `json:"held,omitempty"`
	// Local says that the user asked for the commit not to be pushed.
	Local    bool `json:"local,omitempty"`
	Finished bool `json:"finished,omitempty"`
	// Inherited says that a later run has taken over the material.
	Inherited bool `json:"inherited,omitempty"`

	States  map[string]PushState `json:"landed,omitempty"` // by note
	Answers map[string]Answer    `json:"-"`                // by role; each has its own file
}

// NewRun returns a run that has read and accepted nothing yet.
func NewRun(now time.Time, worktree, base, lang string) *Run {
	return &Run{
		ID: fmt.Sprintf("%s-%06x", now.Format("20060102-150405"), rand.N(1<<24)), Created: now, Worktree: worktree, Base: base, Lang: lang,
		States: map[string]PushState{}, Answers: map[string]Answer{},
	}
}

// Truncated reports whether anything did not fit.
func (r *Run) Truncated() bool { return r.Cut+r.Dropped+r.Unread > 0 }

// A PushState is how far an accepted note has come.
type PushState struct {
	Commit    git.ID `json:"commit"`          // one that holds it
	Tried     git.ID `json:"tried,omitempty"` // one that was about to go on the branch, until Commit is set
	Shared    bool   `json:"shared,omitempty"`
	Withdrawn bool   `json:"withdrawn,omitempty"` // removed or superseded before it was shared
}

// Material is what a run's roles were given, and what did not fit.
type Material struct {
	Chosen  []material.Item `json:"chosen"`
	Cut     []material.Item `json:"cut"`
	Dropped material.Keys   `json:"dropped,omitempty"` // of what no run will read
	// LooksBack is set if the run reads all the sessions that wait for a harvest.
	LooksBack bool `json:"looks_back,omitempty"`
}

// File returns the path of a file in the folder of the run with this id.
func (l Ledger) File(id, name string) string { return filepath.Join(l.Dir, "runs", id, name) }

// Begin stores a new run, with any answers that it has.
func (l Ledger) Begin(run *Run, m Material) error {
	err := write(l.File(run.ID, "material.json"), m)
	if err != nil {
		return err
	}
	err = l.Save(run)
	for role, answer := range run.Answers {
		err = errors.Join(err, l.Answer(run, role, answer))
	}
	return err
}

// Save stores the run, but not its answers.
func (l Ledger) Save(run *Run) error { return write(l.File(run.ID, "run.json"), run) }

// Material returns a run's material.
func (l Ledger) Material(run *Run) (Material, error) {
	var m Material
	err := read(l.File(run.ID, "material.json"), &m)
	upgrade(m.Chosen, 0)
	upgrade(m.Cut, 0)
	return m, err
}

// Run returns the run with this id, with its answers.
func (l Ledger) Run(id string) (*Run, error) {
	run := &Run{}
	err := fs.ErrNotExist
	if filepath.IsLocal(id) && filepath.Base(id) == id {
		err = read(l.File(id, "run.json"), run)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("this repository has no run %q: give the one that prepare printed, with the same --worktree", id)
	} else if err != nil {
		return nil, err
	}
	run.ID = id
	if run.States == nil {
		run.States = map[string]PushState{}
	}
	return run, l.readAnswers(run)
}

// Runs returns the runs that can be read, oldest first, and an error for each
// that can't. Those are left as they are.
func (l Ledger) Runs() (runs []*Run, faults []error) {
	dirs, err := os.ReadDir(filepath.Join(l.Dir, "runs"))
	if optional(err) != nil {
		return nil, []error{err}
	}
	for _, d := range dirs {
		_, err := os.Stat(l.File(d.Name(), "run.json"))
		if err != nil {
			continue // prepare is at work, or was killed
		}
		run, err := l.Run(d.Name())
		if err != nil {
			faults = append(faults, err)
		} else {
			runs = append(runs, run)
		}
	}
	slices.SortStableFunc(runs, func(a, b *Run) int { return a.Created.Compare(b.Created) })
	return runs, faults
}

// Prune deletes the runs that are a week old and have nothing left to give, and
// the folders of those that never began. No prepare may be at work meanwhile.
func (l Ledger) Prune(ctx context.Context, runs []*Run, now time.Time) error {
	unlock, err := l.Lock(ctx) // remember holds it while its run begins
	if err != nil {
		return err
	}
	defer unlock()
	old := slices.DeleteFunc(slices.Clone(runs), func(run *Run) bool {
		return now.Sub(run.Created) <= retention || !run.Finished && !run.Inherited || len(run.Unshared()) > 0
	})
	if len(old) > 0 {
		err = write(l.ownFile(), slices.Sorted(maps.Keys(l.Own()))) // so that Own outlasts the runs
	}
	if err != nil {
		return err
	}
	for _, run := range old {
		err = errors.Join(err, os.Remove(l.File(run.ID, "run.json")))
	}
	dirs, _ := os.ReadDir(filepath.Join(l.Dir, "runs")) // Runs has reported any failure
	for _, d := range dirs {
		_, missing := os.Stat(l.File(d.Name(), "run.json"))
		if errors.Is(missing, fs.ErrNotExist) {
			err = errors.Join(err, os.RemoveAll(l.File(d.Name(), "")))
		}
	}
	return err
}
