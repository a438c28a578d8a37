package git

import (
	"context"
	"strings"
)

// Tracked lists the files in the index whose names end in suffix.
func (r *Repo) Tracked(ctx context.Context, suffix string) ([]string, error) {
	out, err := r.run(ctx, "ls-files", "-z", "--deduplicate", "--", "*"+suffix)
	return fields(out), err
}

// notProse limits a search to the files that are not Markdown.
var notProse = []string{"--", ":/", ":(top,exclude)*.md"}

// Words returns those of words that some file other than Markdown has as a whole
// word: in commit, or without one in the worktree.
func (r *Repo) Words(ctx context.Context, commit ID, words []string) (map[string]bool, error) {
	if len(words) == 0 {
		return nil, nil
	}
	args := []string{"grep", "-I", "-h", "-o", "-w", "-F", "--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules", "-f", "-"}
	if commit == "" {
		args = append(args, "--untracked")
	} else {
		args = append(args, string(commit))
	}
	out, err := r.do(ctx, call{args: append(args, notProse...), stdin: strings.Join(words, "\n") + "\n"})
	if exited(err, 1) {
		return nil, nil
	}
	found := map[string]bool{}
	for word := range strings.FieldsSeq(out) {
		found[word] = true
	}
	return found, err
}

// LogTouching is LogPatches for the changes in which a line
// that holds one of words comes or goes. The words must be free of punctuation but - and _.
func (r *Repo) LogTouching(ctx context.Context, span Span, words []string) ([]Commit, error) {
	args := []string{logFormat, "-p", "-U0", "--no-renames", "--no-ext-diff", "--no-textconv", "--src-prefix=a/", "--dst-prefix=b/", "-G" + strings.Join(words, "|")}
	out, err := r.log(ctx, span, args...)
	return parseLog(out), err
}
