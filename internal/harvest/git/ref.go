package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// An ID names an object. The empty ID stands for one that does not exist.
type ID string

// Short returns the ID as people write it.
func (id ID) Short() string { return string(id[:min(len(id), 7)]) }

// Null returns the ID by which git means no object, in a repository that has id.
func (id ID) Null() ID { return ID(strings.Repeat("0", len(id))) }

// A Ref is a branch or a remote-tracking branch.
type Ref struct {
	ID      ID
	Target  string // the ref that a symbolic ref points to
	Current bool   // checked out in this worktree
}

// Refs returns the refs that match the patterns, by full name.
func (r *Repo) Refs(ctx context.Context, patterns ...string) (map[string]Ref, error) {
	args := []string{"for-each-ref", "--format=%(refname)%00%(objectname)%00%(symref)%00%(HEAD)"}
	out, err := r.run(ctx, append(args, patterns...)...)
	refs := map[string]Ref{}
	for line := range strings.Lines(out) {
		if f := strings.Split(line, "\x00"); len(f) == 4 {
			refs[f[0]] = Ref{ID(f[1]), f[2], strings.HasPrefix(f[3], "*")}
		}
	}
	return refs, err
}

// Resolve returns the commit that rev names, or "" if it names none.
func (r *Repo) Resolve(ctx context.Context, rev string) (ID, error) {
	return r.optional(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", rev+"^{commit}")
}

// MergeBase returns the best common ancestor of a and b, or "" if the history
// at hand holds none.
func (r *Repo) MergeBase(ctx context.Context, a, b ID) (ID, error) {
	if a == b {
		return a, nil
	}
	if fork, ok := r.forks.Load([2]ID{a, b}); ok {
		return fork.(ID), nil
	}
	fork, err := r.optional(ctx, "merge-base", string(a), string(b))
	if fork != "" {
		r.forks.Store([2]ID{a, b}, fork)
	}
	return fork, err
}

// Contains reports whether commit is tip or one of its ancestors. Any tip
// contains the empty ID.
func (r *Repo) Contains(ctx context.Context, tip, commit ID) (bool, error) {
	if commit == "" {
		return true, nil
	}
	fork, err := r.MergeBase(ctx, commit, tip)
	return fork == commit, err
}

// optional runs a command that prints an ID, or exits with 1 if there is none.
func (r *Repo) optional(ctx context.Context, args ...string) (ID, error) {
	out, err := r.line(ctx, args...)
	if exited(err, 1) {
		return "", nil
	}
	return ID(out), err
}

// UpdateRef points ref at next, provided that it is still at old. With an
// empty old, the ref must not exist. A symbolic ref is replaced, not followed.
func (r *Repo) UpdateRef(ctx context.Context, ref string, next, old ID) error {
	_, err := r.run(ctx, "update-ref", "--no-deref", "-m", "session-harvest", ref, string(next), string(old))
	return err
}

// SetRefs points all of the refs at their commits, or none. An empty ID deletes
// its ref. Symbolic refs are replaced, not followed.
func (r *Repo) SetRefs(ctx context.Context, refs map[string]ID) error {
	var commands strings.Builder
	for ref, id := range refs {
		if id == "" {
			fmt.Fprintf(&commands, "delete %s\n", ref)
		} else {
			fmt.Fprintf(&commands, "update %s %s\n", ref, id)
		}
	}
	_, err := r.do(ctx, call{args: []string{"update-ref", "--no-deref", "-m", "session-harvest", "--stdin"}, stdin: commands.String()})
	return err
}

// reflogLimit is how many of a reflog's entries are read.
const reflogLimit = 200

// Reflog returns commits that ref has lately been at, as far as git recalls.
// Some may have been collected since.
func (r *Repo) Reflog(ctx context.Context, ref string) []ID {
	// The file also has what the ref was at before its first entry, as after a
	// clone, which git log does not show.
	data, _ := os.ReadFile(filepath.Join(r.CommonDir, "logs", ref)) // it is optional
	entries := string(data)
	if r.Config["extensions.refstorage"] == "reftable" {
		entries, _ = r.run(ctx, "log", "--walk-reflogs", "--no-show-signature", fmt.Sprint("--max-count=", reflogLimit), "--format=%H %H ", ref, "--") // so is the ref
	}
	var ids []ID
	for line := range strings.Lines(entries) {
		if f := strings.SplitN(line, " ", 3); len(f) == 3 {
			ids = append(ids, ID(f[0]), ID(f[1]))
		}
	}
	return ids[max(0, len(ids)-2*reflogLimit):]
}

// SetHead puts the worktree on the branch named by ref, leaving its files alone.
func (r *Repo) SetHead(ctx context.Context, ref string) error {
	_, err := r.run(ctx, "symbolic-ref", "HEAD", ref)
	return err
}

// ValidBranch reports whether name is safe to use as a branch in a refspec.
func ValidBranch(name string) bool {
	return name != "" && name[0] != '-' && !strings.Contains(name, "..") && !strings.ContainsAny(name, " \t\r\n~^:?*[\\")
}

// Published returns the newest of tip and its ancestors that is on a branch of
// remote, as last fetched; "" if none is.
func (r *Repo) Published(ctx context.Context, remote string, tip ID) (ID, error) {
	out, err := r.run(ctx, "rev-list", "--boundary", string(tip), "--not", "--remotes="+remote, "--")
	if out == "" {
		return tip, err
	}
	_, boundary, _ := strings.Cut(out, "-")
	newest, _, _ := strings.Cut(boundary, "\n")
	return ID(newest), err
}
