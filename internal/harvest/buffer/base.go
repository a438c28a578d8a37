package buffer

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cc-canary/internal/harvest/git"
)

// Refresh finds the base and reads Tips, without asking the remote.
func (b *Buffer) Refresh(ctx context.Context) error {
	refs, err := b.repo.Refs(ctx, b.refPatterns()...)
	if err != nil {
		return err
	}
	if b.Base == "" {
		b.Base, b.guessed = b.findBase(refs)
	}
	b.Tips = Tips{
		Base:      cmp.Or(refs[tracking(b.baseRemote, b.Base)].ID, refs["refs/heads/"+b.Base].ID),
		LocalBase: refs["refs/heads/"+b.Base].ID,
		Remote:    refs[tracking(b.Remote, Branch)].ID,
		Local:     refs[branchRef].ID,
		Pending:   refs[pendingRef].ID,
		taken:     refs[takenRef].ID,
		published: refs[publishedRef].ID,
	}
	b.Upstream = nil
	for _, remote := range b.repo.Config.Remotes() {
		if remote != b.baseRemote {
			b.Upstream = append(b.Upstream, cmp.Or(refs[tracking(remote, b.Base)].ID, refs[tracking(remote, "HEAD")].ID))
		}
	}
	b.Dropped = nil
	for _, name := range slices.Sorted(maps.Keys(refs)) {
		if strings.HasPrefix(name, droppedRefs) {
			b.Dropped = append(b.Dropped, refs[name].ID)
		}
	}
	b.unpublished = false
	if b.Remote == "" || b.Tips.Base == "" || refs[tracking(b.baseRemote, b.Base)].ID != "" {
		return nil
	}
	// The base is only here, and pushing notes must not publish its commits.
	published, err := b.repo.Published(ctx, b.Remote, b.Tips.Base)
	b.unpublished = published == ""
	b.Tips.Base = cmp.Or(published, b.Tips.Base)
	b.Tips.WorkBase = b.Tips.LocalBase
	return err
}

// refPatterns asks for no more than is needed, as a repository may have thousands of branches.
func (b *Buffer) refPatterns() []string {
	patterns := []string{ownRefs, branchRef, tracking(b.Remote, Branch), "refs/heads/" + b.Base}
	for _, remote := range b.repo.Config.Remotes() {
		patterns = append(patterns, tracking(remote, b.Base), tracking(remote, "HEAD"))
	}
	return patterns
}

// tracking returns the ref that follows a remote's branch.
func tracking(remote, branch string) string { return "refs/remotes/" + remote + "/" + branch }

// setBase takes a branch's name, which may start with a remote's, as in upstream/main.
func (b *Buffer) setBase(ctx context.Context, name string) error {
	b.Base = name
	b.baseRemote = b.Remote
	for _, remote := range b.repo.Config.Remotes() {
		branch, ok := strings.CutPrefix(name, remote+"/")
		if !ok {
			continue
		}
		// A branch may be called upstream/main itself.
		refs, err := b.repo.Refs(ctx, tracking(b.Remote, name))
		if err != nil {
			return err
		}
		if len(refs) == 0 {
			b.Base = branch
			b.baseRemote = remote
		}
	}
	if name != "" && (!git.ValidBranch(b.Base) || b.Base == Branch) {
		return fmt.Errorf("%q can't be the base branch", name)
	}
	return nil
}

// BaseName returns what Options.Base must be to get the same base again.
func (b *Buffer) BaseName() string {
	if b.baseRemote == b.Remote {
		return b.Base
	}
	return b.baseRemote + "/" + b.Base
}

func (b *Buffer) findBase(refs map[string]git.Ref) (name string, guessed bool) {
	remote := tracking(b.Remote, "")
	if name, ok := strings.CutPrefix(refs[remote+"HEAD"].Target, remote); ok && name != Branch {
		return name, false
	}
	for _, prefix := range []string{remote, "refs/heads/"} {
		for _, name := range []string{"main", "master", "develop", "trunk", b.repo.Config["init.defaultbranch"]} {
			if refs[prefix+name].ID != "" {
				return name, false
			}
		}
	}
	for name, ref := range refs {
		if ref.Current && name != branchRef {
			return strings.TrimPrefix(name, "refs/heads/"), true
		}
	}
	return "", true
}

// NeedBase returns an error unless the base branch exists.
func (b *Buffer) NeedBase() error {
	switch {
	case b.Tips.Base != "":
		return nil
	case b.Base == "":
		return fmt.Errorf("%s has no base branch: make a first commit, or name the branch with --base", b.repo.Root)
	}
	return fmt.Errorf("the base branch %q does not exist: name another with --base, or with base_branch in .claude/vibecorp.yml", b.BaseName())
}
