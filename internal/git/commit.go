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

// Commit commits the files at paths, even ignored ones, and nothing else that
// is staged. The repository's hooks run.
func (r *Repo) Commit(ctx context.Context, paths []string, message string, by Signature) error {
	// Line ends are the caller's choice, so git need not warn of converting them.
	config := []string{"core.safecrlf=false", "maintenance.auto=false", "gc.auto=0"}
	add := append([]string{"update-index", "--add", "--"}, paths...)
	if _, err := r.do(ctx, call{config: config, args: add}); err != nil {
		return err
	}
	commit := append([]string{"commit", "--quiet", "--only", "--file=-"}, literal(paths)...)
	_, err := r.do(ctx, call{config: config, args: commit, env: by.env(), stdin: message + "\n"})
	return err
}
