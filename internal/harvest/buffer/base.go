package buffer

import (
	"context"
	"fmt"
	"strings"

	"cc-canary/internal/harvest/git"
)

// Refresh finds the base and reads Tips, without asking the remote.
func (b *Buffer) Refresh(ctx context.Context) error {
	patterns := []string{"refs/heads", b.tracking("")}
	if b.Base != "" {
		patterns = []string{branchRef, "refs/heads/" + b.Base, b.tracking(Branch), b.tracking(b.Base), "refs/remotes/" + b.Base}
	}
	refs, err := b.repo.Refs(ctx, patterns...)
	if err != nil {
		return err
	}
	if b.Base == "" {
		b.Base, b.guessed = b.findBase(refs)
	} else if name, ok := strings.CutPrefix(b.Base, b.Remote+"/"); ok && refs["refs/remotes/"+b.Base].ID != "" {
		b.Base = name // it was given as origin/main
		return b.Refresh(ctx)
	}
	b.Tips = Tips{
		Base: refs[b.tracking(b.Base)].ID, LocalBase: refs["refs/heads/"+b.Base].ID,
		Remote: refs[b.tracking(Branch)].ID, Local: refs[branchRef].ID,
	}
	if b.Tips.Base == "" {
		b.Tips.Base = b.Tips.LocalBase
	}
	return nil
}

// tracking returns the ref that follows the remote's branch.
func (b *Buffer) tracking(branch string) string {
	return "refs/remotes/" + b.Remote + "/" + branch
}

func (b *Buffer) findBase(refs map[string]git.Ref) (name string, guessed bool) {
	if name, ok := strings.CutPrefix(refs[b.tracking("HEAD")].Target, b.tracking("")); ok && name != Branch {
		return name, false
	}
	for _, prefix := range []string{b.tracking(""), "refs/heads/"} {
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
	return fmt.Errorf("the base branch %q does not exist: name another with --base, or with base_branch in .claude/vibecorp.yml", b.Base)
}
