package harvest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/ledger"
)

// FinishOptions are the user's choices for the end of a run.
type FinishOptions struct {
	Sharing
	SkipHooks []string // hooks that are not to run
	Discard   bool     // give up the run's notes that are not shared yet
}

// Finish writes the run's notes to the buffer, with any that earlier runs left,
// commits and pushes. The result is valid beside a *buffer.PushError. After any
// error the notes are still in the ledger, and Finish can be called again.
func (p *Project) Finish(ctx context.Context, id string, opts FinishOptions) (result *Result, err error) {
	run, err := p.ledger.Run(id)
	if err != nil {
		return nil, err
	}
	p.lang = cmp.Or(p.lang, run.Lang)
	defer func() { err = withNextStep(p, err, id, opts) }()
	buf, err := p.lockBuffer(ctx, run.Base)
	if err != nil {
		return nil, err
	}
	defer buf.Unlock()
	// The ledger's files are written while the remote is waited for.
	var fetching sync.WaitGroup
	fetching.Go(func() { p.fetch(ctx, buf) })
	run, err = conclude(p, id, opts)
	fetching.Wait()
	if err != nil {
		return nil, err
	}
	pub := newPublisher(p, buf, run, opts.SkipHooks...)
	pub.named = !opts.Discard
	switch {
	case opts.Discard:
		pub.takeBack(ledger.IDs(run.Unshared()))
		return unlessFailed(pub.result(Discarded), buf.Git.Err())
	case opts.DryRun:
		return unlessFailed(pub.preview(), buf.Git.Err())
	case len(opts.SkipHooks) > 0:
		pub.leaveOthers() // the user has vouched for this run's notes alone
	}
	return pub.publish()
}

// unlessFailed drops a command's result if the command failed, other than in pushing.
func unlessFailed[T any](result *T, err error) (*T, error) {
	_, unpushed := errors.AsType[*buffer.PushError](err)
	if err != nil && !unpushed {
		return nil, err
	}
	return result, err
}

// conclude records who has read the run's material. From here on the notes are
// the ledger's to publish, whether or not this process lives to do so.
func conclude(p *Project, id string, opts FinishOptions) (*ledger.Run, error) {
	run, err := p.ledger.Run(id) // another run may have taken its notes along while we waited
	if err != nil {
		return nil, err
	}
	if opts.DryRun {
		run.Held = !run.Finished
		return run, p.ledger.Save(run)
	}
	if len(run.Roles) > 0 { // the runs of remember and restore have no material
		err := p.recordReading(run)
		if err != nil {
			return nil, err
		}
	}
	run.Finished = true
	run.Held = opts.Discard
	run.Local = opts.NoPush
	return run, p.ledger.Save(run)
}

// preview returns the result of a dry run.
func (p *publisher) preview() *Result {
	tip := p.rebase()
	result := p.result(Previewed)
	result.Commit = tip
	result.Diff = p.git.Diff(tip, p.buf.Tree(tip, writeNotes(p.buf, tip, p.notes)))
	return result
}

// publishKept publishes what earlier runs could not, when there is nothing new to
// harvest. It returns nil if there is none, or if the user chose to keep it here.
func (p *Project) publishKept(buf *buffer.Buffer, runs []*ledger.Run, sharing Sharing) (*Result, error) {
	runs = slices.DeleteFunc(runs, func(r *ledger.Run) bool { return len(r.Unshared()) == 0 })
	for _, run := range runs {
		if run.Held || run.Local || sharing != (Sharing{}) {
			p.warn("Run %s has notes that are not shared yet. To share them: %s", run.ID, p.command("finish", run.ID))
		}
	}
	runs = slices.DeleteFunc(runs, func(r *ledger.Run) bool { return r.Held })
	if len(runs) == 0 || sharing != (Sharing{}) || slices.ContainsFunc(runs, func(r *ledger.Run) bool { return r.Local }) {
		return nil, nil
	}
	last := runs[len(runs)-1]
	result, err := newPublisher(p, buf, last).publish()
	return result, withNextStep(p, err, last.ID, FinishOptions{})
}

// publishAlone stores a run that no role has read for, and publishes its notes, if
// it has any. So hooks see them, and a failed push is retried like any other.
func (p *publisher) publishAlone() (*Result, error) {
	if len(p.run.Answers) == 0 || p.git.Err() != nil {
		return nil, p.git.Err()
	}
	p.run.Finished = true
	err := p.ledger.Begin(p.run, ledger.Material{})
	if err != nil {
		return nil, err
	}
	p.notes = unsharedNotes(p.run, p.runs())
	p.leaveOthers()
	result, err := p.publish()
	return result, withNextStep(p.Project, err, p.run.ID, FinishOptions{})
}

// withNextStep adds to the failure of a run what the user can do about it.
func withNextStep(p *Project, err error, id string, opts FinishOptions) error {
	hook, refused := errors.AsType[*buffer.HookError](err)
	_, unpushed := errors.AsType[*buffer.PushError](err)
	if err == nil || unpushed && !refused {
		return err
	}
	err = fmt.Errorf("%w\nNothing is lost: the accepted notes are kept. When that is put right, run:\n  %s", err, p.command(opts.args(id)...))
	if !refused {
		return err
	}
	opts.SkipHooks = append(slices.Clone(opts.SkipHooks), hook.Name)
	return fmt.Errorf("%w\nIf the hook has no quarrel with the notes themselves, the user may choose to do without it "+
		"(harvest.skip_hooks in .claude/vibecorp.yml does so for good):\n  %s\nIf it has, as over a secret, this gives them up:\n  %s",
		err, p.command(opts.args(id)...), p.command("finish", id, "--discard"))
}

// args returns the arguments that finish a run with these options.
func (o FinishOptions) args(id string) []string {
	args := []string{"finish", id}
	if o.DryRun {
		args = append(args, "--dry-run")
	}
	if o.NoPush {
		args = append(args, "--no-push")
	}
	if o.Discard {
		args = append(args, "--discard")
	}
	for _, name := range o.SkipHooks {
		args = append(args, "--skip-hook", name)
	}
	return args
}
