package buffer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"cc-canary/internal/harvest/git"
)

const (
	lockName = ".buffer.lock.d"
	// ownMark, in the lock's folder, says that its holder also held the kernel's lock.
	ownMark = "session-harvest"
	poll    = 10 * time.Millisecond
	// grace is how long a live process may take over a step of a few system calls.
	grace = 3 * time.Second
)

// ErrLocked is Lock's error when another process held the lock throughout.
var ErrLocked = errors.New("the buffer is locked")

// Lock waits up to timeout for sole use of the buffer, and returns the
// function that gives it up.
//
// There are two locks. The folder with a pid file is the one that other tools
// know. Two processes can't safely agree that it is stale, so harvests first
// take a lock of the kernel's, which a crash releases.
func (b *Buffer) Lock(ctx context.Context, timeout time.Duration) (unlock func(), err error) {
	if err := os.MkdirAll(b.Dir, 0o777); err != nil {
		return nil, b.unwritable(err)
	}
	if err := os.MkdirAll(b.opts.StateDir, 0o700); err != nil {
		return nil, err
	}
	dir := filepath.Join(b.Dir, lockName)
	kernel := flock.New(filepath.Join(b.opts.StateDir, "buffer.lock"))
	release := func() { _ = kernel.Unlock() } // exiting releases it too
	for deadline := time.Now().Add(timeout); ; time.Sleep(poll) {
		held, err := kernel.TryLock()
		if held {
			held, err = b.claim(dir)
		}
		switch {
		case err == nil && held:
			// A folder that stays behind is found stale by the next process.
			return func() { _ = os.RemoveAll(dir); release() }, nil
		case err == nil && time.Now().After(deadline):
			err = fmt.Errorf("%w by process %d, and stayed so for %s (%s)", ErrLocked, holder(dir), timeout, dir)
		case err == nil:
			err = ctx.Err()
		}
		if err != nil {
			release()
			return nil, err
		}
	}
}

// claim makes the lock's folder, unless a live process has it.
func (b *Buffer) claim(dir string) (bool, error) {
	if stale(dir) {
		b.clearGitLocks()
		if err := os.RemoveAll(dir); err != nil {
			return false, b.unwritable(err)
		}
	}
	err := os.Mkdir(dir, 0o777)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	}
	if err == nil {
		err = errors.Join(
			os.WriteFile(filepath.Join(dir, ownMark), nil, 0o666),
			os.WriteFile(filepath.Join(dir, "pid"), fmt.Appendf(nil, "%d\n", os.Getpid()), 0o666))
	}
	if err != nil {
		return false, b.unwritable(err)
	}
	return true, nil
}

func stale(dir string) bool {
	info, err := os.Stat(dir)
	if err != nil {
		return false
	}
	pid := holder(dir)
	if exists(filepath.Join(dir, ownMark)) {
		return true // we hold the kernel's lock, so that harvest is gone
	}
	if pid <= 0 {
		return time.Since(info.ModTime()).Abs() > grace
	}
	// In a sandbox every run may have the same pid.
	return pid == os.Getpid() || !alive(pid)
}

func holder(dir string) int {
	data, _ := os.ReadFile(filepath.Join(dir, "pid"))
	pid, _ := strconv.Atoi(strings.TrimSpace(string(data))) // 0 stands for unknown
	return pid
}

// clearGitLocks removes the locks that a dead holder's git left on the buffer's
// index and refs. That git may have outlived it, so it is given time to finish.
func (b *Buffer) clearGitLocks() {
	files := []string{filepath.Join(b.repo.CommonDir, branchRef), filepath.Join(b.repo.CommonDir, b.tracking(Branch))}
	if gitDir := git.DirOf(b.Dir); b.owns(gitDir) {
		files = append(files, filepath.Join(gitDir, "index"), filepath.Join(gitDir, "HEAD"))
	}
	for _, file := range files {
		for {
			info, err := os.Stat(file + ".lock")
			if err != nil {
				break
			}
			if time.Since(info.ModTime()).Abs() > grace {
				_ = os.Remove(file + ".lock") // if it stays, git will name it
				break
			}
			time.Sleep(poll)
		}
	}
}

func (b *Buffer) unwritable(err error) error {
	return fmt.Errorf("the cache folder is not writable (%w): make %s writable, or set XDG_CACHE_HOME to a folder that is", err, b.opts.Cache)
}
