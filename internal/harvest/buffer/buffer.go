// Package buffer keeps the knowledge/buffer branch: it locks, fetches, commits
// and pushes it. A change goes
//
//	Lock, Fetch, Attach, Rebase, Commit, Advance, Push.
//
// One rule decides what is pushed: a commit that is on the local branch, and
// that this clone has never seen on the remote. One that was there and is gone
// may have been removed for what it says, and is only ever kept. As commits can be
// amended and copied, the notes that must stay here are also withheld by their IDs.
//
// Commits are made with git's plumbing, which writes only objects, refs and
// temporary files, and so works in Claude Code's sandbox. The branch also has a
// worktree in the cache, for other tools. No note depends on it.
package buffer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"cc-canary/internal/harvest/git"
)

const (
	// Branch is where notes wait for the base.
	Branch = "knowledge/buffer"
	// SubjectPrefix starts the subject of every commit made for the buffer.
	SubjectPrefix = "chore(knowledge)"

	branchRef = "refs/heads/" + Branch
	hooksRef  = branchRef + "-hooks" // exists while hooks run
)

// Harvest's own refs, which git neither pushes nor fetches unasked.
const (
	ownRefs      = "refs/session-harvest/"
	pendingRef   = ownRefs + "pending"   // the local buffer, while the branch can't be moved to it
	takenRef     = ownRefs + "taken"     // the branch's last commit whose changes pendingRef has
	publishedRef = ownRefs + "published" // the remote's buffer, when it was last built on or pushed
	seenRefs     = ownRefs + "seen/"     // local commits that were seen on the remote since
	// DroppedRefs hold the notes that are kept here and never pushed.
	DroppedRefs = ownRefs + "dropped/"
)

// Options say where a buffer is.
type Options struct {
	CacheHome string   // XDG_CACHE_HOME
	Home      string   // the user's home folder
	StateDir  string   // a folder for what must outlive the cache
	Base      string   // the base branch, as main or upstream/main; found out if empty
	Areas     []string // the folders and files that hold notes
	// Withheld returns the IDs of the notes that must not be pushed.
	Withheld func() ([]string, error)
}

// A Buffer is the buffer of one repository, for the length of one command.
type Buffer struct {
	// Git runs in the user's worktree, whose files are only read. Its first failure
	// is the buffer's too: check Git.Err before acting on what a method returns.
	Git    *git.Batch
	Remote string // "" without one
	Base   string
	Tips   Tips
	// Upstream has the base's commit on each of the other remotes, as last fetched.
	// In a fork, one of them is ahead of ours.
	Upstream []git.ID
	User     git.Identity
	Worktree Worktree

	opts       Options
	refs       map[string]git.Ref
	baseRemote string
	baseIsSure bool // more than the current branch suggested the base
	baseIsHere bool // the remote has no commit of the base's
	lock       *flock.Flock
	lockFolder string // if this process has made it
}

// Tips are the commits that the branches were at when last read; "" for a
// branch that does not exist.
type Tips struct {
	Base      git.ID // the remote's base, else as much of the local one as the remote has
	LocalBase git.ID
	WorkBase  git.ID // LocalBase, if the remote lacks that branch
	Remote    git.ID // the remote's buffer
	Local     git.ID
	Pending   git.ID // what Local would be at if it could have been moved
}

// Head returns the newest commit of the local buffer.
func (t Tips) Head() git.ID { return cmp.Or(t.Pending, t.Local) }

// Shared returns the newest commit of the remote's buffer, or without one of the base.
func (t Tips) Shared() git.ID { return cmp.Or(t.Remote, t.Base) }

// Open returns the buffer of g's repository. It changes nothing, and leaves Tips
// to Refresh or Lock, which also return any failure of this.
func Open(g *git.Batch, opts Options) *Buffer {
	dir, err := worktreeDir(opts.CacheHome, opts.Home, g.MainRoot())
	g.Check(err)
	b := &Buffer{Git: g, Remote: chooseRemote(g.Config), Base: opts.Base, User: g.User(), Worktree: Worktree{Dir: dir}, opts: opts}
	b.baseRemote = b.Remote
	b.baseIsSure = b.Base != ""
	// The name may start with a remote's, unless a branch is called upstream/main itself.
	remote, branch, _ := strings.Cut(b.Base, "/")
	if branch != "" && slices.Contains(g.Config.Remotes(), remote) && g.Resolve(git.Tracking(b.Remote, b.Base)) == "" {
		b.Base = branch
		b.baseRemote = remote
	}
	if b.Base != "" && (!git.ValidBranch(b.Base) || b.Base == Branch) {
		g.Check(fmt.Errorf("%q can't be the base branch", opts.Base))
	}
	return b
}

func chooseRemote(config git.Config) string {
	remotes := config.Remotes()
	for _, name := range append([]string{"origin", config["remote.pushdefault"]}, remotes...) {
		if slices.Contains(remotes, name) {
			return name
		}
	}
	return ""
}

