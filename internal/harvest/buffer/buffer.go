// Package buffer keeps the knowledge/buffer branch: it locks, fetches, commits
// and pushes it. It knows files and commits, not notes: how two edits of one
// file combine is the caller's to say.
//
// Commits are made with git's plumbing, which writes only objects, refs and
// temporary files, and so works in Claude Code's sandbox. A change goes
//
//	Lock, Fetch, Attach, Plan, Commit, Advance, Push.
//
// The branch also has a worktree in the cache, which other tools write to. It is
// brought up to date where it can be, with their uncommitted work intact, and is
// never needed. No other worktree is written to.
package buffer

import (
	"context"
	"path/filepath"
	"slices"

	"cc-canary/internal/harvest/git"
)

const (
	// Branch is where notes wait for the base.
	Branch = "knowledge/buffer"
	// SubjectPrefix starts the subject of every commit made for the buffer.
	SubjectPrefix = "chore(knowledge)"

	branchRef    = "refs/heads/" + Branch
	hooksRef     = branchRef + "-hooks" // exists while hooks run
	siblingState = ".harvest-state"
)

// Harvest's own refs, which git neither pushes nor fetches unasked.
const (
	ownRefs      = "refs/session-harvest/"
	pendingRef   = ownRefs + "pending"   // the local buffer, while the branch can't be moved to it
	takenRef     = ownRefs + "taken"     // the branch's last commit whose changes pendingRef has
	publishedRef = ownRefs + "published" // the remote's buffer, when it was last built on or pushed
	droppedRefs  = ownRefs + "dropped/"  // commits with notes that the remote had and gave up
)

// Options say where a buffer is and how it behaves.
type Options struct {
	Cache    string   // the user's cache folder
	StateDir string   // a folder for what must outlive the cache
	MainRoot string   // the repository's main worktree
	Base     string   // the base branch, as main or upstream/main; found out if empty
	Areas    []string // the folders and files that hold notes
	// Merge applies to target what side changed since ancestor. It can't fail,
	// and applying a change twice must be the same as applying it once.
	Merge func(ancestor, side, target string) string
}

// A Buffer is the buffer of one repository.
type Buffer struct {
	Dir    string // the worktree
	Remote string // "" without one
	Base   string
	Tips   Tips
	// Upstream has the base's commit on each of the other remotes, as last fetched.
	// In a fork, one of them is ahead of ours.
	Upstream []git.ID
	// Dropped are the commits that Keep has saved.
	Dropped []git.ID
	User    git.Identity

	opts       Options
	repo       *git.Repo // the user's worktree, whose files are only read
	baseRemote string
	// guessed is set when nothing but the current branch suggested the base.
	guessed bool
	// unpublished is set when the remote has no commit of the base's.
	unpublished bool
	// unwritable is why Lock found that the worktree can't be changed.
	unwritable error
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

	taken, published git.ID
}

// Open returns the buffer of repo. It changes nothing, and leaves Tips to
// Refresh, which a writer must call once it holds the lock.
func Open(ctx context.Context, repo *git.Repo, opts Options) (*Buffer, error) {
	root, err := filepath.EvalSymlinks(opts.MainRoot)
	if err != nil {
		return nil, err
	}
	b := &Buffer{
		Dir:    filepath.Join(opts.Cache, "vibecorp", worktreesFolder, RepoID(filepath.ToSlash(root))),
		Remote: chooseRemote(repo.Config),
		User:   repo.User(),
		opts:   opts,
		repo:   repo,
	}
	return b, b.setBase(ctx, opts.Base)
}

const worktreesFolder = "buffer-worktree"

func chooseRemote(config git.Config) string {
	remotes := config.Remotes()
	for _, name := range append([]string{"origin", config["remote.pushdefault"]}, remotes...) {
		if slices.Contains(remotes, name) {
			return name
		}
	}
	return ""
}
