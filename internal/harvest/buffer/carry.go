package buffer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"cc-canary/internal/harvest/git"
)

// fork returns the commit at which side, a buffer, left other.
func (b *Buffer) fork(ctx context.Context, side, other git.ID) (git.ID, error) {
	fork, err := b.repo.MergeBase(ctx, side, other)
	if err != nil || fork != "" {
		return fork, err
	}
	// A shallow clone lacks the history that joins them. The subjects still
	// tell the buffer's own commits from those that it was built on.
	commits, err := b.repo.Log(ctx, git.Span{Tips: []git.ID{side}, Limit: 1000})
	if err != nil {
		return "", err
	}
	fork = side
	for _, c := range commits {
		if fork = c.ID; !strings.HasPrefix(c.Message, SubjectPrefix) {
			break
		}
	}
	return fork, nil
}

// carry returns the entries that give target what side changed since fork, in
// the files that are wanted.
func (b *Buffer) carry(ctx context.Context, fork, side, target git.ID, wanted func(path string) bool) ([]git.Entry, error) {
	changes, err := b.undelivered(ctx, fork, side, target)
	if err != nil {
		return nil, err
	}
	changes = slices.DeleteFunc(changes, func(c git.Change) bool {
		return !wanted(c.New.Path) || strings.HasPrefix(c.New.Path, lockName+"/")
	})
	var names []git.ID
	for _, c := range changes {
		names = append(names, c.Old.ID, c.New.ID, git.In(target, c.New.Path))
	}
	texts, err := b.repo.Read(ctx, names...)
	if err != nil {
		return nil, err
	}
	var entries []git.Entry
	for _, c := range changes {
		path := c.New.Path
		ancestor, edited, current := texts[c.Old.ID], texts[c.New.ID], texts[git.In(target, path)]
		switch {
		case current == edited:
		case current == ancestor, strings.HasPrefix(path, siblingState+"/"): // a bookmark: the last one set stands
			entries = append(entries, c.New)
		case isMarkdown(path) || path == ".gitignore":
			if merged := b.opts.Merge(ancestor, edited, current); merged != current {
				id, err := b.repo.WriteBlob(ctx, merged)
				if err != nil {
					return nil, err
				}
				entries = append(entries, git.Entry{Path: path, Mode: git.ModeFile, ID: id})
			}
		default:
			return nil, fmt.Errorf("%s, which holds no notes, differs between %s and %s: merge them by hand in %s",
				path, side.Short(), target.Short(), b.Dir)
		}
	}
	return entries, nil
}

// undelivered lists what side changed since fork and target has never had.
//
// A squash merge leaves no trace in the graph, but it does put one of side's
// versions of a file into target's history. The change is counted from that
// version, so a note that was merged and later deleted stays deleted.
func (b *Buffer) undelivered(ctx context.Context, fork, side, target git.ID) ([]git.Change, error) {
	changes, err := b.repo.Changes(ctx, fork, side)
	if err != nil || len(changes) == 0 {
		return nil, err
	}
	theirs, err := b.repo.History(ctx, git.Span{Tips: []git.ID{target}, Not: []git.ID{fork}, Paths: b.opts.Areas})
	if err != nil || len(theirs) == 0 {
		return changes, err
	}
	ours, err := b.repo.History(ctx, git.Span{Tips: []git.ID{side}, Not: []git.ID{fork}, Paths: b.opts.Areas})
	if err != nil {
		return nil, err
	}
	had := map[git.Entry]bool{}
	for _, c := range theirs {
		had[c.New] = true
	}
	delivered := map[string]git.Entry{}
	for _, c := range slices.Backward(ours) {
		if had[c.New] {
			delivered[c.New.Path] = c.New
		}
	}
	for i, c := range changes {
		if had[c.New] {
			changes[i].Old = c.New
		} else if e, ok := delivered[c.New.Path]; ok {
			changes[i].Old = e
		}
	}
	return slices.DeleteFunc(changes, func(c git.Change) bool { return c.Old == c.New }), nil
}

// Waiting lists what the buffer has changed and the base has not received:
// first the remote's changes, then those of the local branch if it has any more.
func (b *Buffer) Waiting(ctx context.Context) ([]git.Change, error) {
	sides := []git.ID{b.Tips.Remote, b.Tips.Local}
	if b.Tips.Remote != "" && b.Tips.Local != "" {
		switch fork, err := b.repo.MergeBase(ctx, b.Tips.Remote, b.Tips.Local); {
		case err != nil:
			return nil, err
		case fork == b.Tips.Local:
			sides = sides[:1]
		case fork == b.Tips.Remote:
			sides = sides[1:]
		}
	}
	var all []git.Change
	for _, side := range sides {
		if side == "" {
			continue
		}
		fork, err := b.fork(ctx, side, b.Tips.Base)
		if err != nil {
			return nil, err
		}
		changes, err := b.undelivered(ctx, fork, side, b.Tips.Base)
		if err != nil {
			return nil, err
		}
		all = append(all, changes...)
	}
	return all, nil
}
