// Package atomicfile replaces a file so that a reader, or the next run after a
// crash, sees either the old contents or the new, never a mixture.
package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Write replaces the file at path with data, creating its folder if needed.
// A file that exists keeps its permissions; a new one gets perm.
func Write(path string, data []byte, perm fs.FileMode) error {
	return write(path, perm, true, bytesOf(data))
}

// WriteThrough is Write for a file that the user chose. It may be a link, as into a
// repository of dotfiles, or a device or a pipe, and must not be renamed away.
func WriteThrough(path string, data []byte, perm fs.FileMode) error {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, perm)
	}
	_, err = os.Lstat(path)
	if err != nil {
		return Write(path, data, perm)
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	return Write(target, data, perm)
}

// Stream is Write for contents that are too large to be held twice.
func Stream(path string, perm fs.FileMode, contents func(io.Writer) error) error {
	return write(path, perm, true, contents)
}

// WriteUnsynced is Write without the wait for the disk, for a file that can be
// made again: it survives a kill, but may be empty after a power cut.
func WriteUnsynced(path string, data []byte, perm fs.FileMode) error {
	return write(path, perm, false, bytesOf(data))
}

func bytesOf(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

func write(path string, perm fs.FileMode, sync bool, contents func(io.Writer) error) error {
	dir := filepath.Dir(path)
	err := os.MkdirAll(dir, 0o777)
	if err != nil {
		return err
	}
	old, err := os.Stat(path)
	if err == nil {
		perm = old.Mode().Perm()
	}
	f, err := os.CreateTemp(dir, tempPrefix+"*")
	if err != nil {
		return err
	}
	err = contents(f)
	if err == nil && sync {
		err = f.Sync()
	}
	err = errors.Join(err, f.Close(), os.Chmod(f.Name(), perm))
	if err == nil {
		err = Rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name()) // the first failure is the one to report
	}
	return err
}

const tempPrefix = ".atomic-write-"

// Sweep removes what killed writes have left in dir. Nobody may be writing there.
func Sweep(dir string) {
	entries, _ := os.ReadDir(dir) // leftovers are only untidy, so failures are ignored
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), tempPrefix) {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}
}

// Read is os.ReadFile for a file that another process may be replacing.
func Read(path string) (data []byte, err error) {
	err = retry(busy, func() error {
		data, err = os.ReadFile(path)
		return err
	})
	return data, err
}

// Rename is os.Rename for a file that another process may be reading.
func Rename(from, to string) error {
	return retry(busy, func() error { return os.Rename(from, to) })
}

// Remove is os.Remove for a file that another process may be reading.
func Remove(path string) error {
	return retry(busy, func() error { return os.Remove(path) })
}

// attempts, 10 ms apart, outlast a reader or a virus scanner.
const attempts = 50

func retry(passing func(error) bool, step func() error) error {
	err := step()
	for n := 1; n < attempts && passing(err); n++ {
		time.Sleep(10 * time.Millisecond)
		err = step()
	}
	return err
}
