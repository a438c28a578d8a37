package main

import (
	"context"
	"errors"

	"cc-canary/internal/harvest"
	"cc-canary/internal/harvest/library"
)

type statusCmd struct {
	All bool `help:"List every note, not only those that fit a screen."`
	output
}

func (c *statusCmd) Run(ctx context.Context, a *app) error {
	status, err := a.Status(ctx)
	return show(a, c.output, status, err, func(s *harvest.Status) { a.out.Status(s, c.All) })
}

type recallCmd struct {
	Words []string `arg:"" optional:"" help:"What to look for, in any language."`
	For   string   `placeholder:"FILE" help:"Only notes about this file or folder."`
	Limit int      `default:"5" help:"The most notes to show."`
	Fetch bool     `help:"Ask the remote first, even if it was asked in the last ten minutes."`
	output
}

func (c *recallCmd) Validate() error {
	switch {
	case len(c.Words) == 0 && c.For == "":
		return errors.New("give some words, or --for FILE")
	case c.Limit < 1:
		return errors.New("--limit must be 1 or more")
	}
	return nil
}

func (c *recallCmd) Run(ctx context.Context, a *app) error {
	notes, err := a.Recall(ctx, harvest.Query{Words: c.Words, File: c.For, Limit: c.Limit, Fetch: c.Fetch})
	if err != nil {
		return err
	}
	return show(a, c.output, &notes, nil, func(*[]library.Note) { a.out.Recall(notes) })
}
