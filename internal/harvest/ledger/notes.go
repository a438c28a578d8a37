package ledger

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
)

// PrivateFile returns the file of the notes that never leave this clone.
func (l Ledger) PrivateFile() string { return filepath.Join(l.Dir, "private.json") }

// Private returns the notes that never leave this clone, oldest first.
func (l Ledger) Private() ([]Entry, error) {
	var entries []Entry
	err := read(l.PrivateFile(), &entries)
	return entries, optional(err)
}

// AddPrivate stores private notes, each in place of any that it supersedes.
func (l Ledger) AddPrivate(ctx context.Context, accepted []Entry) error {
	return update(ctx, l.PrivateFile(), nil, func(private []Entry) []Entry {
		for _, e := range accepted {
			replaced := slices.IndexFunc(private, func(old Entry) bool { return old.ID == e.Supersedes })
			gone := []string{e.ID, e.Supersedes}
			if replaced >= 0 { // that note goes for good, so e hides whatever it hid
				e.Supersedes = private[replaced].Supersedes
			}
			private = without(private, gone)
			if e.Text != "" || replaced < 0 { // an entry without text hides a shared note
				private = append(private, e)
			}
		}
		return private
	})
}

// DropPrivate deletes the private notes that have one of the IDs.
func (l Ledger) DropPrivate(ctx context.Context, ids []string) error {
	return update(ctx, l.PrivateFile(), nil, func(private []Entry) []Entry { return without(private, ids) })
}

func without(entries []Entry, ids []string) []Entry {
	return slices.DeleteFunc(entries, func(e Entry) bool { return slices.Contains(ids, e.ID) })
}

// ownFile has the fingerprints of the notes of runs that were pruned.
func (l Ledger) ownFile() string { return filepath.Join(l.Dir, "own.json") }

// Own returns the fingerprints of all notes that were accepted in this clone,
// whatever name their commits bear. A note whose record can't be read is left
// out, and so is treated as a teammate's.
func (l Ledger) Own() map[string]bool {
	var pruned []string
	_ = read(l.ownFile(), &pruned)
	own := map[string]bool{}
	for _, fingerprint := range pruned {
		own[fingerprint] = true
	}
	runs, _ := l.Runs()
	for _, run := range runs {
		for _, e := range run.Accepted() {
			own[e.Fingerprint()] = true
		}
	}
	return own
}

// A Cause is why a note is withheld.
type Cause string

// The causes. With none, a note is not withheld.
const (
	Forgotten Cause = "forgotten" // the user took it back
	Purged    Cause = "purged"    // it was removed from the remote; restore offers it
	Removed   Cause = "removed"   // from the branch, before its push; restore offers it
)

func (l Ledger) withheldFile() string { return filepath.Join(l.Dir, "withheld.json") }

// Withheld returns, by ID, the notes that this clone must not push, whichever
// commit or run brings them, until the user asks for them again.
func (l Ledger) Withheld() (map[string]Cause, error) {
	withheld := map[string]Cause{}
	err := optional(read(l.withheldFile(), &withheld))
	if errors.Is(err, ErrDamaged) {
		err = fmt.Errorf("%w: it lists the notes that must not be pushed; mend it, or delete it to let them go", err)
	}
	return withheld, err
}

// Withhold sets the cause for which the notes are withheld, or with "" releases them.
func (l Ledger) Withhold(ctx context.Context, cause Cause, ids ...string) error {
	return update(ctx, l.withheldFile(), map[string]Cause{}, func(withheld map[string]Cause) map[string]Cause {
		for _, id := range ids {
			withheld[id] = cause
		}
		maps.DeleteFunc(withheld, func(_ string, c Cause) bool { return c == "" })
		return withheld
	})
}
