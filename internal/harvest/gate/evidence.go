package gate

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/library"
)

// evidence returns what was cited, in the form in which it is recorded.
func (g Gate) evidence(ctx context.Context, cited []string) ([]string, error) {
	const most = 20
	if len(strings.Fields(strings.Join(cited, " "))) > 2*most || len(cited) > most {
		return nil, refuse("it cites more than %d things as evidence", most).so("keep those that show the lesson best")
	}
	var all []string
	for _, item := range cited {
		found, err := g.source(ctx, item)
		if err != nil {
			return nil, err
		}
		sources := []string{found}
		if words := strings.Fields(item); found == "" && len(words) > 1 {
			sources = nil // they may be parted by spaces alone
			for _, word := range words {
				found, err = g.source(ctx, word)
				if err != nil {
					return nil, err
				}
				sources = append(sources, found)
			}
		}
		if slices.Contains(sources, "") {
			return nil, refuse("the evidence %q does not exist", item).
				so("cite a file by its path from the repository's root, a commit, or the word %s", library.Conversation)
		}
		for _, s := range sources {
			if !slices.Contains(all, s) {
				all = append(all, s)
			}
		}
	}
	return all, nil
}

// source returns the file, the commit or the conversation that item names, or "".
func (g Gate) source(ctx context.Context, item string) (string, error) {
	if strings.EqualFold(item, library.Conversation) || item == "会話" {
		return library.Conversation, nil
	}
	if rev := strings.ToLower(strings.TrimPrefix(item, "commit ")); library.IsCommit(rev) {
		if id, err := g.Repo.Resolve(ctx, rev); err != nil || id != "" {
			return rev, err
		}
	}
	if rel, err := filepath.Rel(g.Repo.Root, item); err == nil {
		item = rel // a note must not show where someone's checkout is
	}
	item = path.Clean(filepath.ToSlash(item))
	file, _, _ := strings.Cut(strings.Replace(item, "#L", ":", 1), ":") // without a line number
	for _, name := range []string{item, file} {
		if !fs.ValidPath(name) || name == "." {
			continue
		}
		if _, err := os.Lstat(filepath.Join(g.Repo.Root, name)); err == nil || slices.Contains(g.Files, name) || g.Library.Texts[name] != "" {
			return name, nil
		}
		if found, err := g.Repo.Read(ctx, git.In(g.Base, name), git.In("HEAD", name)); err != nil || len(found) > 0 {
			return name, err
		}
	}
	return "", nil
}
