package harvest

import (
	"context"
	"fmt"
	"io"
	"slices"

	"cc-canary/internal/harvest/ledger"
	"cc-canary/internal/harvest/proposal"
)

// Submit checks a role's proposals, and stores those that pass whatever becomes
// of the others. Submitting the same again changes nothing.
func (p *Project) Submit(ctx context.Context, id, name string, input io.Reader) (*proposal.Receipt, error) {
	proposals, fault := proposal.Parse(input) // before the lock, as the input may be slow to come
	unlock, err := p.ledger.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	run, err := p.ledger.Run(id)
	if err != nil {
		return nil, err
	}
	if fault != nil {
		return unreadable(fault), nil
	}
	gate, err := p.gate(ctx, run, name, slices.ContainsFunc(proposals, proposal.Proposal.Records))
	if err != nil {
		return nil, err
	}
	answer := run.Answers[gate.Role.Name]
	receipt, err := gate.Review(proposals, &answer)
	if err != nil {
		return nil, err
	}
	receipt.Late = run.Finished
	return receipt, p.ledger.Answer(run, gate.Role.Name, answer)
}

// unreadable returns the receipt of input that could not be parsed.
func unreadable(err error) *proposal.Receipt {
	return &proposal.Receipt{Refused: []ledger.Remark{{Summary: "the submission", Reason: err.Error()}}}
}

// gate returns the gate of a role in a run. To load what is recorded takes several calls
// of git, which are spared if the role records nothing, as most don't.
func (p *Project) gate(ctx context.Context, current *ledger.Run, name string, records bool) (*proposal.Gate, error) {
	r, ok := p.settings.Team.Find(name)
	if !ok {
		return nil, fmt.Errorf("%q is no role", name)
	}
	gate := &proposal.Gate{Role: r, Run: current, Git: p.repo.Batch(ctx), Now: p.env.Now()}
	if !records {
		return gate, nil
	}
	// The ledger is read before the branches: a note that a finish moves from
	// one to the other meanwhile is then seen twice, not missed.
	runs := p.runs()
	for _, run := range runs {
		run.Held = run.Held && run.ID != current.ID
		gate.Pending = append(gate.Pending, run.Unshared()...)
	}
	given, _ := p.ledger.Material(current) // without it, a note merely quotes nobody
	gate.Material = given.Chosen
	buf, err := p.readBuffer(ctx, current.Base)
	if err != nil {
		return nil, err
	}
	gate.Base = buf.Tips.Base
	gate.Library, err = p.library(buf, runs)
	if err != nil {
		return nil, err
	}
	return gate, gate.Library.LoadProject(ctx, p.repo, current.Files)
}