// BaseName returns what Options.Base must be to get the same base again.
func (b *Buffer) BaseName() string {
	if b.baseRemote == b.Remote {
		return b.Base
	}
	return b.baseRemote + "/" + b.Base
}

// NeedBase returns an error unless the base branch exists.
func (b *Buffer) NeedBase() error {
	switch {
	case b.Tips.Base != "", b.Git.Err() != nil:
		return b.Git.Err()
	case b.Base == "":
		return fmt.Errorf("%s has no base branch: make a first commit, or name the branch with --base", b.Git.Root)
	}
	return fmt.Errorf("the base branch %q does not exist: name another with --base, or with base_branch in .claude/vibecorp.yml", b.BaseName())
}

// Refresh finds the base and reads Tips, without asking the remote.
func (b *Buffer) Refresh() error {
	remotes := b.Git.Config.Remotes()
	// No more than is needed, as a repository may have thousands of branches.
	patterns := []string{ownRefs, branchRef, git.Tracking(b.Remote, Branch), "refs/heads/" + b.Base}
	for _, remote := range remotes {
		patterns = append(patterns, git.Tracking(remote, b.Base), git.Tracking(remote, "HEAD"))
	}
	b.refs = b.Git.Refs(patterns...)
	if b.Base == "" {
		b.Base, b.baseIsSure = b.findBase()
	}
	b.Tips = Tips{
		Base:      b.refs[git.Tracking(b.baseRemote, b.Base)].ID,
		LocalBase: b.refs["refs/heads/"+b.Base].ID,
		Remote:    b.refs[git.Tracking(b.Remote, Branch)].ID,
		Local:     b.refs[branchRef].ID,
		Pending:   b.refs[pendingRef].ID,
	}
	b.Upstream = nil
	for _, remote := range remotes {
		if remote != b.baseRemote {
			b.Upstream = append(b.Upstream, cmp.Or(b.refs[git.Tracking(remote, b.Base)].ID, b.refs[git.Tracking(remote, "HEAD")].ID))
		}
	}
	if b.Remote != "" && b.Tips.Base == "" && b.Tips.LocalBase != "" {
		// The remote lacks the base, and pushing notes must not publish its commits.
		b.Tips.Base = b.Git.Published(b.Remote, b.Tips.LocalBase)
		b.Tips.WorkBase = b.Tips.LocalBase
	}
	b.baseIsHere = b.Tips.Base == ""
	b.Tips.Base = cmp.Or(b.Tips.Base, b.Tips.LocalBase)
	return b.Git.Err()
}

func (b *Buffer) findBase() (name string, sure bool) {
	remote := git.Tracking(b.Remote, "")
	name, ok := strings.CutPrefix(b.refs[remote+"HEAD"].Target, remote)
	if ok && name != Branch {
		return name, true
	}
	for _, prefix := range []string{remote, "refs/heads/"} {
		for _, name := range []string{"main", "master", "develop", "trunk", b.Git.Config["init.defaultbranch"]} {
			if b.refs[prefix+name].ID != "" {
				return name, true
			}
		}
	}
	for name, ref := range b.refs {
		if ref.Current && name != branchRef {
			return strings.TrimPrefix(name, "refs/heads/"), false
		}
	}
	return "", false
}

// under returns the commits of the refs in a folder.
func (b *Buffer) under(folder string) []git.ID {
	var commits []git.ID
	for _, name := range slices.Sorted(maps.Keys(b.refs)) {
		if strings.HasPrefix(name, folder) {
			commits = append(commits, b.refs[name].ID)
		}
	}
	return commits
}

// addUnder gives each of the commits a ref in a folder.
func (b *Buffer) addUnder(folder string, commits ...git.ID) error {
	refs := map[string]git.ID{}
	for _, commit := range commits {
		refs[fmt.Sprintf("%s%.12s", folder, commit)] = commit
	}
	return b.setRefs(refs)
}

// clearUnder deletes the refs in a folder.
func (b *Buffer) clearUnder(folder string) {
	refs := map[string]git.ID{}
	for name := range b.refs {
		if strings.HasPrefix(name, folder) {
			refs[name] = ""
		}
	}
	b.Git.Check(b.setRefs(refs))
}

// setRefs points the refs at their commits, all or none. An empty ID deletes its ref.
func (b *Buffer) setRefs(refs map[string]git.ID) error {
	maps.DeleteFunc(refs, func(name string, commit git.ID) bool { return b.refs[name].ID == commit })
	if len(refs) == 0 {
		return nil
	}
	err := b.Git.SetRefs(refs)
	if err != nil {
		return err
	}
	b.refs = maps.Clone(b.refs) // a copy of the Buffer may be reading the old ones
	for name, commit := range refs {
		b.refs[name] = git.Ref{ID: commit}
	}
	maps.DeleteFunc(b.refs, func(_ string, ref git.Ref) bool { return ref.ID == "" })
	return nil
}
