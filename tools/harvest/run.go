package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"cc-canary/internal/harvest"
	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/proposal"
	"cc-canary/internal/harvest/render"
	"cc-canary/internal/harvest/role"
)

type sharing struct {
	DryRun bool `xor:"fate" help:"Show the diff, and commit nothing."`
	NoPush bool `help:"Commit, and push nothing."`
}

type output struct {
	JSON bool `help:"Print JSON."`
}

// A window is a length of time, as in 30d.
type window time.Duration

func (w *window) UnmarshalText(text []byte) error {
	const day = 24 * time.Hour
	for suffix, unit := range map[string]time.Duration{"h": time.Hour, "d": day, "w": 7 * day} {
		number, ok := strings.CutSuffix(strings.ToLower(string(text)), suffix)
		n, err := strconv.Atoi(number)
		if ok && err == nil && n > 0 && n < 10_000 {
			*w = window(time.Duration(n) * unit)
			return nil
		}
	}
	return fmt.Errorf("%q is no length of time: give hours, days or weeks, as in 30d", text)
}

type prepareCmd struct {
	Base       string `placeholder:"BRANCH" help:"The base branch (default: the settings, then the remote's own)."`
	Transcript string `placeholder:"FILE" xor:"talk" help:"The session's log (default: that of the running session)."`
	Since      window `placeholder:"30d" xor:"talk" help:"Harvest this repository's earlier sessions, of the last so many hours (h), days (d) or weeks (w), in place of this one."`
	Force      bool   `help:"Harvest the conversation even if nothing has changed."`
	sharing
	output
}

func (c *prepareCmd) Run(ctx context.Context, a *app) error {
	prep, err := a.Prepare(ctx, harvest.PrepareOptions{
		Sharing: harvest.Sharing(c.sharing), Base: c.Base, Transcript: c.Transcript, Force: c.Force, Since: time.Duration(c.Since),
	})
	if prep == nil {
		return err
	}
	if prep.Skipped && !prep.Off && !prep.Past {
		a.err.NoChanges()
	}
	if prep.Skipped && (prep.Off || prep.Past) && c.JSON {
		fmt.Fprint(a.err.Out, render.Prefix)
		a.err.Preparation(prep)
	}
	if prep.Carried > 0 {
		a.err.OverBudget()
	}
	return show(a, c.output, prep, err, a.out.Preparation)
}

// A roleName is one of the five, in any letter case.
type roleName string

func (r *roleName) UnmarshalText(text []byte) error {
	*r = roleName(text)
	_, ok := role.Default().Find(string(text))
	if !ok {
		return fmt.Errorf("%q is no role: use one of %s", text, strings.Join(role.Default().Names(), ", "))
	}
	return nil
}

type proposals struct {
	From string `placeholder:"FILE" help:"Read the proposals from a file (default: standard input)."`
}

func (p proposals) open(a *app) (io.ReadCloser, error) {
	if p.From == "" || p.From == "-" {
		return io.NopCloser(a.stdin), nil
	}
	return os.Open(p.From)
}

// refusals tells of the proposals that were refused, if any were.
func (a *app) refusals(r *proposal.Receipt) error {
	if len(r.Refused) == 0 {
		return nil
	}
	a.err.Refusals(r)
	return exitError(exitRefused)
}

type submitCmd struct {
	ID   string   `arg:"" name:"run" help:"The run that prepare printed."`
	Role roleName `arg:"" help:"cto, cpo, ciso, cfo or clo."`
	proposals
}

func (*submitCmd) Help() string {
	return `Proposals are plain text:

	@@ knowledge build-cache.md
	evidence: internal/cache/key.go
	keywords: stale binary, wrong build
	## The cache key must include GOFLAGS
	Builds that differ only in their flags shared an entry.
	@@ none Typo in the usage text
	A one-off.
	@@ none
	again: 85f8aec557
	The database was mocked, in spite of that note.`
}

func (c *submitCmd) Run(ctx context.Context, a *app) error {
	input, err := c.open(a)
	if err != nil {
		return err
	}
	defer input.Close() //nolint:errcheck // it is only read
	receipt, err := a.Submit(ctx, c.ID, string(c.Role), input)
	if err != nil {
		return err
	}
	a.out.Receipt(receipt)
	if len(receipt.Refused) == 0 {
		fmt.Fprintln(a.out.Out, "Done.")
	}
	return a.refusals(receipt)
}

type waitCmd struct {
	ID string `arg:"" name:"run" help:"The run that prepare printed."`
	// The client's shell gives up after two minutes.
	Timeout time.Duration `default:"90s" help:"How long to wait."`
}

func (c *waitCmd) Run(ctx context.Context, a *app) error {
	pending, err := a.Wait(ctx, c.ID, c.Timeout)
	if err != nil {
		return err
	}
	if len(pending) > 0 {
		fmt.Fprintf(a.out.Out, "Still pending: %s. Wait again, or finish without them: they then get this material next time.\n", strings.Join(pending, ", "))
		return exitError(exitPending)
	}
	fmt.Fprintln(a.out.Out, "All roles have submitted.")
	return nil
}

type finishCmd struct {
	ID string `arg:"" name:"run" help:"The run that prepare printed."`
	sharing
	SkipHook []string `placeholder:"NAME" help:"Do without one of the repository's hooks, such as pre-push. Repeatable."`
	Discard  bool     `xor:"fate" help:"Give up the run's notes that are not shared yet."`
	output
}

func (c *finishCmd) Validate() error {
	for _, name := range c.SkipHook {
		err := buffer.CheckHookName(name)
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *finishCmd) Run(ctx context.Context, a *app) error {
	result, err := a.Finish(ctx, c.ID, harvest.FinishOptions{Sharing: harvest.Sharing(c.sharing), SkipHooks: c.SkipHook, Discard: c.Discard})
	return show(a, c.output, result, err, a.out.Result)
}
