package harvest

import (
	"context"
	"fmt"
	"io"
	"slices"

	"cc-canary/internal/harvest/ledger"
	"cc-canary/internal/harvest/material"
	"cc-canary/internal/harvest/proposal"
)

// Submit checks a role's proposals, and stores those that pass whatever becomes
// of the others. Submitting the same again changes nothing.
func (p *Project) Submit(ctx context.Context, id, name string, input io.Reader) (*proposal.Receipt, error) {
	r, ok := p.settings.Team.Find(name)
	if !ok {
		return nil, fmt.Errorf("%q is no role", name)
	}
	run, err := p.ledger.Run(id)
	if err != nil {
		return nil, err
	}
	proposals, err := proposal.Parse(input)
	if err != nil {
		return unreadable(err), nil
	}
	unlock, err := p.ledger.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	run, err = p.ledger.Run(run.ID)
	if err != nil {
		return nil, err
	}
	gate := &proposal.Gate{Role: r, Now: p.env.Now(), Run: run.ID, Past: run.Past, Repo: p.repo, Files: run.Files, Turns: run.Turns}
	if slices.ContainsFunc(proposals, proposal.Proposal.Records) {
		err := loadGate(ctx, p, gate, run)
		if err != nil {
			return nil, err
		}
	}
	answer := run.Answers[r.Name]
	receipt := gate.Review(ctx, proposals, &answer)
	receipt.Late = run.Finished
	return receipt, p.ledger.Answer(run, r.Name, answer)
}

// unreadable returns the receipt of input that could not be parsed.
func unreadable(err error) *proposal.Receipt {
	return &proposal.Receipt{Refused: []ledger.Remark{{Summary: "the submission", Reason: err.Error()}}}
}

// loadGate gives gate what is recorded, and what the user said in the run.
func loadGate(ctx context.Context, p *Project, gate *proposal.Gate, current *ledger.Run) error {
	// The ledger is read before the branches: a note that a finish moves from
	// one to the other meanwhile is then seen twice, not missed.
	runs := p.runs()
	for _, run := range runs {
		run.Held = run.Held && run.ID != current.ID
		gate.Pending = append(gate.Pending, run.Unshared()...)
	}
	gate.Committed = map[string]bool{}
	for id, state := range current.States {
		gate.Committed[id] = state.Commit != ""
	}
	gate.Words = map[string]string{}
	given, _ := p.ledger.Material(current) // without it, a note merely quotes nobody
	for _, item := range given.Chosen {
		if item.Typed() {
			gate.Words[material.TurnOf(current.Turns, item)] += item.Text + "\n"
		}
	}
	buf, err := p.readBuffer(ctx, current.Base)
	if err != nil {
		return err
	}
	gate.Base = buf.Tips.Base
	gate.Library, err = p.library(buf, runs)
	if err != nil {
		return err
	}
	return gate.Library.LoadProject(ctx, p.repo, current.Files)
}
