package main

import (
	"context"
	"errors"

	"cc-canary/internal/harvest"
)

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
	if restoration == nil {
		return err
	}
	return errors.Join(err, a.print(c.JSON, restoration, a.language().Restoration(restoration)))
}
