package harvest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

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
func (p *Project) Finish(ctx context.Context, id string, opts FinishOptions) (*Result, error) {
	run, err := p.ledger.Run(id)
	if err != nil {
		return nil, err
	}
	p.lang = cmp.Or(p.lang, run.Lang)
	result, err := p.finish(ctx, run, opts)
	return result, p.withNextStep(err, id, opts)
}

func (p *Project) finish(ctx context.Context, run *ledger.Run, opts FinishOptions) (*Result, error) {
	buf, unlock, err := p.lockBuffer(ctx, run.Base)
	if err != nil {
		return nil, err
	}
	defer unlock()
	var fetching sync.WaitGroup
	fetching.Go(func() { p.fetch(ctx, buf) })
	// Another run may have taken this one's notes along while we waited.
	run, err = p.ledger.Run(run.ID)
	if err == nil && !opts.DryRun {
		err = p.conclude(run, opts)
	}
	others := p.runs()
	fetching.Wait()
	if err != nil {
		return nil, err
	}
	others = slices.DeleteFunc(others, func(r *ledger.Run) bool { return r.Held || r.ID == run.ID })
	w, err := p.attach(ctx, buf)
	if err != nil {
		return nil, err
	}
	if opts.Discard {
		return p.newDelivery(w, opts, run).discard(ctx)
	}
	d := p.newDelivery(w, opts, append(others, run)...)
	if opts.DryRun {
		run.Held = !run.Finished
		if err := p.ledger.Save(run); err != nil {
			return nil, err
		}
		return d.preview(ctx)
	}
	if len(opts.SkipHooks) > 0 {
		d.leaveOthers() // the user has vouched for this run's notes alone
	}
	return d.deliver(ctx)
}

// conclude records who has read the run's material. From here on the notes are
// the ledger's to deliver, whether or not this process lives to do so.
func (p *Project) conclude(run *ledger.Run, opts FinishOptions) error {
	if err := p.recordReading(run); err != nil {
		return err
	}
	run.Finished = true
	run.Held = opts.Discard
	run.Local = opts.NoPush
	return p.ledger.Save(run)
}

// deliverKept delivers what earlier runs could not, when there is nothing new to
// harvest. It returns nil if there is none, or if the user chose to keep it here.
func (p *Project) deliverKept(ctx context.Context, buf *buffer.Buffer, runs []*ledger.Run, sharing Sharing) (*Result, error) {
	runs = slices.DeleteFunc(runs, func(r *ledger.Run) bool { return len(r.Unshared()) == 0 })
	for _, run := range runs {
		if run.Held || run.Local || sharing != (Sharing{}) {
			p.warn("Run %s has notes that are not shared yet. To share them: %s", run.ID, p.finishCommand(run.ID, Sharing{}))
		}
	}
	runs = slices.DeleteFunc(runs, func(r *ledger.Run) bool { return r.Held })
	if len(runs) == 0 || sharing != (Sharing{}) || slices.ContainsFunc(runs, func(r *ledger.Run) bool { return r.Local }) {
		return nil, nil
	}
	w, err := p.attach(ctx, buf)
	if err != nil {
		return nil, err
	}
	d := p.newDelivery(w, FinishOptions{}, runs...)
	result, err := d.deliver(ctx)
	return result, p.withNextStep(err, d.run.ID, FinishOptions{})
}

// withNextStep adds to the failure of a run's delivery what the user can do about it.
func (p *Project) withNextStep(err error, id string, opts FinishOptions) error {
	hook, refused := errors.AsType[*buffer.HookError](err)
	if _, unpushed := errors.AsType[*buffer.PushError](err); err == nil || unpushed && !refused {
		return err
	}
	err = fmt.Errorf("%w\nNothing is lost: the accepted notes are kept. When that is put right, run:\n  %s", err, p.command(opts.args(id)...))
	if !refused {
		return err
	}
	opts.SkipHooks = append(slices.Clone(opts.SkipHooks), hook.Name)
	return fmt.Errorf("%w\nIf the hook has no quarrel with the notes themselves, the user may choose to do without it "+
		"(harvest.skip_hooks in .claude/vibecorp.yml does so for good):\n  %s\nIf it has, as over a secret, this gives them up:\n  %s",
		err, p.command(opts.args(id)...), p.command(FinishOptions{Discard: true}.args(id)...))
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

func (p *Project) finishCommand(id string, sharing Sharing) string {
	return p.command(FinishOptions{Sharing: sharing}.args(id)...)
}

func (p *Project) today() string { return p.env.Now().Format(time.DateOnly) }
