package buffer

import (
	"context"
	"slices"

	"cc-canary/internal/harvest/git"
)

// A side is a local line of commits that has some which the remote lacks.
//
// Those are of two kinds. One that was never pushed must reach the remote. One
// that was there and is gone must not, as someone may have removed it for what
// it says. The exception is a branch that was deleted while the base received
// no notes: that is no rewrite and no merge, and counts as an accident.
type side struct {
	tip      git.ID
	unsent   git.Span // the commits that must reach the remote
	whole    bool     // those are all that the remote lacks, so tip may be pushed as it is
	dropped  git.ID   // the newest commit that the remote has given up, if any
	restored bool     // unsent has commits that were lost in an accident
}

// start returns the commit on the remote that new ones descend from: its
// buffer, or the base if there is no buffer or the base holds all of it.
func (b *Buffer) start(ctx context.Context) (git.ID, error) {
	if b.Tips.Remote == "" {
		return b.Tips.Base, nil
	}
	merged, err := b.repo.Contains(ctx, b.Tips.Base, b.Tips.Remote)
	if merged {
		return b.Tips.Base, err
	}
	return b.Tips.Remote, err
}

// sides sorts out the commits of tips, and leaves out a tip that has no new
// ones. A commit that several have belongs to the first.
func (b *Buffer) sides(ctx context.Context, tips ...git.ID) ([]side, error) {
	var sides []side
	var handled []git.ID
	for _, tip := range tips {
		if tip == b.Tips.Local && b.Tips.Pending != "" && tip != b.Tips.Pending {
			handled = append(handled, b.Tips.taken)
		}
		s, err := b.side(ctx, tip, handled)
		if err != nil {
			return nil, err
		}
		if s != nil {
			sides = append(sides, *s)
			handled = append(handled, tip)
		}
	}
	return sides, nil
}

func (b *Buffer) side(ctx context.Context, tip git.ID, handled []git.ID) (*side, error) {
	remote := append([]git.ID{b.Tips.Remote, b.Tips.Base}, b.Upstream...)
	beyond := func(not ...[]git.ID) git.Span {
		return git.Span{Tips: []git.ID{tip}, Not: slices.Concat(remote, slices.Concat(not...)), Merges: true}
	}
	fresh, err := b.repo.List(ctx, beyond(handled))
	if err != nil || len(fresh) == 0 {
		return nil, err
	}
	start, err := b.start(ctx)
	if err != nil {
		return nil, err
	}
	fork, err := b.fork(ctx, tip, start)
	if err != nil {
		return nil, err
	}
	remote = append(remote, fork) // in a shallow clone, it may be no ancestor of theirs
	all, err := b.repo.List(ctx, beyond())
	if err != nil {
		return nil, err
	}
	fresh = slices.DeleteFunc(fresh, func(id git.ID) bool { return !slices.Contains(all, id) })

	ofBase, ofBuffer := b.formerTips(ctx)
	s := &side{tip: tip, unsent: beyond(handled, ofBase, ofBuffer)}
	unsent, err := b.repo.List(ctx, s.unsent)
	if err != nil {
		return nil, err
	}
	if len(unsent) < len(fresh) && b.Tips.Remote == "" {
		merged, err := b.repo.Changes(ctx, fork, b.Tips.Base, b.opts.Areas...)
		if err != nil {
			return nil, err
		}
		if len(merged) == 0 {
			s.unsent = beyond(handled, ofBase)
			never := len(unsent)
			unsent, err = b.repo.List(ctx, s.unsent)
			if err != nil {
				return nil, err
			}
			s.restored = len(unsent) > never
		}
	}
	s.whole = len(unsent) == len(all)
	if at := slices.IndexFunc(fresh, func(id git.ID) bool { return !slices.Contains(unsent, id) }); at >= 0 {
		s.dropped = fresh[at]
	}
	return s, nil
}

// formerTips returns commits that the remote is known to have had: those that no
// accident brings back, and those of its buffer. Git's reflogs also know what
// other tools fetched and pushed, but they expire, and go when a branch does.
func (b *Buffer) formerTips(ctx context.Context) (ofBase, ofBuffer []git.ID) {
	if b.Remote == "" {
		return nil, nil
	}
	ofBase = append(b.repo.Reflog(ctx, tracking(b.baseRemote, b.Base)), b.Dropped...)
	ofBuffer = append(b.repo.Reflog(ctx, tracking(b.Remote, Branch)), b.Tips.published)
	return ofBase, ofBuffer
}

// unsentChanges lists what the side's unsent commits changed, oldest first. A
// file's changes up to a version that target has had are left out, so that a
// note which went there another way, and was then deleted, stays deleted.
func (b *Buffer) unsentChanges(ctx context.Context, s side, target git.ID) ([]git.Change, error) {
	s.unsent.Merges = false
	changes, err := b.repo.History(ctx, s.unsent)
	if err != nil || len(changes) == 0 {
		return nil, err
	}
	theirs := git.Span{Tips: []git.ID{target}, Not: []git.ID{s.tip}}
	for _, c := range changes {
		theirs.Paths = append(theirs.Paths, c.New.Path)
	}
	had, err := b.versions(ctx, theirs)
	if err != nil {
		return nil, err
	}
	var unsent []git.Change
	delivered := map[string]bool{}
	for _, c := range changes {
		if had[c.New] {
			delivered[c.New.Path] = true
		}
		if !delivered[c.New.Path] {
			unsent = append(unsent, c)
		}
	}
	slices.Reverse(unsent)
	return unsent, nil
}
