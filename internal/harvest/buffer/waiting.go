package buffer

import (
	"slices"
	"strings"

	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/note"
)

// Waiting returns the edits of the base's files that the buffer holds, here and
// on the remote. What the remote has dropped is not among them, nor is an
// unpushed note that is withheld.
func (b *Buffer) Waiting() []Edit {
	pushed := b.Unmerged(b.Tips.Shared())
	spans := b.unpushed()
	if len(spans) == 0 {
		return pushed
	}
	shared := Added(pushed...)
	withheld, err := b.opts.Withheld()
	b.Git.Check(err)
	withheld = slices.DeleteFunc(withheld, func(id string) bool { return slices.ContainsFunc(shared, WithID(id)) })
	edits := b.apply(append(pushed, b.net(spans...)...), b.Tips.Base)
	return slices.DeleteFunc(Without(edits, WithID(withheld...)), Edit.Idle)
}

// Unmerged returns the edits of the base's files that the commits hold.
func (b *Buffer) Unmerged(commits ...git.ID) []Edit {
	var edits []Edit
	for _, commit := range commits {
		edits = append(edits, b.unmerged(commit)...)
	}
	if len(commits) == 1 && b.fork(commits[0]) == b.Tips.Base {
		return edits // they are edits of the base's files already
	}
	return b.apply(edits, b.Tips.Base)
}

// unmerged returns what tip has changed since it left the base, less what the
// base has been offered since. So a note that was turned down in a pull request,
// or merged and later deleted, stays deleted.
//
// A squash merge leaves no trace in the graph, but it leaves one in the base's
// files: a promotion's list, or a version of a file that the buffer has had too.
func (b *Buffer) unmerged(tip git.ID) []Edit {
	fork := b.fork(tip)
	changes := b.Git.Changes(fork, tip)
	if len(changes) == 0 {
		return nil
	}
	inBase := map[git.Entry]bool{}
	var lists []git.ID
	for _, c := range b.history(b.Tips.Base, fork) {
		inBase[c.New] = true
		if strings.HasPrefix(c.New.Path, PromotedDir) {
			lists = append(lists, c.New.ID)
		}
	}
	if len(inBase) == 0 {
		return b.read(changes)
	}
	ours := slices.Concat(changes, b.history(tip, fork))
	for i, c := range changes {
		newest := slices.IndexFunc(ours, func(v git.Change) bool { return v.New.Path == c.New.Path && inBase[v.New] })
		if newest >= 0 {
			changes[i].Old = ours[newest].New
		}
	}
	offered := map[string]bool{}
	for _, list := range b.Git.Read(lists...) {
		for fingerprint := range strings.FieldsSeq(list) {
			offered[fingerprint] = true
		}
	}
	return Without(b.read(changes), func(n note.Note) bool { return offered[n.Fingerprint()] })
}

// history lists the changes to the notes' areas that tip has and since lack, newest first.
func (b *Buffer) history(tip git.ID, since ...git.ID) []git.Change {
	return b.Git.History(git.Span{Tips: []git.ID{tip}, Not: since, Paths: b.opts.Areas})
}

// fork returns the commit at which tip, a commit of the buffer, left the base.
func (b *Buffer) fork(tip git.ID) git.ID {
	bases := b.Git.MergeBases(tip, b.Tips.Base)
	if len(bases) > 0 {
		return bases[0]
	}
	// A shallow clone lacks the history that joins them. The subjects still
	// tell the buffer's own commits from those that it was built on.
	fork := tip
	for _, c := range b.Git.Log(git.Span{Tips: []git.ID{tip}, Limit: 1000}) {
		fork = c.ID
		if !strings.HasPrefix(c.Message, SubjectPrefix) {
			break
		}
	}
	return fork
}
