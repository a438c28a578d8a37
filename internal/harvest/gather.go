package harvest

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"cc-canary/internal/buffer"
	"cc-canary/internal/git"
	"cc-canary/internal/harvest/ledger"
	"cc-canary/internal/harvest/material"
)

// abandonAfter is when an unfinished run of another worktree is taken for dead.
const abandonAfter = time.Hour

// A pool is the material of a run, and where it came from.
type pool struct {
	ledger.Material
	memory    ledger.Memory
	abandoned []*ledger.Run // unfinished runs whose material is in the pool
}

// gather returns what some role has yet to read, cut to the budget.
func (p *Project) gather(ctx context.Context, buf *buffer.Buffer, runs []*ledger.Run, talk material.Conversation, force bool) (pool, error) {
	var pl pool
	changes, err := p.changes(ctx, buf, talk.Start)
	if err != nil {
		return pl, err
	}
	if pl.memory, err = p.memory(); err != nil {
		return pl, err
	}
	fresh := slices.Concat(talk.Items, changes)
	for _, run := range runs {
		if !run.Finished && !run.Inherited && (run.Worktree == p.repo.Root || p.env.Now().Sub(run.Created) > abandonAfter) {
			m, err := p.ledger.Material(run)
			if err != nil {
				p.warn("The material of an unfinished run is left out: %v", err)
			}
			fresh, pl.abandoned = slices.Concat(fresh, m.Chosen, m.Cut), append(pl.abandoned, run)
		}
	}
	seen := pl.memory.SeenBy(p.settings.Team.Names()...)
	carried := seen.Take(pl.memory.Carried)
	fresh = seen.Take(fresh)
	if !force && !slices.ContainsFunc(fresh, func(item material.Item) bool { return !item.Passive }) {
		fresh = nil // it is found again when there is a change to go with it
	}
	pl.Chosen, pl.Cut = material.Choose(carried, fresh, p.tuning.TokenRatio)
	return pl, nil
}

func (p *Project) changes(ctx context.Context, buf *buffer.Buffer, since time.Time) ([]material.Item, error) {
	collect := func() ([]material.Item, error) {
		return material.Changes(ctx, p.repo, material.Scope{
			Base: buf.Tips.Base, LocalBase: buf.Tips.LocalBase, User: buf.User, Since: since, Now: p.env.Now(),
			Harvested: func(c git.Commit) bool { return strings.HasPrefix(c.Message, buffer.SubjectPrefix) },
		})
	}
	items, err := collect()
	if errors.Is(err, material.ErrShallow) && buf.Deepen(ctx) == nil {
		if p.repo, err = git.Open(ctx, p.repo.Root, p.env.Environ); err != nil {
			return nil, err
		}
		items, err = collect()
	}
	if errors.Is(err, material.ErrShallow) {
		p.warn("Some changes may be missing, as %v: git fetch --unshallow brings the rest.", err)
		err = nil
	}
	return items, err
}

// memory returns the ledger's memory. A damaged one costs a second reading of
// old material, and no note.
func (p *Project) memory() (ledger.Memory, error) {
	m, err := p.ledger.Memory()
	if !errors.Is(err, ledger.ErrDamaged) {
		return m, err
	}
	aside, failure := p.ledger.SetAside()
	if failure == nil {
		p.warn("%v. It is now %s, and a new one is begun: some material may be read again.", err, aside)
	}
	return m, failure
}
