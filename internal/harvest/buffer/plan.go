package buffer

import (
	"context"
	"slices"
	"strings"

	"cc-canary/internal/harvest/git"
)

// A Plan is how the local commits and the remote's come together. Making one
// stores objects, and moves no ref.
type Plan struct {
	// Start is the remote's buffer, or the base where that has none.
	Start git.ID
	// Tip descends from Start, and holds all that was committed only here.
	Tip git.ID
	// Dropped are commits that were on the remote and have been left out of Tip.
	// As a rule they were merged by squashing, and nothing is missing.
	Dropped []git.ID
	// Restored says that Tip brings back a branch that was deleted by accident.
	Restored bool
}

// Plan returns the commit that new notes should go on. If some are about to be
// written, it also holds what the base has recorded since the buffer left it.
func (w *Writer) Plan(ctx context.Context, writing bool) (Plan, error) {
	sides, err := w.sides(ctx, w.localTips()...)
	if err != nil {
		return Plan{}, err
	}
	start, err := w.start(ctx)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Start: start, Tip: start}
	var diverged []side
	for _, s := range sides {
		plan.Restored = plan.Restored || s.restored
		if s.dropped != "" {
			plan.Dropped = append(plan.Dropped, s.dropped)
		}
		ahead, err := w.repo.Contains(ctx, s.tip, plan.Tip)
		if err != nil {
			return Plan{}, err
		}
		if ahead && s.whole {
			plan.Tip = s.tip
		} else {
			diverged = append(diverged, s)
		}
	}
	if writing || len(diverged) > 0 {
		plan.Tip, err = w.replay(ctx, diverged, plan.Tip)
	}
	return plan, err
}

// Squash returns a commit with tip's files, and one commit for all of tip's that
// are unpushed. What one of them added and another deleted is then in none.
func (w *Writer) Squash(ctx context.Context, plan Plan) (git.ID, error) {
	sides, err := w.sides(ctx, plan.Tip)
	if err != nil || len(sides) == 0 {
		return plan.Tip, err
	}
	return w.replay(ctx, sides, plan.Start)
}

// replay returns tip with the base merged in, and one more commit for each side
// that has changes to add.
func (b *Buffer) replay(ctx context.Context, sides []side, tip git.ID) (git.ID, error) {
	tip, err := b.withBase(ctx, tip)
	if err != nil {
		return "", err
	}
	for _, s := range sides {
		tip, err = b.replaySide(ctx, s, tip)
		if err != nil {
			return "", err
		}
	}
	return tip, nil
}

func (b *Buffer) replaySide(ctx context.Context, s side, tip git.ID) (git.ID, error) {
	changes, err := b.unsentChanges(ctx, s, tip)
	if err != nil {
		return "", err
	}
	entries, err := b.apply(ctx, changes, tip)
	if err != nil || len(entries) == 0 {
		return tip, err
	}
	s.unsent.Merges = false
	commits, err := b.repo.Log(ctx, s.unsent)
	if err != nil {
		return "", err
	}
	var messages []string
	for _, c := range commits {
		messages = append(messages, c.Message)
	}
	return b.commitOn(ctx, tip, entries, strings.Join(slices.Compact(messages), "\n\n"), tip)
}

// withBase merges the base into tip if it has changed any notes. After a
// squash merge it has, and without this the next pull request would show the
// merged notes again, and conflict.
func (b *Buffer) withBase(ctx context.Context, tip git.ID) (git.ID, error) {
	fork, err := b.fork(ctx, tip, b.Tips.Base)
	if err != nil || fork == b.Tips.Base {
		return tip, err
	}
	if changed, err := b.repo.Changes(ctx, fork, b.Tips.Base, b.opts.Areas...); err != nil || len(changed) == 0 {
		return tip, err
	}
	changes, err := b.Unmerged(ctx, tip)
	if err != nil {
		return "", err
	}
	entries, err := b.apply(ctx, changes, b.Tips.Base)
	if err != nil {
		return "", err
	}
	return b.commitOn(ctx, b.Tips.Base, entries, SubjectPrefix+": merge "+b.Base, tip, b.Tips.Base)
}
