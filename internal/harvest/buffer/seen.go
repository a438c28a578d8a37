package buffer

import (
	"context"
	"slices"

	"cc-canary/internal/harvest/git"
)

// onRemote returns the tips of all that the remotes have now.
func (b *Buffer) onRemote() []git.ID {
	return append([]git.ID{b.Tips.Remote, b.Tips.Base}, b.Upstream...)
}

func (b *Buffer) notOnRemote(commit git.ID) bool { return !b.Git.IsAncestor(commit, b.onRemote()...) }

// seen returns the commits that harvest has noted on the remote. Without a remote
// nothing can be pushed, and so nothing need be held back.
func (b *Buffer) seen() []git.ID {
	if b.Remote == "" {
		return nil
	}
	return append(b.under(seenRefs), b.refs[publishedRef].ID)
}

// lastSeen returns the newest commits of tip that the remote has ever had, or
// that are among others. Git's reflogs know what other tools fetched and pushed.
func (b *Buffer) lastSeen(tip git.ID, others ...git.ID) []git.ID {
	known := slices.Concat(b.onRemote(), b.seen(), others)
	if b.Remote != "" && !slices.Contains(known, tip) {
		known = slices.Concat(known, b.Git.Visited(git.Tracking(b.Remote, Branch)), b.Git.Visited(git.Tracking(b.baseRemote, b.Base)),
			b.Git.Received(branchRef, b.Remote+"/"+Branch))
	}
	return b.Git.MergeBases(tip, known...)
}

// markSeen notes which local commits the remote has had. Git's reflog knows, but
// a fetch deletes it along with a branch that is gone.
func (b *Buffer) markSeen() error {
	var seen []git.ID
	for _, tip := range []git.ID{b.Tips.Pending, b.Tips.Local} {
		noted := tip == b.refs[takenRef].ID || tip == b.refs[publishedRef].ID && b.Worktree.Elsewhere == "" // by Advance
		if tip != "" && !noted {
			seen = append(seen, b.lastSeen(tip)...)
		}
	}
	return b.addUnder(seenRefs, seen...)
}

// markStored notes the commits that seem unpushed, and that went with a deleted or
// rewritten branch. Someone pushed them by hand, and git's record of that is gone, as
// deleting a branch deletes its reflog. The remote stores them until it collects its garbage.
//
// That alone proves no purge: a remote also stores what it rejected, and what it had
// on another branch. So it is asked only once the buffer is known to have lost commits.
func (b *Buffer) markStored(ctx context.Context) error {
	if len(b.Vanished()) == 0 {
		return nil
	}
	var unpushed []git.ID
	for _, c := range b.Unpushed() {
		unpushed = append(unpushed, c.ID)
	}
	purged := slices.DeleteFunc(b.Git.Stored(ctx, b.Remote, unpushed), func(commit git.ID) bool {
		return !slices.Contains(unpushed, commit) || b.Git.Published("*", commit) == commit
	})
	return b.addUnder(seenRefs, purged...)
}

// Vanished returns the commits that were seen on the remote, are gone from it,
// and are not kept yet. As a rule they were merged by squashing, and no note is missing.
func (b *Buffer) Vanished() []git.ID {
	return slices.DeleteFunc(b.seen(), func(commit git.ID) bool { return slices.Contains(b.Dropped(), commit) || !b.notOnRemote(commit) })
}

// Dropped returns the commits that Keep has saved.
func (b *Buffer) Dropped() []git.ID { return b.under(DroppedRefs) }

// Keep saves commits in refs that are never pushed.
func (b *Buffer) Keep(commits ...git.ID) { b.Git.Check(b.addUnder(DroppedRefs, commits...)) }

// ForgetDropped deletes the refs that Keep made.
func (b *Buffer) ForgetDropped() { b.clearUnder(DroppedRefs) }
