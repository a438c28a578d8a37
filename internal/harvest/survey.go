package harvest

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/ledger"
	"cc-canary/internal/harvest/library"
	"cc-canary/internal/harvest/material"
)

// findings are what the session did, and what was recorded before it.
type findings struct {
	items   []material.Item
	library *library.Library
	// The session's model, and how it is paid for, if its log says.
	model, credential string
}

// survey fetches, and reads the log, the changes and the notes. The fetch
// seldom moves a branch, so the reading starts beside it and is repeated if it did.
func (p preparer) survey(ctx context.Context, buf *buffer.Buffer, runs []*ledger.Run, transcript string) (findings, error) {
	before := *buf
	var fetching sync.WaitGroup
	fetching.Go(func() { p.fetch(ctx, buf) })
	talk := p.conversation(transcript)
	found, err := p.read(ctx, &before, runs, talk)
	fetching.Wait()
	if buf.Tips != before.Tips || buf.Base != before.Base {
		found, err = p.read(ctx, buf, runs, talk)
	}
	if errors.Is(err, material.ErrShallow) && buf.Deepen(ctx) == nil {
		p.repo, err = git.Open(ctx, p.repo.Root, p.env.Environ)
		if err == nil {
			found, err = p.read(ctx, buf, runs, talk)
		}
	}
	if errors.Is(err, material.ErrShallow) {
		p.warn("Some changes may be missing, as %v: git fetch --unshallow brings the rest.", err)
		err = nil
	}
	return found, err
}

func (p preparer) read(ctx context.Context, buf *buffer.Buffer, runs []*ledger.Run, talk material.Conversation) (found findings, err error) {
	err = buf.NeedBase()
	if err != nil {
		return found, err
	}
	var g errgroup.Group
	g.Go(func() (err error) {
		found.library, err = p.library(buf, runs)
		return err
	})
	changes, err := material.Changes(ctx, p.repo, material.Scope{
		Base: cmp.Or(buf.Tips.WorkBase, buf.Tips.Base), LocalBase: buf.Tips.LocalBase, Upstream: buf.Upstream, User: buf.User, Since: talk.Start, Now: p.env.Now(),
		Harvested: func(c git.Commit) bool { return strings.HasPrefix(c.Message, buffer.SubjectPrefix) },
	})
	libraryErr := g.Wait()
	if libraryErr != nil {
		return found, libraryErr
	}
	found.model = talk.Model
	found.credential = talk.Credential
	found.items = slices.Concat(talk.Items, changes)
	return found, err
}
