package filelock

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/gofrs/flock"
)

func TestLock(t *testing.T) {
	name := filepath.Join(t.TempDir(), "lock")
	once, cancel := context.WithCancel(t.Context())
	cancel()
	lock, err := Lock(once, name)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Lock(once, name); !errors.Is(err, context.Canceled) {
		t.Errorf("a second Lock: %v", err)
	}
	other := flock.New(name)
	if held, _ := other.TryLock(); held {
		t.Error("flock took a lock that is held")
	}
	if err := lock.Close(); err != nil {
		t.Fatal(err)
	}
	if held, err := other.TryLock(); !held {
		t.Fatalf("flock can't take a lock that was released: %v", err)
	}
	if _, err := Lock(once, name); !errors.Is(err, context.Canceled) {
		t.Errorf("Lock while flock has it: %v", err)
	}
	if err := other.Unlock(); err != nil {
		t.Fatal(err)
	}
	if _, err := Lock(t.Context(), filepath.Join(name+"-absent", "lock")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("Lock in a folder that does not exist: %v", err)
	}
}
