package buffer

import (
	"context"
	"slices"
	"strings"

	"cc-canary/internal/harvest/git"
)

// Sync moves the worktree to Plan's commit.
func (w *Worktree) Sync(ctx context.Context, writing bool) error {
	tip, err := w.Plan(ctx, writing)
	if err != nil {
		return err
	}
	if tip == w.Head && (w.onBranch || w.Elsewhere != "") {
		return nil
	}
	changes, err := w.tree.Changes(ctx, w.Head, tip)
	if err != nil {
		return err
	}
	j := journal{To: tip}
	var entries []git.Entry
	for _, c := range changes {
		if !strings.HasPrefix(c.New.Path, lockName+"/") { // another tool may have committed the lock
			j.Paths, entries = append(j.Paths, c.New.Path), append(entries, c.New)
		}
	}
	if len(entries) == 0 {
		return w.moveHead(ctx, tip)
	}
	// Files first: a tool that commits everything after a kill here adds what
	// the new tip has, where the other order would have it undo that.
	return w.guarded(ctx, &j, j.Paths, func() error {
		if err := w.tree.Checkout(ctx, tip, entries); err != nil {
			return err
		}
		return w.moveHead(ctx, tip)
	})
}

func (w *Worktree) moveHead(ctx context.Context, tip git.ID) error {
	var err error
	switch {
	case w.Elsewhere != "":
		err = w.tree.UpdateRef(ctx, "HEAD", tip, w.Head)
	case w.onBranch:
		err = w.tree.UpdateRef(ctx, branchRef, tip, w.Head)
	default:
		if err = w.tree.UpdateRef(ctx, branchRef, tip, w.Tips.Local); err == nil {
			err = w.tree.SetHead(ctx, branchRef)
		}
		w.onBranch = err == nil
	}
	if err == nil {
		w.Head = tip
		if w.onBranch {
			w.Tips.Local = tip
		}
	}
	return err
}

// Plan returns the commit that new notes should go on, and moves nothing. It
// descends from the remote's buffer, or from the base where there is none, and
// holds all that was committed only here. If notes are about to be written, it
// also holds what the base has recorded since the buffer left it.
func (w *Worktree) Plan(ctx context.Context, writing bool) (git.ID, error) {
	tip := w.Tips.Base
	if w.Tips.Remote != "" {
		fork, err := w.repo.MergeBase(ctx, w.Tips.Remote, w.Tips.Base)
		if err != nil {
			return "", err
		}
		if fork != w.Tips.Remote {
			tip = w.Tips.Remote
		}
	}
	sides := []git.ID{w.Head}
	if w.Elsewhere == "" && w.Tips.Local != "" && !w.onBranch {
		sides = append(sides, w.Tips.Local)
	}
	var strays []git.ID
	for _, side := range slices.Compact(sides) {
		fork, err := w.repo.MergeBase(ctx, side, tip)
		switch {
		case err != nil:
			return "", err
		case fork == tip:
			tip = side
		case fork != side && side != w.Tips.Base:
			strays = append(strays, side)
		}
	}
	var err error
	if writing || len(strays) > 0 {
		tip, err = w.withBase(ctx, tip)
	}
	for _, side := range strays {
		if err == nil {
			tip, err = w.replay(ctx, side, tip)
		}
	}
	return tip, err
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
	entries, err := b.carry(ctx, fork, tip, b.Tips.Base, func(string) bool { return true })
	if err != nil {
		return "", err
	}
	return b.commitOn(ctx, b.Tips.Base, entries, SubjectPrefix+": merge "+b.Base, tip, b.Tips.Base)
}

// replay returns tip with one more commit that holds what only side has, or
// tip itself if that is nothing.
func (b *Buffer) replay(ctx context.Context, side, tip git.ID) (git.ID, error) {
	fork, err := b.fork(ctx, side, tip)
	if err != nil {
		return "", err
	}
	span := git.Span{Tips: []git.ID{side}, Not: []git.ID{fork, tip, b.Tips.Base}}
	own, err := b.repo.History(ctx, span)
	if err != nil {
		return "", err
	}
	entries, err := b.carry(ctx, fork, side, tip, func(path string) bool {
		return slices.ContainsFunc(own, func(c git.Change) bool { return c.New.Path == path })
	})
	if err != nil || len(entries) == 0 {
		return tip, err
	}
	commits, err := b.repo.Log(ctx, span)
	if err != nil {
		return "", err
	}
	var messages []string
	for _, c := range commits {
		messages = append(messages, c.Message)
	}
	return b.commitOn(ctx, tip, entries, strings.Join(slices.Compact(messages), "\n\n"), tip)
}

// commitOn stores a commit whose files are those of from, with entries replaced.
func (b *Buffer) commitOn(ctx context.Context, from git.ID, entries []git.Entry, message string, parents ...git.ID) (git.ID, error) {
	tree, err := b.repo.WriteTree(ctx, from, entries)
	if err != nil {
		return "", err
	}
	return b.repo.CommitTree(ctx, tree, message, b.signature(), parents...)
}
