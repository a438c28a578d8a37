package buffer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"cc-canary/internal/harvest/git"
)

// Tree stores the files of parent with the edits made.
func (b *Buffer) Tree(parent git.ID, edits []Edit) git.ID {
	var files []git.File
	for _, e := range edits {
		if e.conflict {
			b.Git.Check(fmt.Errorf("%s, which holds no notes, has changed on both sides of a merge into %s: merge it by hand in %s", e.Path, Branch, b.Worktree.Dir))
		}
		// A filter may encrypt the files there. One that exists was read as it is stored.
		if e.blob == "" && e.Before == "" && e.After != "" {
			e.blob = b.Git.WriteFile(e.Path, e.After)
		}
		files = append(files, git.File{Entry: git.Entry{Path: e.Path, Mode: cmp.Or(e.Mode, git.ModeFile), ID: e.blob}, Text: e.After})
	}
	return b.Git.WriteTree(parent, files)
}

// Commit stores a commit on parent that makes the edits, and is on no branch
// yet. It is signed if the user's are. No hook runs.
func (b *Buffer) Commit(parent git.ID, edits []Edit, message string) git.ID {
	return b.Git.Commit(b.Tree(parent, edits), message, b.signature(), parent)
}

const standInEmail = "session-harvest@localhost"

// Anonymous reports whether commits go under a stand-in name, for want of any other.
func (b *Buffer) Anonymous() bool { return b.signature().Author.Email == standInEmail }

func (b *Buffer) signature() git.Signature {
	by := b.unsigned()
	by.Sign = b.Git.Config.Bool("commit.gpgsign")
	return by
}

// unsigned is the signature of a commit that is thrown away.
func (b *Buffer) unsigned() git.Signature {
	author := git.Identity{
		Name:  cmp.Or(b.Git.Config["vibecorp.knowledge-bot.name"], b.User.Name, "session-harvest"),
		Email: cmp.Or(b.Git.Config["vibecorp.knowledge-bot.email"], b.User.Email, standInEmail),
	}
	committer := git.Identity{Name: cmp.Or(b.User.Name, author.Name), Email: cmp.Or(b.User.Email, author.Email)}
	return git.Signature{Author: author, Committer: committer}
}

// Advance makes tip, which must come from Rebase, the local buffer. Keep
// whatever Vanished names first, as this forgets it.
//
// A branch must not move under a worktree whose files stay behind, as the next
// commit there would undo the difference. Where the two can't move together,
// pendingRef holds tip until a later run can move them.
func (b *Buffer) Advance(tip git.ID) {
	refs := map[string]git.ID{pendingRef: tip}
	if b.Worktree.Elsewhere == "" {
		refs[takenRef] = b.Tips.Local
		b.Worktree.Behind = cmp.Or(b.Worktree.Behind, b.moveBranch(tip))
	}
	if b.Tips.Local == tip {
		refs[pendingRef] = ""
		refs[takenRef] = ""
	}
	if b.Remote != "" {
		refs[publishedRef] = b.Tips.Remote
	}
	b.Tips.Pending = refs[pendingRef]
	b.Git.Check(b.setRefs(refs))
	if b.Remote != "" && b.Worktree.Elsewhere == "" {
		b.clearUnder(seenRefs)
	}
}

func (b *Buffer) moveBranch(tip git.ID) (err error) {
	switch {
	case b.Tips.Local == tip && (b.Worktree.onBranch || b.Worktree.Behind != nil):
	case b.Git.Resolve(branchRef) != b.Tips.Local: // a person takes no lock, and hooks may have run for minutes
		err = errors.New("someone has just committed there")
	case b.Worktree.Behind == nil:
		err = b.Git.Switch(b.Worktree.Dir, Branch, tip)
	default:
		err = b.Git.MoveBranch(Branch, tip)
	}
	if err == nil {
		b.Tips.Local = tip
	}
	return err
}

// Ref returns the name under which Advance has left its commit.
func (b *Buffer) Ref() string {
	if b.Tips.Pending != "" {
		return pendingRef
	}
	return Branch
}

// HasBeenAt reports whether git recalls that the local branch was at commit.
func (b *Buffer) HasBeenAt(commit git.ID) bool {
	return commit != "" && slices.Contains(b.Git.Visited(branchRef), commit)
}
