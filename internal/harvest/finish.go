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

// Finish writes the run's notes to the buffer, with any that earlier runs left,
// commits and pushes. The result is valid beside a *buffer.PushError. After any
// error the notes are still in the ledger, and Finish can be called again.
func (p *Project) Finish(ctx context.Context, id string, sharing Sharing) (*Result, error) {
	run, err := p.ledger.Run(id)
	if err != nil {
		return nil, err
	}
	p.lang = cmp.Or(p.lang, run.Lang)
	result, err := p.finish(ctx, run, sharing)
	if _, kept := errors.AsType[*buffer.PushError](err); err != nil && !kept {
		return nil, fmt.Errorf("%w\nNothing is lost: the accepted notes are kept. When that is put right, run:\n  %s", err, p.finishCommand(id, sharing))
	}
	return result, err
}

func (p *Project) finish(ctx context.Context, run *ledger.Run, sharing Sharing) (*Result, error) {
	buf, unlock, err := p.lockBuffer(ctx, run.Base)
	if err != nil {
		return nil, err
	}
	defer unlock()
	var fetching sync.WaitGroup
	if tips := buf.Tips; tips.Remote != "" && tips.Base != "" {
		// The fetch seldom moves either, and the answer is kept for the plan.
		fetching.Go(func() { _, _ = p.repo.MergeBase(ctx, tips.Remote, tips.Base) })
	}
	fetching.Go(func() { p.fetch(ctx, buf) })
	// Another run may have taken this one's notes along while we waited.
	if run, err = p.ledger.Run(run.ID); err == nil && !sharing.DryRun {
		err = p.conclude(run, sharing)
	}
	runs := p.runs()
	if fetching.Wait(); err != nil {
		return nil, err
	}
	runs = slices.DeleteFunc(runs, func(r *ledger.Run) bool { return r.Held || r.ID == run.ID })
	w, err := p.attach(ctx, buf)
	if err != nil {
		return nil, err
	}
	s := newShipment(p, w, append(runs, run))
	if sharing.DryRun {
		run.Held = !run.Finished
		diff, err := s.preview(ctx)
		result := s.result(run)
		result.State, result.Diff, result.Next = Previewed, diff, p.finishCommand(run.ID, Sharing{})
		return result, errors.Join(err, p.ledger.Save(run))
	}
	return s.ship(ctx, run, sharing)
}

// conclude records who has read the run's material. From here on the notes are
// the ledger's to deliver, whether or not this process lives to do so.
func (p *Project) conclude(run *ledger.Run, sharing Sharing) error {
	if err := p.recordReading(run); err != nil {
		return err
	}
	run.Finished, run.Held, run.Local = true, false, sharing.NoPush
	return p.ledger.Save(run)
}

// shipKept delivers what earlier runs could not, when there is nothing new to
// harvest. It returns nil if there is none, or if the user chose to keep it here.
func (p *Project) shipKept(ctx context.Context, buf *buffer.Buffer, runs []*ledger.Run, sharing Sharing) (*Result, error) {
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
	return newShipment(p, w, runs).ship(ctx, runs[len(runs)-1], sharing)
}

func (p *Project) finishCommand(id string, sharing Sharing) string {
	args := []string{"finish", id}
	if sharing.DryRun {
		args = append(args, "--dry-run")
	}
	if sharing.NoPush {
		args = append(args, "--no-push")
	}
	return p.command(args...)
}

func (p *Project) today() string { return p.env.Now().Format(time.DateOnly) }
