package buffer

import (
	"slices"
	"strings"

	"cc-canary/internal/harvest/git"
)

// unpushed returns the commits that have never left this clone: a span with one
// tip for each local ref that has any. A commit that both have belongs to the first.
func (b *Buffer) unpushed() (spans []git.Span) {
	pending, local, taken := b.Tips.Pending, b.Tips.Local, b.refs[takenRef].ID
	switch {
	case b.Worktree.Elsewhere != "":
		local = "" // it is the user's to push
	case b.Remote != "" && local != "" && !b.Git.IsAncestor(taken, local):
		pending = "" // it may still have what was amended away
		taken = ""
	}
	never := append(b.Dropped(), b.Tips.LocalBase) // the user's own commits are theirs to push
	for _, tip := range []git.ID{pending, local} {
		if tip == "" {
			continue
		}
		stop := b.lastSeen(tip, never...)
		if len(stop) == 0 {
			stop = []git.ID{b.fork(tip)}
		}
		if !slices.Contains(stop, tip) {
			spans = append(spans, git.Span{Tips: []git.ID{tip}, Not: stop})
		}
		never = append(never, tip, taken)
	}
	return spans
}

// Unpushed returns the local commits that are still to be pushed.
func (b *Buffer) Unpushed() []git.Commit { return b.log(b.unpushed()) }

func (b *Buffer) log(spans []git.Span) (commits []git.Commit) {
	for _, span := range spans {
		commits = append(commits, b.Git.Log(span)...)
	}
	return commits
}

// start returns the commit on the remote that new ones descend from: its
// buffer, or the base if there is no buffer or the base holds all of it.
func (b *Buffer) start() git.ID {
	if b.Git.IsAncestor(b.Tips.Remote, b.Tips.Base) {
		return b.Tips.Base
	}
	return b.Tips.Remote
}

// Rebase returns a commit with the remote's buffer and all that was committed
// only here, but for the notes with the IDs in omit. If it is to be written on, it
// also has the base's latest notes. It stores objects, and moves no ref.
func (b *Buffer) Rebase(writing bool, omit []string) git.ID {
	spans := b.unpushed()
	tip := b.start()
	switch {
	case len(spans) == 1 && b.pushable(spans[0], omit):
		tip = spans[0].Tips[0]
	case len(spans) > 0:
		return b.replay(spans, b.mergeBase(tip), omit)
	}
	if writing {
		return b.mergeBase(tip)
	}
	return tip
}

// pushable reports whether the unpushed commits may go to the remote as they are:
// they continue what is there, and none holds text that must stay here.
func (b *Buffer) pushable(span git.Span, omit []string) bool {
	if !b.Git.IsAncestor(b.Tips.Remote, span.Tips...) || slices.ContainsFunc(span.Not, b.notOnRemote) {
		return false
	}
	// What a later commit took out of a file must not be pushed in an earlier one.
	changed := pathsOf(b.history(span.Tips[0], span.Not...))
	if b.Remote != "" && len(slices.Compact(slices.Sorted(slices.Values(changed)))) < len(changed) {
		return false
	}
	return len(omit) == 0 || !slices.ContainsFunc(Added(b.apply(b.net(span), b.start())...), WithID(omit...))
}

// replay returns tip with one more commit, which has the unpushed edits less the
// notes that have the IDs in omit.
func (b *Buffer) replay(spans []git.Span, tip git.ID, omit []string) git.ID {
	edits := slices.DeleteFunc(Without(b.apply(b.net(spans...), tip), WithID(omit...)), Edit.Idle)
	if len(edits) == 0 {
		return tip
	}
	var messages []string
	for _, c := range b.log(spans) {
		messages = append(messages, c.Message)
	}
	return b.Commit(tip, edits, strings.Join(slices.Compact(messages), "\n\n"))
}

// net returns the edits that the commits of each span come to. Both of its ends are
// seen from today's base, so that what a merge brought from an old one cancels out.
func (b *Buffer) net(spans ...git.Span) (edits []Edit) {
	for _, span := range spans {
		edits = append(edits, between(b.Unmerged(span.Not...), b.Unmerged(span.Tips...))...)
	}
	return edits
}

// mergeBase merges the base into tip if it has changed any notes. After a
// squash merge it has, and without this the next pull request would show the
// merged notes again, and conflict.
func (b *Buffer) mergeBase(tip git.ID) git.ID {
	if len(b.Git.Changes(b.fork(tip), b.Tips.Base, b.opts.Areas...)) == 0 {
		return tip
	}
	return b.Git.Commit(b.Tree(b.Tips.Base, b.Unmerged(tip)), SubjectPrefix+": merge "+b.Base, b.signature(), tip, b.Tips.Base)
}

// Revert returns the edits of tip that take back the notes with these IDs, as far
// as the base lacks them.
func (b *Buffer) Revert(tip git.ID, ids []string) []Edit {
	if len(ids) == 0 {
		return nil
	}
	waiting := b.Unmerged(tip)
	return b.apply(between(waiting, Without(waiting, WithID(ids...))), tip)
}
