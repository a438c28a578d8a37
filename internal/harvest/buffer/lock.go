package buffer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"cc-canary/internal/harvest/git"
)

const (
	lockName = ".buffer.lock.d"
	// ownMark, in the lock's folder, says that its holder also held the kernel's lock.
	ownMark    = "session-harvest"
	retryEvery = 10 * time.Millisecond
	// grace is how long a live process may take over a step of a few system calls.
	grace = 3 * time.Second
)

// ErrLocked is Lock's error when another process held the lock throughout.
var ErrLocked = errors.New("the buffer is locked")

// Lock waits up to timeout for sole use of the buffer, and reads Tips. Call Unlock
// unless it fails.
//
// There are two locks. The folder with a pid file is the one that other tools
// know. Two processes can't safely agree that it is stale, so harvests first
// take a lock of the kernel's, which a crash releases.
//
// Where the worktree can't be written to, the folder is not made. Harvest then
// touches nothing that the folder guards.
func (b *Buffer) Lock(timeout time.Duration) error {
	b.Git.Check(os.MkdirAll(b.opts.StateDir, 0o700))
	dir := filepath.Join(b.Worktree.Dir, lockName)
	b.lock = flock.New(filepath.Join(b.opts.StateDir, "buffer.lock"))
	for deadline := time.Now().Add(timeout); b.Git.Err() == nil; time.Sleep(retryEvery) {
		locked, err := b.lock.TryLock()
		if locked && (!exists(dir) || stale(dir)) && b.makeLockFolder(dir) {
			break
		}
		b.Git.Check(err)
		if time.Now().After(deadline) {
			b.Git.Check(fmt.Errorf("%w by process %s, and stayed so for %s (%s)", ErrLocked, cmp.Or(holder(dir), "unknown"), timeout, dir))
		}
	}
	var locating sync.WaitGroup
	locating.Go(b.locateBranch)
	_ = b.Refresh() // its failure is the batch's
	locating.Wait()
	if b.Git.Err() != nil {
		b.Unlock()
	}
	return b.Git.Err()
}

// Unlock gives the buffer up.
func (b *Buffer) Unlock() {
	if b.lockFolder != "" {
		_ = os.RemoveAll(b.lockFolder) // if it stays, the next process finds it stale
	}
	_ = b.lock.Close() // exiting releases it too
}

// makeLockFolder makes the folder in place of any stale one, or finds that it
// can't be made. It returns false if another process was quicker.
func (b *Buffer) makeLockFolder(dir string) bool {
	err := os.MkdirAll(b.Worktree.Dir, 0o777)
	if err == nil && stale(dir) {
		b.clearGitLocks()
		err = os.RemoveAll(dir)
	}
	if err == nil {
		err = os.Mkdir(dir, 0o777)
		if errors.Is(err, fs.ErrExist) {
			return false
		}
	}
	if err == nil {
		b.lockFolder = dir
		err = errors.Join(
			os.WriteFile(filepath.Join(dir, ownMark), nil, 0o666),
			os.WriteFile(filepath.Join(dir, "pid"), fmt.Appendf(nil, "%d\n", os.Getpid()), 0o666))
	}
	if err != nil {
		b.clearGitLocks() // no folder tells of a dead holder, and a sandbox ends its git with it
	}
	b.Worktree.Behind = err
	return true
}

func stale(dir string) bool {
	if exists(filepath.Join(dir, ownMark)) {
		return true // we hold the kernel's lock, so that harvest is gone
	}
	pid, _ := strconv.Atoi(holder(dir))
	if pid <= 0 { // its holder may be about to write one
		return pastGrace(dir)
	}
	// In a sandbox every run may have the same pid.
	return pid == os.Getpid() || !alive(pid)
}

// holder returns the pid in the lock's folder, or "".
func holder(dir string) string {
	data, _ := os.ReadFile(filepath.Join(dir, "pid"))
	return strings.TrimSpace(string(data))
}

// alive reports whether the process exists, whoever owns it.
func alive(pid int) bool {
	process, err := os.FindProcess(pid) // which fails only on Windows
	if err != nil {
		// A shell script records a pid of Git Bash's, which numbers processes itself.
		return errors.Is(err, fs.ErrPermission) || exec.Command("sh", "-c", "kill -0 "+strconv.Itoa(pid)).Run() == nil
	}
	defer process.Release() //nolint:errcheck // it was only looked up
	return runtime.GOOS == "windows" || !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

// clearGitLocks removes the locks that a dead holder's git left on the buffer's
// index and refs. A git that has outlived its caller gets time to finish.
func (b *Buffer) clearGitLocks() {
	gitDir := b.gitDir(b.Worktree.Dir)
	files := []string{filepath.Join(gitDir, "index"), filepath.Join(gitDir, "HEAD")}
	for _, ref := range []string{branchRef, hooksRef, git.Tracking(b.Remote, Branch), pendingRef, takenRef, publishedRef} {
		files = append(files, filepath.Join(b.Git.CommonDir, ref))
	}
	for _, file := range files {
		for exists(file+".lock") && !pastGrace(file+".lock") {
			time.Sleep(retryEvery)
		}
		if pastGrace(file + ".lock") {
			_ = os.Remove(file + ".lock") // if it stays, git will name it
		}
	}
}

// pastGrace reports whether file exists, and has not changed for longer than grace.
func pastGrace(file string) bool {
	info, err := os.Lstat(file)
	return err == nil && time.Since(info.ModTime()).Abs() > grace
}
