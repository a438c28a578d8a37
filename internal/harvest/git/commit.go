package git

import (
	"context"
	"strings"
)

// A Signature says who makes a commit.
type Signature struct {
	Author, Committer Identity
	Sign              bool // CommitTree, unlike Commit, ignores commit.gpgSign
}

func (s Signature) env() []string {
	return []string{
		"GIT_AUTHOR_NAME=" + s.Author.Name, "GIT_AUTHOR_EMAIL=" + s.Author.Email,
		"GIT_COMMITTER_NAME=" + s.Committer.Name, "GIT_COMMITTER_EMAIL=" + s.Committer.Email,
	}
}

// CommitTree stores a commit that is on no branch yet. No hook runs.
func (r *Repo) CommitTree(ctx context.Context, tree ID, message string, by Signature, parents ...ID) (ID, error) {
	args := []string{"commit-tree", string(tree)}
	for _, p := range parents {
		args = append(args, "-p", string(p))
	}
	if by.Sign {
		args = append(args, "-S")
	}
	out, err := r.do(ctx, call{args: args, env: by.env(), stdin: message + "\n"})
	return ID(strings.TrimSpace(out)), err
}

// Add puts files in the index, even ignored ones.
func (r *Repo) Add(ctx context.Context, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	_, err := r.do(ctx, call{config: []string{anyLineEnds}, args: append([]string{"update-index", "--add", "--"}, paths...)})
	return err
}

// Line ends are the caller's choice, so git need not object to converting them.
const anyLineEnds = "core.safecrlf=false"

// Commit commits the tracked files at paths, and nothing else that is staged.
// The repository's hooks run.
func (r *Repo) Commit(ctx context.Context, paths []string, message string, by Signature) error {
	config := []string{anyLineEnds, "maintenance.auto=false", "gc.auto=0"}
	commit := append([]string{"commit", "--quiet", "--only", "--file=-"}, literal(paths)...)
	_, err := r.do(ctx, call{config: config, args: commit, env: by.env(), stdin: message + "\n"})
	return err
}
