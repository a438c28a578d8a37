package buffer

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"cc-canary/internal/harvest/git"
)

// An Edit is a file's text before and after. "" stands for no file.
type Edit struct{ Before, After string }

// Commit stores a commit on parent that makes the edits, by path, and is on no
// branch yet. It is signed if the user's are. With hooks, it holds the files and
// the message as those leave them.
func (b *Buffer) Commit(ctx context.Context, parent git.ID, edits map[string]Edit, message string, hooks *Hooks) (git.ID, error) {
	entries, err := b.store(ctx, edits)
	if err != nil {
		return "", err
	}
	if hooks != nil {
		entries, message, err = hooks.beforeCommit(ctx, parent, entries, message)
		if err != nil {
			return "", err
		}
	}
	commit, err := b.commitOn(ctx, parent, entries, message, parent)
	if err != nil && b.signature().Sign {
		return "", fmt.Errorf("the commit failed, perhaps in signing: %w", err)
	}
	return commit, err
}

// Preview returns the diff that committing the edits on parent would make.
func (b *Buffer) Preview(ctx context.Context, parent git.ID, edits map[string]Edit) (string, error) {
	entries, err := b.store(ctx, edits)
	if err != nil || len(entries) == 0 {
		return "", err
	}
	tree, err := b.repo.WriteTree(ctx, parent, entries)
	if err != nil {
		return "", err
	}
	return b.repo.Diff(ctx, parent, tree)
}

// store writes the edited files to the repository's objects.
func (b *Buffer) store(ctx context.Context, edits map[string]Edit) ([]git.Entry, error) {
	var entries []git.Entry
	for _, path := range slices.Sorted(maps.Keys(edits)) {
		entry := git.Entry{Path: path, Mode: git.ModeFile}
		var err error
		switch edit := edits[path]; {
		case edit.After == "":
			entry.Mode = ""
		case edit.Before == "": // a filter may encrypt the files there
			entry.ID, err = b.repo.WriteFile(ctx, path, edit.After)
		default: // it was read as it is stored
			entry.ID, err = b.repo.WriteBlob(ctx, edit.After)
		}
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// commitOn stores a commit whose files are those of from, with entries replaced.
func (b *Buffer) commitOn(ctx context.Context, from git.ID, entries []git.Entry, message string, parents ...git.ID) (git.ID, error) {
	tree, err := b.repo.WriteTree(ctx, from, entries)
	if err != nil {
		return "", err
	}
	return b.repo.CommitTree(ctx, tree, message, b.signature(), parents...)
}
