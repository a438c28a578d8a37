package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"
)

// A Batch is a series of commands in one worktree that ends at its first failure,
// as a script does under "set -e". From then on no command runs, so nothing is
// committed or pushed on the strength of a wrong answer, and the methods return
// nothing of use. Check Err before acting on an answer outside git.
//
// A method that returns an error is for a step that the caller can do without:
// its failure does not end the batch. Goroutines may share a batch.
type Batch struct {
	*Repo
	ctx   context.Context
	stop  context.CancelCauseFunc
	bases sync.Map // the merge bases found so far, by the commits that were asked about
}

// Batch starts a series of commands, which also ends with ctx.
func (r *Repo) Batch(ctx context.Context) *Batch {
	ctx, stop := context.WithCancelCause(ctx)
	return &Batch{Repo: r, ctx: ctx, stop: stop}
}

// Err returns the failure that ended the batch, if one has.
func (g *Batch) Err() error { return context.Cause(g.ctx) }

// Check ends the batch if err is a failure.
func (g *Batch) Check(err error) {
	if err != nil {
		g.stop(err)
	}
}

// Context returns a context that ends with the batch.
func (g *Batch) Context() context.Context { return g.ctx }

// A call is one run of git.
type call struct {
	config []string // name=value, for this run alone
	args   []string
	env    []string
	stdin  string
	search bool // it exits with 1 to say that it found nothing
}

// run is do for a call that has only arguments.
func (g *Batch) run(args ...string) string { return g.do(call{args: args}) }

// do returns what the call printed, and ends the batch if it fails.
func (g *Batch) do(c call) string {
	out, err := g.try(g.ctx, c)
	if err != nil {
		g.stop(err)
		return ""
	}
	return out
}

// try returns what the call printed, and its failure in git's words. Those may
// quote a remote's address.
func (r *Repo) try(ctx context.Context, c call) (string, error) {
	stdout, stderr, err := r.exec(ctx, c)
	if err != nil {
		return stdout, &failure{c.args[0], stderr, err}
	}
	return stdout, nil
}

func (r *Repo) exec(ctx context.Context, c call) (stdout, stderr string, err error) {
	var args []string
	for _, setting := range slices.Concat(r.overrides, c.config) {
		args = append(args, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, "git", append(args, c.args...)...)
	cmd.Dir = r.Root
	cmd.Env = slices.Concat(r.env, c.env)
	if c.stdin != "" {
		cmd.Stdin = strings.NewReader(c.stdin)
	}
	var out, report strings.Builder
	cmd.Stdout = &out
	cmd.Stderr = &report
	// An ssh master or a hook's daemon may keep the pipes open for hours.
	cmd.WaitDelay = time.Second
	detach(cmd)
	err = cmd.Run()
	if err == nil || errors.Is(err, exec.ErrWaitDelay) || c.search && exited(err, 1) {
		return out.String(), report.String(), nil
	}
	return out.String(), report.String(), cmp.Or(ctx.Err(), err)
}

// A failure is a git command that failed.
type failure struct {
	verb, stderr string
	err          error
}

func (f *failure) Error() string {
	return fmt.Sprintf("git %s: %s", f.verb, cmp.Or(strings.TrimSpace(f.stderr), f.err.Error()))
}

func (f *failure) Unwrap() error { return f.err }

// exited reports whether err is git ending with the given status.
func exited(err error, status int) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == status
}

// records splits output whose records each end with the terminator.
func records(out, terminator string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, terminator), terminator)
}

func lines(out string) []string { return records(out, "\n") }

func fields(out string) []string { return records(out, "\x00") }

// literal makes pathspecs in which no character is a wildcard.
func literal(paths []string) []string {
	specs := []string{"--"}
	for _, p := range paths {
		specs = append(specs, ":(literal)"+p)
	}
	return specs
}

// runOn is run for a command that ends with paths, which are taken literally.
func (g *Batch) runOn(paths []string, args ...string) string {
	return g.run(append(args, literal(paths)...)...)
}
