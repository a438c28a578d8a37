package main

import (
	"cmp"
	"context"
	"errors"

	"cc-canary/internal/harvest"
	"cc-canary/internal/harvest/ledger"
	"cc-canary/internal/harvest/note"
)

type rememberCmd struct {
	Private bool     `xor:"sharing" help:"Keep it in this clone: it is never committed or pushed."`
	NoPush  bool     `xor:"sharing" help:"Commit, and push nothing."`
	Role    roleName `default:"cto" help:"Whose note it is: cto, cpo, ciso, cfo or clo."`
	proposals
	output
}

func (*rememberCmd) Help() string {
	return `It reads up to ten proposals as submit does, and they need no evidence:

	@@ knowledge release.md
	commands: git push
	before-done: make lint
	## Run the lint before a push
	CI takes ten minutes to say the same.`
}

func (c *rememberCmd) Run(ctx context.Context, a *app) error {
	input, err := c.open(a)
	if err != nil {
		return err
	}
	defer input.Close() //nolint:errcheck // it is only read
	receipt, result, err := a.Remember(ctx, input, harvest.RememberOptions{Role: string(c.Role), Private: c.Private, NoPush: c.NoPush})
	if receipt == nil {
		return err
	}
	type remembered struct {
		Accepted []note.Note     `json:"accepted"`
		Refused  []ledger.Remark `json:"refused"`
		Private  bool            `json:"private"`
		Result   *harvest.Result `json:"result,omitempty"`
	}
	value := &remembered{append([]note.Note{}, receipt.Accepted...), append([]ledger.Remark{}, receipt.Refused...), c.Private, result}
	err = show(a, c.output, value, err, func(*remembered) { a.out.Remembered(receipt, result, c.Private, a.HasHooks()) })
	return cmp.Or(err, a.refusals(receipt))
}

type forgetCmd struct {
	IDs []string `arg:"" name:"id" help:"The notes, as status and recall list them."`
	output
}

func (c *forgetCmd) Run(ctx context.Context, a *app) error {
	forgetting, err := a.Forget(ctx, c.IDs)
	return show(a, c.output, forgetting, err, a.out.Forgetting)
}

type promoteCmd struct {
	IDs []string `arg:"" optional:"" name:"id" help:"Only these notes (default: all that are waiting)."`
	output
}

func (c *promoteCmd) Run(ctx context.Context, a *app) error {
	promotion, err := a.Promote(ctx, c.IDs, a.out.Description)
	return show(a, c.output, promotion, err, a.out.Promotion)
}

type restoreCmd struct {
	IDs    []string `arg:"" optional:"" name:"id" help:"The notes to share again. Without any, the notes are listed."`
	All    bool     `xor:"action" help:"Share all of them again."`
	Forget bool     `xor:"action" help:"Stop keeping them in this clone."`
	output
}

func (c *restoreCmd) Validate() error {
	if len(c.IDs) > 0 && (c.All || c.Forget) {
		return errors.New("give ids, --all or --forget, but only one of them")
	}
	return nil
}

func (c *restoreCmd) Run(ctx context.Context, a *app) error {
	restoration, err := a.Restore(ctx, harvest.RestoreOptions{IDs: c.IDs, All: c.All, Forget: c.Forget})
	return show(a, c.output, restoration, err, a.out.Restoration)
}
