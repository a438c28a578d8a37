package harvest

import (
	"context"
	"errors"
	"io"

	"cc-canary/internal/harvest/ledger"
	"cc-canary/internal/harvest/proposal"
	"cc-canary/internal/harvest/settings"
)

// RememberOptions say whose a lesson is, and how far it goes.
type RememberOptions struct {
	Role    string
	Private bool // it never leaves this clone
	NoPush  bool
}

// Remember takes proposals through a harvest's checks, and shares those that pass
// at once. Without any, or if they are private, there is no result. The receipt
// is valid beside an error in sharing them, and the result beside a *buffer.PushError.
func (p *Project) Remember(ctx context.Context, input io.Reader, opts RememberOptions) (*proposal.Receipt, *Result, error) {
	if p.settings.Off {
		return nil, nil, errors.New("nothing was recorded, as session-harvest is off here: remove preset: minimal from " + settings.File)
	}
	proposals, err := proposal.Parse(input)
	if err != nil {
		return unreadable(err), nil, nil
	}
	run := ledger.NewRun(p.env.Now(), p.repo.Root, "", p.lang)
	receipt, err := review(ctx, p, run, proposals, opts)
	if err != nil {
		return nil, nil, err
	}
	if len(run.Accepted()) == 0 {
		return receipt, nil, nil
	}
	result, err := p.Finish(ctx, run.ID, FinishOptions{Sharing: Sharing{NoPush: opts.NoPush}})
	return receipt, result, err
}

// review stores the proposals that pass: with the private notes, or else as the
// answer to run, which is then the ledger's to publish.
func review(ctx context.Context, p *Project, run *ledger.Run, proposals []proposal.Proposal, opts RememberOptions) (*proposal.Receipt, error) {
	unlock, err := p.ledger.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	gate, err := p.gate(ctx, run, opts.Role, true)
	if err == nil && opts.Private {
		err = addPrivate(p, gate.Library)
	}
	if err != nil {
		return nil, err
	}
	gate.Direct = true
	gate.Private = opts.Private
	var answer ledger.Answer
	receipt, err := gate.Review(proposals, &answer)
	switch {
	case err != nil || len(answer.Accepted) == 0:
		return receipt, err
	case opts.Private:
		return receipt, p.ledger.AddPrivate(ctx, answer.Accepted)
	}
	err = p.ledger.Withhold(ctx, "", ledger.IDs(answer.Accepted)...)
	if err != nil {
		return nil, err
	}
	run.Answers[gate.Role.Name] = answer
	run.Finished = true
	run.Local = opts.NoPush
	err = p.ledger.Begin(run, ledger.Material{})
	if err != nil {
		return nil, err
	}
	return receipt, p.ledger.DropPrivate(ctx, ledger.IDs(answer.Accepted)) // the user has made those public
}
