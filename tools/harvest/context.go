package main

import (
	"context"
	"io"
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
	h := newHook(env)
	if worktree != "" {
		project, err := harvest.Open(ctx, env, worktree, "")
		if err != nil && !c.Hook {
			return err
		} else if err == nil {
			h.Project = project.Dir()
			h.Dir = project.Dir()
		}
	}
	if c.Hook {
		h.Answer(ctx, a.stdin, a.stdout)
		return nil
	}
	text, err := h.Context(ctx, c.For)
	if err != nil {
		return err
	}
	_, err = io.WriteString(a.stdout, text)
	return err
}

// refreshHooks readies the hooks of the project in dir for what a command has changed.
func refreshHooks(ctx context.Context, env harvest.Env, dir string) {
	h := newHook(env)
	h.Project = dir
	h.Dir = dir
	h.Refresh(ctx)
}

func newHook(env harvest.Env) hook.Hook {
	env.Warn = func(string) {} // a session must not be disturbed by what it did not ask for
	h := hook.Hook{Project: env.Getenv("CLAUDE_PROJECT_DIR"), Dir: env.Dir, Helper: env.Helper + string(env.Shell), Now: env.Now()}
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
