package git

import (
	"slices"
	"strings"
	"time"
)

// A move is an entry of a reflog.
type move struct {
	to      ID
	parents []ID
	time    time.Time // of the commit
	action  string    // as "commit (amend)" or "pull origin main"
	outcome string    // as a commit's subject or "Fast-forward"
}

// reflog returns the latest moves of ref, newest first. Git need not keep any,
// and keeps none of a ref that is gone.
func (g *Batch) reflog(ref string) []move {
	out := g.run("log", "--walk-reflogs", "--ignore-missing", "--no-show-signature", "--max-count=500", "--format=%H%x00%P%x00%ct%x00%gs", ref, "--")
	var moves []move
	for _, line := range lines(out) {
		f := strings.Split(line, "\x00")
		if len(f) == 4 {
			action, outcome, _ := strings.Cut(f[3], ": ")
			moves = append(moves, move{ID(f[0]), ids(f[1]), parseTime(f[2]), action, outcome})
		}
	}
	return moves
}

// Visited returns commits that ref has lately been at.
func (g *Batch) Visited(ref string) []ID {
	var visited []ID
	for _, m := range g.reflog(ref) {
		visited = append(visited, m.to)
	}
	if len(visited) == 0 {
		return nil
	}
	// The walk leaves out where the ref was before its first entry, as after a clone.
	return append(visited, g.Resolve(ref+"@{1971-01-01}"))
}

// Received returns commits that a local branch has lately taken from upstream,
// which is a remote's branch, as in origin/main.
func (g *Batch) Received(ref, upstream string) []ID {
	var received []ID
	for _, m := range g.reflog(ref) {
		pulled := strings.HasPrefix(m.action, "pull") || strings.HasSuffix(m.action, upstream)
		_, onto, rebased := strings.Cut(m.outcome, " onto ")
		switch {
		case strings.HasPrefix(m.action, "commit"): // whatever its subject says
		case pulled && rebased:
			received = append(received, ID(onto))
		case pulled && strings.HasPrefix(m.outcome, "Merge made") && len(m.parents) > 1:
			received = append(received, m.parents[1])
		case pulled && m.outcome == "Fast-forward", m.action == "clone", strings.HasSuffix(m.outcome, upstream):
			received = append(received, m.to)
		}
	}
	return received
}

// Edited reports whether ref was last moved by a commit, a reset or a rebase.
func (g *Batch) Edited(ref string) bool {
	moves := g.reflog(ref)
	return len(moves) > 0 && slices.ContainsFunc([]string{"commit", "reset", "rebase"}, func(action string) bool {
		return strings.HasPrefix(moves[0].action, action)
	})
}

// MadeHere returns the commits that were made in this worktree since the given
// time, whether or not a branch still holds them.
func (g *Batch) MadeHere(since time.Time) []ID {
	var made []ID
	for _, m := range g.reflog("HEAD") {
		if strings.HasPrefix(m.action, "commit") && m.time.Unix() >= since.Unix() {
			made = append(made, m.to)
		}
	}
	return made
}
