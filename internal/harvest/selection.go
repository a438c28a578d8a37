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

// A selection is the material of a run, and where it came from.
type selection struct {
	ledger.Material
	progress  ledger.Progress
	abandoned []*ledger.Run // unfinished runs whose material is in the selection
}

// selectMaterial returns what some role has yet to read, cut to the budget.
func (p *Project) selectMaterial(runs []*ledger.Run, fresh []material.Item, force bool) (sel selection, err error) {
	sel.progress, err = p.progress()
	if err != nil {
		return sel, err
	}
	for _, run := range runs {
		if !run.Finished && !run.Inherited && (run.Worktree == p.repo.Root || p.env.Now().Sub(run.Created) > abandonAfter) {
			m, err := p.ledger.Material(run)
			if err != nil {
				p.warn("The material of an unfinished run is left out: %v", err)
			}
			fresh = slices.Concat(fresh, m.Chosen, m.Cut)
			sel.abandoned = append(sel.abandoned, run)
		}
	}
	seen := sel.progress.SeenBy(p.settings.Team.Names()...)
	carried := seen.Take(sel.progress.Carried)
	fresh = seen.Take(fresh)
	if !force && !slices.ContainsFunc(fresh, func(item material.Item) bool { return !item.Passive }) {
		fresh = nil // it is found again when there is a change to go with it
	}
	sel.Chosen, sel.Cut = material.Choose(carried, fresh, p.tuning.TokenRatio)
	return sel, nil
}

// progress returns the ledger's progress. A damaged one costs a second reading of
// old material, and no note.
func (p *Project) progress() (ledger.Progress, error) {
	m, err := p.ledger.Progress()
	if !errors.Is(err, ledger.ErrDamaged) {
		return m, err
	}
	aside, failure := p.ledger.SetAside()
	if failure == nil {
		p.warn("%v. It is now %s, and a new one is begun: some material may be read again.", err, aside)
	}
	return m, failure
}

// recordReading stores who has read the run's material, and what is carried over.
func (p *Project) recordReading(run *ledger.Run) error {
	progress, err := p.progress()
	if err != nil {
		return err
	}
	m, err := p.ledger.Material(run)
	if err != nil {
		p.warn("The run's material will be read again: %v", err)
	}
	team := p.settings.Team.Names()
	progress.Record(m, slices.DeleteFunc(slices.Clone(team), func(name string) bool { return slices.Contains(run.Silent(), name) }), team)
	return p.ledger.SaveProgress(progress)
}
