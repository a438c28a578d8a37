package buffer

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"cc-canary/internal/harvest/git"
)

// apply makes the changes to target's files, in order, and returns the entries
// of the files that end up different.
func (b *Buffer) apply(ctx context.Context, changes []git.Change, target git.ID) ([]git.Entry, error) {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c git.Change) bool { return inLock(c.New.Path) })
	var names []git.ID
	for _, c := range changes {
		names = append(names, c.Old.ID, c.New.ID, git.In(target, c.New.Path))
	}
	blobs, err := b.repo.Read(ctx, names...)
	if err != nil {
		return nil, err
	}
	// A version is a file as it stands so far. One that was merged is not stored yet.
	type version struct {
		entry  git.Entry
		text   string
		merged bool
	}
	files := map[string]version{}
	for _, c := range changes {
		path := c.New.Path
		ancestor, edited := blobs[c.Old.ID], blobs[c.New.ID]
		current := blobs[git.In(target, path)]
		if v, ok := files[path]; ok {
			current = v.text
		}
		switch {
		case current == edited:
		case current == ancestor, strings.HasPrefix(path, siblingState+"/"): // a bookmark: the last one set stands
			files[path] = version{entry: c.New, text: edited}
		case isMarkdown(path) || path == ".gitignore":
			files[path] = version{text: b.opts.Merge(ancestor, edited, current), merged: true}
		default:
			return nil, fmt.Errorf("%s, which holds no notes, differs between %s and %s: merge them by hand in %s",
				path, Branch, target.Short(), b.Dir)
		}
	}
	var entries []git.Entry
	for _, path := range slices.Sorted(maps.Keys(files)) {
		v := files[path]
		if v.text == blobs[git.In(target, path)] {
			continue
		}
		if v.merged {
			id, err := b.repo.WriteBlob(ctx, v.text)
			if err != nil {
				return nil, err
			}
			v.entry = git.Entry{Path: path, Mode: git.ModeFile, ID: id}
		}
		entries = append(entries, v.entry)
	}
	return entries, nil
}

// inLock reports whether path is in the lock's folder, which another tool may have committed.
func inLock(path string) bool { return strings.HasPrefix(path, lockName+"/") }

func isMarkdown(path string) bool { return strings.EqualFold(filepath.Ext(path), ".md") }
