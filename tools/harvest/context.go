package main

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"cc-canary/internal/claudesettings"
	"cc-canary/internal/harvest"
	"cc-canary/internal/harvest/hook"
)

type contextCmd struct {
	For  string `placeholder:"FILE" xor:"input" help:"The notes about this file, in place of the index."`
	Hook bool   `xor:"input" help:"Run as a hook of Claude Code: read the event from standard input, answer in JSON, and never fail."`
}

func (c *contextCmd) run(ctx context.Context, a *app, env harvest.Env, worktree string) error {
	dir := ""
	if worktree != "" {
		project, err := harvest.Open(ctx, env, worktree, "")
		if err == nil {
			dir = project.Dir()
		} else if !c.Hook {
			return err
		}
	}
	h := newHook(env, dir)
	if c.Hook {
		h.Answer(ctx, a.stdin, a.stdout.Writer) // not even a lost reply fails a hook
		return nil
	}
	text, err := h.Context(ctx, c.For)
	fmt.Fprint(a.out.Out, text)
	return err
}

// newHook returns the hook of the project in dir, or with "" of the session's.
func newHook(env harvest.Env, dir string) hook.Hook {
	env.Warn = func(string) {} // a session must not be disturbed by what it did not ask for
	h := hook.Hook{Project: cmp.Or(dir, env.Getenv("CLAUDE_PROJECT_DIR")), Dir: cmp.Or(dir, env.Dir), Helper: env.Helper + string(env.Shell), Now: env.Now()}
	if env.Getenv("CLAUDE_PLUGIN_ROOT") != "" {
		h.Plugin, _ = claudesettings.Self(os.Args[0]) // without it, a rule stays as it is
	}
	h.Load = func(ctx context.Context, dir string, watch func(string)) (hook.Notes, error) {
		project, err := harvest.Open(ctx, env, dir, "")
		if err != nil {
			return hook.Notes{}, err
		}
		return project.SessionNotes(ctx, watch)
	}
	return h
}
