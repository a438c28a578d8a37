// Package ledger stores what must outlive a harvest: what each role has read,
// what was carried over, and every accepted note until it is safely shared.
//
// It lives in the repository's git folder, as a cache may be deleted at any
// time. Every file is replaced atomically and carries Version. It runs no git.
package ledger

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	json "github.com/goccy/go-json"
	"github.com/gofrs/flock"

	"cc-canary/internal/atomicfile"
)

// Version is the format of the files that this release writes. Version 2 adds
// fields whose absence means what version 1 meant, but for the source and the age
// of an item, which upgrade fills in. Version 3 adds a note's triggers, entries
// that only remove a note, and the files of private, own and withheld notes.
const Version = 3

// ErrDamaged marks a file that is not what the ledger wrote.
var ErrDamaged = errors.New("damaged")

// A Ledger is a folder.
type Ledger struct{ Dir string }

// Lock waits for the right to change answers, so that two roles can't both record
// a lesson. This is not the buffer's lock, which another tool may hold for minutes.
func (l Ledger) Lock(ctx context.Context) (unlock func(), err error) {
	return lock(ctx, filepath.Join(l.Dir, "submit"))
}

func lock(ctx context.Context, name string) (unlock func(), err error) {
	err = os.MkdirAll(filepath.Dir(name), 0o700)
	if err != nil {
		return nil, err
	}
	file := flock.New(name + ".lock")
	_, err = file.TryLockContext(ctx, 5*time.Millisecond)
	return func() { _ = file.Close() }, err // exiting releases it too
}

// update changes the value in a file, or the given one if there is no file yet,
// under a lock of its own.
func update[T any](ctx context.Context, file string, value T, change func(T) T) error {
	unlock, err := lock(ctx, strings.TrimSuffix(file, ".json"))
	if err != nil {
		return err
	}
	defer unlock()
	err = optional(read(file, &value))
	before, _ := json.Marshal(value) // write reports what can't be encoded
	value = change(value)
	after, _ := json.Marshal(value)
	if err != nil || string(after) == string(before) {
		return err
	}
	return write(file, value)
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
	data, err := atomicfile.Read(file)
	if err != nil {
		return err
	}
	var stored envelope[json.RawMessage]
	err = json.Unmarshal(data, &stored)
	var decoded T
	if err == nil {
		err = json.Unmarshal(stored.Data, &decoded)
	}
	switch {
	case stored.Version > Version:
		return fmt.Errorf("%s was written by a newer harvest (format %d, this one reads %d): update the skill", file, stored.Version, Version)
	case err != nil:
		return fmt.Errorf("%s is %w (%w)", file, ErrDamaged, err)
	case stored.Version < 1:
		return fmt.Errorf("%s is %w (it has no version)", file, ErrDamaged)
	}
	*value = decoded
	return nil
}

func optional(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
