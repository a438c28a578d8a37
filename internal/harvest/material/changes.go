package material

import (
	"slices"
	"strings"
	"sync"
	"time"

	"cc-canary/internal/harvest/git"
)

// A Scope says which of a repository's changes are the session's.
type Scope struct {
	Base, LocalBase git.ID
	Upstream        []git.ID // the base on other remotes, which a fork may lag behind
	User            git.Identity
	Since           time.Time // when the session began; zero if unknown
	Now             time.Time
	Harvested       string // how the message of a harvest's own commit starts
}

// Changes returns the session's changes, newest first: uncommitted work, the
// commits that the base lacks, and the user's commits since the session began. Some
// may be missing if a shallow clone is cut off before the branch left the base.
func Changes(g *git.Batch, scope Scope) (items []Item, cutOff bool) {
	head := g.Head()
	var commits []git.Commit
	var mine []git.ID
	var tracked, untracked []git.Patch
	var queries sync.WaitGroup
	queries.Go(func() { untracked = newFiles(g) })
	if head != "" {
		queries.Go(func() { tracked = g.Uncommitted(head) })
		queries.Go(func() { mine = sessionCommits(g, scope, head) })
		commits = g.LogPatches(git.Span{Tips: []git.ID{head}, Not: append([]git.ID{scope.Base}, scope.Upstream...)})
	}
	queries.Wait()
	mine = slices.DeleteFunc(mine, func(id git.ID) bool {
		return slices.ContainsFunc(commits, func(c git.Commit) bool { return c.ID == id })
	})
	commits = append(commits, g.LogPatches(git.Span{Tips: mine, Alone: true})...)
	commits = slices.DeleteFunc(commits, func(c git.Commit) bool { return strings.HasPrefix(c.Message, scope.Harvested) })
	slices.SortStableFunc(commits, func(a, b git.Commit) int { return b.Time.Compare(a.Time) })
	commits = slices.Insert(commits, 0, git.Commit{Time: scope.Now, Patches: slices.Concat(tracked, untracked)})
	var paths []string
	for i, c := range commits {
		if c.Root && g.Shallow {
			cutOff = true
			commits[i].Patches = nil // it would seem to add every file
		}
		for _, p := range commits[i].Patches {
			paths = append(paths, p.Path)
		}
	}
	generated := g.Generated(paths)
	for _, c := range commits {
		items = append(items, commitItems(c, g.Root, generated)...)
	}
	return items, cutOff
}

// sessionCommits returns the user's commits since the session began. They may
// be on the base by now, or on a branch since deleted.
func sessionCommits(g *git.Batch, scope Scope, head git.ID) []git.ID {
	if scope.Since.IsZero() {
		return nil
	}
	made := g.MadeHere(scope.Since)
	var ids []git.ID
	for _, c := range g.Log(git.Span{Tips: append(made, head, scope.Base, scope.LocalBase), Since: scope.Since}) {
		// A hosting service squashes under the user's name but another address.
		mine := strings.EqualFold(c.Author.Email, scope.User.Email) || c.Author.Name == scope.User.Name ||
			scope.User == git.Identity{} && slices.Contains(made, c.ID)
		if mine {
			ids = append(ids, c.ID)
		}
	}
	return ids
}
