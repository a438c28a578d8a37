package harvest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"cc-canary/internal/harvest/ledger"
	"cc-canary/internal/harvest/material"
	"cc-canary/internal/plaintext"
)

// abandoned returns the unfinished runs whose material this one takes over. One of
// another worktree is taken for dead after an hour.
func (p *preparer) abandoned() []*ledger.Run {
	return slices.DeleteFunc(slices.Clone(p.runs), func(run *ledger.Run) bool {
		alive := run.Worktree != p.repo.Root && p.env.Now().Sub(run.Created) <= time.Hour
		return run.Finished || run.Inherited || alive || p.prep.Past && !run.Past
	})
}

// unread returns what some role has yet to read, of the items and from earlier runs,
// or nothing if that is not worth a run.
func (p *preparer) unread(items []material.Item) []material.Item {
	items = material.JoinFailures(items)
	for _, run := range p.abandoned() {
		m, err := p.ledger.Material(run)
		if err != nil {
			p.warn("The material of an unfinished run is left out: %v", err)
		}
		// What is of earlier sessions is still in their logs.
		items = append(items, slices.DeleteFunc(slices.Concat(m.Chosen, m.Cut), func(it material.Item) bool { return run.Past || it.Earlier })...)
	}
	seen := p.progress.SeenBy(p.settings.Team.Names()...)
	carried := seen.Take(p.progress.Carried)
	fresh := seen.Take(items)
	waiting := map[string]bool{}
	for _, item := range fresh {
		if item.Earlier && item.Typed() {
			waiting[item.Session] = true
		}
	}
	p.prep.Sessions = len(waiting)
	fresh = slices.DeleteFunc(fresh, func(it material.Item) bool { return it.Earlier && !waiting[it.Session] && it.Sessions == 0 })
	if !p.opts.Force && len(waiting) == 0 && !slices.ContainsFunc(fresh, func(it material.Item) bool { return !it.Passive }) {
		fresh = nil // it is found again when there is a change to go with it
	}
	isWorthARun := func(it material.Item) bool { return it.Kind != material.Talk || it.Source == material.User || it.Owed }
	if p.prep.Past || len(fresh) == 0 && !slices.ContainsFunc(carried, isWorthARun) {
		return fresh // an ordinary run with more to read will bring what was carried over
	}
	return slices.Concat(fresh, carried)
}

// choose cuts the items to the budget. What of earlier sessions does not fit stays in their logs.
func (p *preparer) choose(items []material.Item) {
	ratio := p.tuning.TokenRatio
	chosen, cut := material.Choose(items, ratio)
	left, cut := material.Partition(cut, material.Item.InItsLog)
	typed, _ := material.Partition(left, material.Item.Typed)
	carried, dropped := material.Carry(cut, ratio)
	p.given.Chosen = chosen
	p.given.Cut = carried
	for _, item := range dropped {
		p.given.Dropped = append(p.given.Dropped, item.Keys...)
	}
	p.prep.EstTokens = material.Tokens(chosen, ratio)
	p.prep.Carried = material.Tokens(carried, ratio)
	p.prep.Dropped = material.Tokens(dropped, ratio)
	p.prep.Unread = len(typed)
	p.warnOfDropped("and not carried over", dropped)
}

// warnOfDropped says what no role will read, if anything.
func (p *Project) warnOfDropped(why string, items []material.Item) {
	var parts []string
	add := func(what string, test func(material.Item) bool) {
		var some []material.Item
		some, items = material.Partition(items, test)
		if len(some) > 0 {
			parts = append(parts, fmt.Sprintf("%s (%d)", what, len(some)))
		}
	}
	tokens := material.Tokens(items, p.tuning.TokenRatio)
	add("your messages", func(it material.Item) bool { return it.Source == material.User })
	add("the model's messages", func(it material.Item) bool { return it.Kind == material.Talk })
	add("descriptions of commits", func(it material.Item) bool { return it.Path == "" })
	files := material.Files(items)
	if len(files) > 0 {
		parts = append(parts, fmt.Sprintf("changes to files (%d): %s", len(files), plaintext.Clip(strings.Join(files, ", "), 300)))
	}
	if len(parts) > 0 {
		p.warn("Dropped, %s: about %d tokens, in %s.", why, tokens, strings.Join(parts, "; "))
	}
}

// stopWaiting keeps a session's start from telling of the sessions that were read at some time.
func (p *Project) stopWaiting(m ledger.Material, read time.Time) {
	if m.LooksBack {
		p.hookRecords().Harvested(read, p.env.Getenv(sessionVariable))
	}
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
	answered := slices.DeleteFunc(slices.Clone(team), func(name string) bool { return slices.Contains(run.Silent(), name) })
	expired := progress.Record(m, answered, team)
	p.warnOfDropped(fmt.Sprintf("as a role has not answered it in %d runs", material.MaxAge+1), expired)
	p.stopWaiting(m, run.Created)
	return p.ledger.SaveProgress(progress)
}
