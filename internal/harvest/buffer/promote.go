package buffer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/note"
	"cc-canary/internal/harvest/role"
)

// PromotedDir has a file for each promotion, with the fingerprints of its notes.
// When that reaches the base, every clone knows that a listed note which the base
// lacks was turned down. Nothing else in a pull request is sure to outlast a squash.
const PromotedDir = role.KnowledgeDir + "/.promoted/"

const promotePrefix = "knowledge/promote-"

// Promote makes a branch with one commit on the base, which makes the edits,
// updates the pointer and lists the notes. It returns the branch, which is named
// after the date. No worktree is touched, and asking twice gives the same branch.
func (b *Buffer) Promote(edits []Edit, pointer Edit, date, message string) (string, error) {
	var list strings.Builder
	for _, n := range Added(edits...) {
		list.WriteString(n.Fingerprint() + "\n")
	}
	// A file of its own conflicts with no other promotion's.
	listing := Edit{Path: PromotedDir + note.ID(string(b.Tips.Base), list.String()), After: list.String()}
	commit := b.Commit(b.Tips.Base, slices.DeleteFunc(append(edits, pointer, listing), Edit.Idle), message)
	name := promotePrefix + date
	refs := b.Git.Refs("refs/heads/"+name+"*", git.Tracking(b.Remote, name+"*"))
	branch := name
	for n := 2; b.Git.Err() == nil; n++ {
		old := refs["refs/heads/"+branch].ID
		switch {
		case old == "" && refs[git.Tracking(b.Remote, branch)].ID == "":
			return branch, b.Git.MoveBranch(branch, commit)
		case old != "" && len(b.Git.Changes(old, commit)) == 0:
			return branch, b.Git.Err()
		}
		branch = fmt.Sprintf("%s-%d", name, n)
	}
	return "", b.Git.Err()
}

// Promoting returns the local branches that Promote has made and that hold n.
func (b *Buffer) Promoting(n note.Note) (branches []string) {
	refs := b.Git.Refs("refs/heads/" + promotePrefix + "*")
	for _, name := range slices.Sorted(maps.Keys(refs)) {
		if note.Has(b.Git.Files(refs[name].ID, n.Path)[n.Path], n.ID) {
			branches = append(branches, strings.TrimPrefix(name, "refs/heads/"))
		}
	}
	return branches
}
