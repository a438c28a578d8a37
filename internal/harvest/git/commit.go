package git

import (
	"context"
	"strings"
)

// A Signature says who makes a commit.
type Signature struct {
	Author, Committer Identity
	Sign              bool // git commit-tree ignores commit.gpgSign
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
