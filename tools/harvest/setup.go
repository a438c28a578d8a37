package main

import (
	"context"
	"os"

	"cc-canary/internal/claudesettings"
	"cc-canary/internal/harvest"
)

type setupCmd struct {
	Allow  bool `xor:"change" help:"Also add the permissions.allow rule that lets the skill run this helper unasked."`
	Remove bool `xor:"change" help:"Take the hooks and that rule out again."`
}

func (*setupCmd) Help() string {
	return "The hooks go into this project's .claude/settings.local.json. The rest of that file stays as it is."
}

func (c *setupCmd) Run(ctx context.Context, a *app) error {
	var setup harvest.Setup
	program, err := claudesettings.Self(os.Args[0])
	if c.Remove {
		setup, err = a.RemoveHooks()
	} else if err == nil {
		setup, err = a.AddHooks(ctx, program, c.Allow)
	}
	if err == nil {
		a.out.Setup(setup)
	}
	return err
}
