// Command harvest turns the lessons of a Claude Code session into notes on the
// knowledge/buffer branch, and finds them again. The session-harvest skill
// drives it; docs/harvest/README.md is its manual.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
	json "github.com/goccy/go-json"

	"cc-canary/internal/claudesettings"
	"cc-canary/internal/harvest"
	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/hook"
	"cc-canary/internal/harvest/render"
	"cc-canary/internal/secret"
)

var version = "dev"

const description = `Turn a session's lessons into notes on the knowledge/buffer branch, and find them again.

Examples:

	harvest remember < lesson.txt    keep a lesson, in one step
	harvest recall cache key         the notes that best match some words
	harvest recall --for src/db.go   the notes about a file
	harvest context                  the index of notes that a new session gets
	harvest status                   what is waiting for the base branch
	harvest forget 3f2a9c1b0d        take a note back
	harvest promote                  a branch and a description for a pull request

A harvest, as /session-harvest runs it:

	harvest prepare
	harvest submit RUN cto --from proposals.txt
	harvest wait RUN
	harvest finish RUN --dry-run

Exit codes: 1 failure, 2 lock timeout, 3 push failed (the commit is kept), 4 proposal refused, 5 roles still pending, 80 bad usage.`

type cli struct {
	Worktree string           `placeholder:"PATH" help:"A folder of the repository (default: the current one)."`
	Lang     string           `placeholder:"LANG" help:"Language of results: ja, or en for English (default: the settings, then the locale)."`
	Helper   string           `placeholder:"PATH" help:"How printed commands call this program (default: as it was started)."`
	Shell    string           `placeholder:"SHELL" enum:",sh,powershell" default:"" help:"The shell that printed commands are for: sh or powershell (default: the one that seems to be in use)."`
	Version  kong.VersionFlag `help:"Print the version."`

	Prepare  prepareCmd  `cmd:"" help:"Gather the session's changes and conversation, and write a brief for each role."`
	Submit   submitCmd   `cmd:"" help:"Check one role's proposals, and keep those that pass."`
	Wait     waitCmd     `cmd:"" help:"Block until every role has submitted."`
	Finish   finishCmd   `cmd:"" help:"Commit and push the accepted notes, and print the result."`
	Remember rememberCmd `cmd:"" help:"Check a lesson and record it at once, with no run."`
	Forget   forgetCmd   `cmd:"" help:"Take waiting or private notes back."`
	Status   statusCmd   `cmd:"" help:"Show the notes that are waiting, and what needs attention."`
	Recall   recallCmd   `cmd:"" help:"Find notes in the base and the buffer."`
	Context  contextCmd  `cmd:"" help:"Print what a session should know from the notes."`
	Setup    setupCmd    `cmd:"" help:"Have this project's sessions get the notes by themselves, or stop that."`
	Promote  promoteCmd  `cmd:"" help:"Make a branch for a pull request with the waiting notes."`
	Restore  restoreCmd  `cmd:"" help:"List the notes that were purged from the remote or taken off the branch, and share them again or forget them."`
}

// An app is what a command runs with.
type app struct {
	*harvest.Project
	stdin    io.Reader
	stdout   stickyWriter
	out, err render.Printer // standard output and error
}

// A stickyWriter keeps its first failure, so that output which was lost, as on a
// full disk, fails the command without a check after each line.
type stickyWriter struct {
	io.Writer
	err error
}

func (w *stickyWriter) Write(data []byte) (int, error) {
	n, err := w.Writer.Write(data)
	w.err = cmp.Or(w.err, err)
	return n, err
}

// show prints what a command returned, which may stand beside a failed push: as
// JSON, or else in words.
func show[T any](a *app, o output, value *T, err error, word func(*T)) error {
	switch {
	case value == nil:
	case o.JSON:
		encoder := json.NewEncoder(a.out.Out)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		err = errors.Join(err, encoder.Encode(value))
	default:
		word(value)
	}
	return err
}

func main() {
	debug.SetGCPercent(400) // the process is small and short-lived, so time matters more
	os.Exit(run())
}

func run() int {
	// A hook runs around every call, and building the parser would take a tenth of its time.
	if slices.Equal(os.Args[1:], hook.Wiring().Args) {
		dir, _ := os.Getwd() // the event names one too
		newHook(harvest.Env{Environ: os.Environ(), Now: time.Now, Helper: self(os.Args[0], ""), Dir: dir}, "").Answer(context.Background(), os.Stdin, os.Stdout)
		return 0
	}
	var c cli
	command := kong.Parse(&c, kong.Name("harvest"), kong.Description(description), kong.Vars{"version": "harvest " + version})
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	a := &app{stdin: os.Stdin, stdout: stickyWriter{Writer: os.Stdout}, err: render.Printer{Out: os.Stderr}}
	a.out.Out = &a.stdout
	env := harvest.Env{Environ: os.Environ(), Now: time.Now, Helper: c.Helper, Shell: harvest.Shell(c.Shell), Warn: a.warn}
	if env.Helper == "" {
		env.Helper = self(os.Args[0], env.Shell)
	}
	var err error
	env.Dir, err = os.Getwd()
	if command.Command() == "context" {
		return a.report(c.Context.run(ctx, a, env, c.Worktree)) // which finds its project itself
	}
	if err == nil {
		a.Project, err = harvest.Open(ctx, env, c.Worktree, c.Lang)
	}
	if err == nil {
		a.out.Japanese = a.Japanese()
		a.err.Japanese = a.Japanese()
		command.BindTo(ctx, (*context.Context)(nil))
		err = command.Run(a)
		newHook(env, a.Dir()).Refresh(ctx)
	}
	return a.report(err)
}

// self returns the path that starts this program: its launcher, if it has one that
// the shell can run. On Windows only Git Bash can, which sets MSYSTEM.
func self(arg0 string, shell harvest.Shell) string {
	program, _ := claudesettings.Self(arg0) // then it goes by the name that started it
	if shell == harvest.PowerShell || runtime.GOOS == "windows" && os.Getenv("MSYSTEM") == "" {
		program.Launcher = ""
	}
	return filepath.ToSlash(cmp.Or(program.Launcher, program.Binary, arg0))
}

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
func (a *app) warn(message string) { fmt.Fprintln(a.err.Out, render.Prefix+secret.Mask(message)) }

// report prints err with its remedy, and returns the exit code.
func (a *app) report(err error) int {
	err = cmp.Or(err, a.stdout.err)
	code, reported := errors.AsType[exitError](err)
	if reported || err == nil {
		return int(code)
	}
	_, ok := errors.AsType[*buffer.PushError](err)
	if ok {
		a.err.PushFailed()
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
