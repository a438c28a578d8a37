package buffer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cc-canary/internal/harvest/git"
)

// The hooks that run, in order. Those that git runs afterwards can refuse
// nothing, and are left out.
const (
	preCommit        = "pre-commit"
	prepareCommitMsg = "prepare-commit-msg"
	commitMsg        = "commit-msg"
	prePush          = "pre-push"
)

// CheckHookName returns an error unless name is that of a hook which runs on notes.
func CheckHookName(name string) error {
	names := []string{preCommit, prepareCommitMsg, commitMsg, prePush}
	if !slices.Contains(names, name) {
		return fmt.Errorf("%q is no hook that harvest runs: use one of %s", name, strings.Join(names, ", "))
	}
	return nil
}

// Hooks runs the repository's hooks on notes. Hold the buffer's lock, and close it.
//
// They run in a temporary copy of the user's last commit, with the notes staged
// and the user's untracked files added. So a hook finds its settings and its
// node_modules, and a scanner finds the notes in the index and on disk. In the
// user's own checkout a hook would stash their work; in the buffer's it would
// take its commands from a branch that nobody has reviewed.
type Hooks struct {
	Buffer *Buffer
	Skip   []string      // the hooks that are not to run
	Limit  time.Duration // for each

	Passed, Skipped []string // so far

	scratch *git.Scratch
	staged  []git.Change // in scratch
}

// A HookError is a hook that refused the notes, failed, or took too long.
type HookError struct {
	Name   string
	output string
	limit  time.Duration
	err    error
}

func (e *HookError) Error() string {
	text := fmt.Sprintf("the %s hook failed (%v)", e.Name, e.err)
	if e.timedOut() {
		text = fmt.Sprintf("the %s hook was stopped after %s (VIBECORP_HOOK_TIMEOUT sets the limit, in seconds)", e.Name, e.limit)
	}
	if e.output == "" {
		return text
	}
	const most = 40 // so that a test suite's output does not bury the next step
	lines := strings.Split(e.output, "\n")
	if len(lines) > most {
		lines = append([]string{"..."}, lines[len(lines)-most:]...)
	}
	return text + ":\n" + strings.Join(lines, "\n")
}

func (e *HookError) timedOut() bool { return errors.Is(e.err, context.DeadlineExceeded) }

// Close removes the temporary checkout.
func (h *Hooks) Close() {
	if h.scratch != nil {
		h.scratch.Remove()
		h.scratch = nil
	}
}

// Commit is the buffer's Commit, with the files and the message as the hooks leave them.
func (h *Hooks) Commit(parent git.ID, edits []Edit, message string) (git.ID, error) {
	b, g := h.Buffer, h.Buffer.Git
	names := h.due(preCommit, prepareCommitMsg, commitMsg)
	if len(names) == 0 {
		return b.Commit(parent, edits, message), g.Err()
	}
	tree := b.Tree(parent, edits)
	paths := pathsOf(g.Changes(parent, tree))
	err := h.stage(parent, tree, paths)
	if err != nil {
		return "", h.failure(names[0], "", err)
	}
	file := filepath.ToSlash(filepath.Join(h.scratch.GitDir, "COMMIT_EDITMSG"))
	g.Check(os.WriteFile(file, []byte(message+"\n"), 0o600))
	args := map[string][]string{prepareCommitMsg: {file, "message"}, commitMsg: {file}}
	for _, name := range names {
		hook := git.Hook{Name: name, Args: args[name], By: b.signature()}
		err := h.run(hook)
		// Under pre-commit, a formatter fails to say that it has changed a file.
		// A person would stage that and try again.
		failure, ok := errors.AsType[*HookError](err)
		if ok && !failure.timedOut() && h.scratch.StageEdits(paths) {
			err = h.run(hook)
		}
		if err != nil {
			return "", err
		}
	}
	edited, err := os.ReadFile(file)
	message = cmp.Or(strings.TrimSpace(strings.ReplaceAll(string(edited), "\r\n", "\n")), message)
	staged := h.scratch.Staged()
	g.Check(cmp.Or(err, h.scratch.Err()))
	// A formatter may have changed the notes' files. Whatever else a hook staged is not ours.
	tree = g.CopyFiles(parent, staged, paths)
	h.staged = g.Changes(parent, tree)
	return g.Commit(tree, message, b.signature(), parent), g.Err()
}

// BeforePush runs the hook of a push of the local buffer.
func (h *Hooks) BeforePush() error {
	b, g := h.Buffer, h.Buffer.Git
	if len(h.due(prePush)) == 0 {
		return nil
	}
	tip := b.Tips.Head()
	changes := g.Changes(b.start(), tip, b.opts.Areas...)
	// As a rule the commit's checkout will do, and a large one takes long to make.
	if h.scratch == nil || !slices.Equal(changes, h.staged) {
		err := h.stage(b.start(), tip, pathsOf(changes))
		if err != nil {
			return h.failure(prePush, "", err)
		}
	}
	h.scratch.CommitStaged(SubjectPrefix+": notes", b.unsigned())
	old := cmp.Or(string(b.Tips.Remote), strings.Repeat("0", len(tip)))
	return h.run(git.Hook{
		Name: prePush, Args: []string{b.Remote, g.PushURL(b.Remote)},
		Stdin: fmt.Sprintf("%s %s %s %s\n", branchRef, tip, branchRef, old),
	})
}

// due returns those of the named hooks that are to run.
func (h *Hooks) due(names ...string) (due []string) {
	for _, name := range names {
		switch {
		case !h.Buffer.Git.HasHook(name):
		case !slices.Contains(h.Skip, name):
			due = append(due, name)
		case !slices.Contains(h.Skipped, name):
			h.Skipped = append(h.Skipped, name)
		}
	}
	return due
}

// stage makes a checkout in which the files at paths are committed as from has
// them, and staged as to has them.
func (h *Hooks) stage(from, to git.ID, paths []string) (err error) {
	b, g := h.Buffer, h.Buffer.Git
	h.Close()
	head := cmp.Or(g.Head(), b.Tips.Base)
	start := g.Commit(g.CopyFiles(head, from, paths), SubjectPrefix+": earlier notes", b.unsigned(), head)
	h.scratch, err = g.NewScratch(filepath.Join(b.opts.StateDir, "hooks"), hooksRef, start)
	if err != nil {
		return err
	}
	h.scratch.Stage(to, paths)
	h.scratch.Borrow(g.Root)
	if g.MainRoot() != g.Root && g.MainRoot() != g.CommonDir { // a bare repository has no checkout
		h.scratch.Borrow(g.MainRoot())
	}
	return h.scratch.Err()
}

func pathsOf(changes []git.Change) (paths []string) {
	for _, c := range changes {
		paths = append(paths, c.New.Path)
	}
	return paths
}

func (h *Hooks) run(hook git.Hook) error {
	output, err := h.scratch.RunHook(hook, h.Limit)
	if err != nil {
		return h.failure(hook.Name, output, err)
	}
	if !slices.Contains(h.Passed, hook.Name) {
		h.Passed = append(h.Passed, hook.Name)
	}
	return nil
}

// failure blames the hook, unless the command was interrupted or had failed already.
func (h *Hooks) failure(name, output string, err error) error {
	return cmp.Or[error](h.Buffer.Git.Err(), &HookError{name, output, h.Limit, err})
}
