package harvest

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/hook"
	"cc-canary/internal/harvest/material"
)

// gather returns all that the run might read, and loads what is recorded.
func (p *preparer) gather(ctx context.Context) (items []material.Item, err error) {
	span := p.opts.Since
	if span > 0 {
		p.fetch(ctx, p.buf)
		p.recorded, err = p.library(p.buf, p.runs)
	} else {
		items, err = p.survey(ctx)
		if p.HasHooks() {
			span = hook.LookBack
		}
	}
	if err != nil || span == 0 {
		return items, err
	}
	p.given.LooksBack = span >= hook.LookBack
	g := p.repo.Batch(ctx)
	return append(items, p.earlierTalk(g, p.env.Now().Add(-span))...), g.Err()
}

// survey fetches, and reads this session's log and changes. The fetch seldom
// moves a branch, so the reading starts beside it and is repeated if it did.
func (p *preparer) survey(ctx context.Context) ([]material.Item, error) {
	before := *p.buf
	var fetching sync.WaitGroup
	fetching.Go(func() { p.fetch(ctx, p.buf) })
	p.readConversation()
	changes, cutOff, err := p.read(ctx, &before)
	fetching.Wait()
	if p.buf.Tips != before.Tips || p.buf.Base != before.Base {
		changes, cutOff, err = p.read(ctx, p.buf)
	}
	if cutOff && p.buf.Deepen(ctx) == nil {
		p.repo, err = git.Open(ctx, p.repo.Root, p.env.Environ)
		if err == nil {
			changes, cutOff, err = p.read(ctx, p.buf)
		}
	}
	if cutOff {
		p.warn("Some changes may be missing, as the clone is too shallow to show where the branch began: git fetch --unshallow brings the rest.")
	}
	return slices.Concat(p.talk.Items, changes), err
}

// read returns the session's changes, and meanwhile loads what is recorded.
func (p *preparer) read(ctx context.Context, buf *buffer.Buffer) (changes []material.Item, cutOff bool, err error) {
	g := p.repo.Batch(ctx)
	g.Check(buf.NeedBase())
	var loading sync.WaitGroup
	loading.Go(func() { p.recorded, err = p.library(buf, p.runs) })
	changes, cutOff = material.Changes(g, material.Scope{
		Base: cmp.Or(buf.Tips.WorkBase, buf.Tips.Base), LocalBase: buf.Tips.LocalBase, Upstream: buf.Upstream,
		User: buf.User, Since: p.talk.Start, Now: p.env.Now(), Harvested: buffer.SubjectPrefix,
	})
	loading.Wait()
	return changes, cutOff, cmp.Or(err, g.Err())
}
