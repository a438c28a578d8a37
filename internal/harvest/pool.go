package harvest

import (
	"errors"
	"slices"
	"time"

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

// pool returns what some role has yet to read, cut to the budget.
func (p *Project) pool(runs []*ledger.Run, fresh []material.Item, force bool) (pl pool, err error) {
	if pl.memory, err = p.memory(); err != nil {
		return pl, err
	}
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
