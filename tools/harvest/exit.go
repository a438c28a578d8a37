package main

import (
	"errors"
	"fmt"
	"strings"

	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/render"
	"cc-canary/internal/secret"
)

// The exit codes. Bad usage is kong's 80.
const (
	exitFailed  = 1
	exitLocked  = 2
	exitPush    = 3
	exitRefused = 4
	exitPending = 5
)

// An exitError is a failure that has been reported, and needs only its code.
type exitError int

func (e exitError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// warn masks secrets, as git's messages may quote a remote's address, password and all.
func (a *app) warn(message string) { fmt.Fprintln(a.stderr, render.Prefix+secret.Mask(message)) }

// report prints err with its remedy, and returns the exit code.
func (a *app) report(err error) int {
	if code, reported := errors.AsType[exitError](err); reported || err == nil {
		return int(code)
	}
	if _, ok := errors.AsType[*buffer.PushError](err); ok {
		fmt.Fprint(a.stderr, a.language().PushFailed())
		a.warn(err.Error())
		return exitPush
	}
	a.warn(err.Error())
	if errors.Is(err, buffer.ErrLocked) {
		a.warn("Try again when that process is done. VIBECORP_LOCK_TIMEOUT sets the wait, in seconds.")
		return exitLocked
	}
	// The refusal may be git's, so only the text tells.
	for _, sign := range []string{"read-only file system", "operation not permitted"} {
		if strings.Contains(strings.ToLower(err.Error()), sign) {
			a.warn("Harvest needs to write to the repository's .git folder and to the temporary folder. " +
				"In Claude Code's sandbox, start the session in the repository's top folder, or add its .git to sandbox.filesystem.allowWrite.")
			break
		}
	}
	return exitFailed
}
