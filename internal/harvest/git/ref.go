package git

import (
	"fmt"
	"slices"
	"strings"
)

// An ID names an object. The empty ID stands for one that does not exist.
type ID string

// Short returns the ID as people write it.
func (id ID) Short() string { return string(id[:min(len(id), 7)]) }

// oneID returns the ID that a command printed.
func oneID(out string) ID { return ID(strings.TrimSpace(out)) }

func ids(out string) []ID {
	var list []ID
	for id := range strings.FieldsSeq(out) {
		list = append(list, ID(id))
	}
	return list
}

// A Ref is a branch or a remote-tracking branch.
type Ref struct {
	ID      ID
	Target  string // the ref that a symbolic ref points to
	Current bool   // checked out in this worktree
}

// Refs returns the refs that match the patterns, by full name.
func (g *Batch) Refs(patterns ...string) map[string]Ref {
	args := []string{"for-each-ref", "--format=%(refname)%00%(objectname)%00%(symref)%00%(HEAD)"}
	refs := map[string]Ref{}
	for _, line := range lines(g.run(append(args, patterns...)...)) {
		f := strings.Split(line, "\x00")
		if len(f) == 4 {
			refs[f[0]] = Ref{ID(f[1]), f[2], f[3] == "*"}
		}
	}
	return refs
}

// Resolve returns the commit that rev names, or "" if it names none.
func (g *Batch) Resolve(rev string) ID {
	return oneID(g.do(call{args: []string{"rev-parse", "--quiet", "--verify", "--end-of-options", rev + "^{commit}"}, search: true}))
}

// Head returns the commit that the worktree is at, or "" before the first.
func (g *Batch) Head() ID { return g.Resolve("HEAD") }

// MergeBases returns the newest commits that tip shares with any of others, the best
// first. There are none if the history at hand does not join them. Empty IDs are ignored.
func (g *Batch) MergeBases(tip ID, others ...ID) []ID {
	if slices.Contains(others, tip) {
		return []ID{tip}
	}
	commits := []string{string(tip)}
	for _, id := range others {
		if id != "" && !slices.Contains(commits, string(id)) {
			commits = append(commits, string(id))
		}
	}
	key := strings.Join(commits, " ")
	known, _ := g.bases.Load(key)
	bases, _ := known.([]ID)
	// Where none was found, a shallow clone may have been deepened since.
	if len(bases) == 0 && len(commits) > 1 {
		bases = ids(g.do(call{args: append([]string{"merge-base", "--all"}, commits...), search: true}))
		g.bases.Store(key, bases)
	}
	return bases
}

// IsAncestor reports whether commit is one of tips, or in the history of one. The
// empty ID always is.
func (g *Batch) IsAncestor(commit ID, tips ...ID) bool {
	return commit == "" || slices.Contains(g.MergeBases(commit, tips...), commit)
}

// Published returns the newest of tip and its ancestors that is on a branch of
// remote ("*" for any), as last fetched; "" if none is.
func (g *Batch) Published(remote string, tip ID) ID {
	out := g.run("rev-list", "--boundary", string(tip), "--not", "--remotes="+remote, "--")
	if out == "" {
		return tip
	}
	_, boundary, _ := strings.Cut(out, "-")
	newest, _, _ := strings.Cut(boundary, "\n")
	return ID(newest)
}

// SetRefs points all of the refs at their commits, or none. An empty ID deletes
// its ref. Symbolic refs are replaced, not followed.
func (g *Batch) SetRefs(refs map[string]ID) error {
	var commands strings.Builder
	for ref, id := range refs {
		if id == "" {
			fmt.Fprintf(&commands, "delete %s\n", ref)
		} else {
			fmt.Fprintf(&commands, "update %s %s\n", ref, id)
		}
	}
	_, err := g.try(g.ctx, call{args: []string{"update-ref", "--no-deref", "-m", "session-harvest", "--stdin"}, stdin: commands.String()})
	return err
}

// MoveBranch points a branch at commit. Git refuses while a worktree has the
// branch checked out, or is rebasing it.
func (g *Batch) MoveBranch(branch string, commit ID) error {
	_, err := g.try(g.ctx, call{args: []string{"branch", "--force", "--no-track", branch, string(commit)}})
	return err
}

// ValidBranch reports whether name is safe to use as a branch in a refspec.
func ValidBranch(name string) bool {
	return name != "" && name[0] != '-' && !strings.Contains(name, "..") && !strings.ContainsAny(name, " \t\r\n~^:?*[\\")
}
