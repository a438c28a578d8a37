package buffer

import (
	"context"
	"slices"
	"strings"

	"cc-canary/internal/harvest/git"
)

// Waiting lists what the buffer has changed and the base has not received, in
// the order in which to apply it: the remote's changes, then the local ones.
// What the remote has dropped is not waiting.
func (b *Buffer) Waiting(ctx context.Context) ([]git.Change, error) {
	sides, err := b.sides(ctx, b.Tips.Pending, b.Tips.Local)
	if err != nil {
		return nil, err
	}
	// A side that is all that the remote has, and more, stands for both.
	tip := b.Tips.Remote
	if len(sides) > 0 && sides[0].whole {
		ahead, err := b.repo.Contains(ctx, sides[0].tip, tip)
		if err != nil {
			return nil, err
		}
		if ahead {
			tip = sides[0].tip
			sides = sides[1:]
		}
	}
	all, err := b.Unmerged(ctx, tip)
	if err != nil {
		return nil, err
	}
	for _, s := range sides {
		changes, err := b.unsentChanges(ctx, s, b.Tips.Base)
		if err != nil {
			return nil, err
		}
		all = append(all, changes...)
	}
	return all, nil
}

// Unpushed returns the local commits that are still to be pushed.
func (b *Buffer) Unpushed(ctx context.Context) ([]git.Commit, error) {
	sides, err := b.sides(ctx, b.Tips.Pending, b.Tips.Local)
	if err != nil {
		return nil, err
	}
	var all []git.Commit
	for _, s := range sides {
		s.unsent.Merges = false
		commits, err := b.repo.Log(ctx, s.unsent)
		if err != nil {
			return nil, err
		}
		all = append(all, commits...)
	}
	return all, nil
}

// Unmerged lists what tip, a commit of the buffer, has changed since it left the
// base, and the base has never had. It has one change for each file.
//
// A squash merge leaves no trace in the graph, but it does put one of the
// buffer's versions of a file into the base's history. The change is counted
// from that version, so a note that was merged and later deleted stays deleted.
func (b *Buffer) Unmerged(ctx context.Context, tip git.ID) ([]git.Change, error) {
	if tip == "" {
		return nil, nil
	}
	fork, err := b.fork(ctx, tip, b.Tips.Base)
	if err != nil {
		return nil, err
	}
	changes, err := b.repo.Changes(ctx, fork, tip)
	if err != nil || len(changes) == 0 {
		return nil, err
	}
	had, err := b.versions(ctx, git.Span{Tips: []git.ID{b.Tips.Base}, Not: []git.ID{fork}, Paths: b.opts.Areas})
	if err != nil || len(had) == 0 {
		return changes, err
	}
	ours, err := b.repo.History(ctx, git.Span{Tips: []git.ID{tip}, Not: []git.ID{fork}, Paths: b.opts.Areas})
	if err != nil {
		return nil, err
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

// versions returns the versions of files that the commits in span made.
func (b *Buffer) versions(ctx context.Context, span git.Span) (map[git.Entry]bool, error) {
	changes, err := b.repo.History(ctx, span)
	made := make(map[git.Entry]bool, len(changes))
	for _, c := range changes {
		made[c.New] = true
	}
	return made, err
}

// fork returns the commit at which tip, a commit of the buffer, left other.
func (b *Buffer) fork(ctx context.Context, tip, other git.ID) (git.ID, error) {
	fork, err := b.repo.MergeBase(ctx, tip, other)
	if err != nil || fork != "" {
		return fork, err
	}
	// A shallow clone lacks the history that joins them. The subjects still
	// tell the buffer's own commits from those that it was built on.
	commits, err := b.repo.Log(ctx, git.Span{Tips: []git.ID{tip}, Limit: 1000})
	if err != nil {
		return "", err
	}
	fork = tip
	for _, c := range commits {
		fork = c.ID
		if !strings.HasPrefix(c.Message, SubjectPrefix) {
			break
		}
	}
	return fork, nil
}
