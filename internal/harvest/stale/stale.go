// Package stale holds notes against the code: it finds those that are about
// something which is gone, and follows their files through renames.
package stale

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/library"
)

const (
	// SearchTime bounds the search of the code and its history for the notes' names.
	SearchTime = 20 * time.Second
	// followTime bounds the search for renames, which a hook waits for.
	followTime = time.Second
	// branchDays is how long before a note its file may have been renamed on another branch.
	branchDays = 30
)

// Follow gives the notes the new names of the cited files that the checkout lacks. If
// that takes too long, or fails, the notes are only found by their old names.
func Follow(ctx context.Context, repo *git.Repo, notes []library.Note) {
	missing := map[string]bool{}
	oldest := time.Now()
	for _, n := range notes {
		day, _ := time.Parse(time.DateOnly, n.Date)
		for _, file := range n.Files() {
			if !day.IsZero() && fs.ValidPath(file) && !inCheckout(repo, file) {
				missing[file] = true
				oldest = earlier(oldest, day)
			}
		}
	}
	ctx, cancel := context.WithTimeout(ctx, followTime)
	defer cancel()
	renamed, _ := repo.Renamed(ctx, git.Span{Tips: []git.ID{"HEAD"}, Since: oldest.AddDate(0, 0, -branchDays), Paths: slices.Collect(maps.Keys(missing))})
	for i, n := range notes {
		for _, file := range n.Files() {
			if renamed[file] != "" {
				notes[i].Renamed = append(notes[i].Renamed, renamed[file])
			}
		}
	}
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

func inCheckout(repo *git.Repo, file string) bool {
	_, err := os.Lstat(filepath.Join(repo.Root, file))
	return err == nil
}

// A Note cites files, or names flags, functions or commands, which are gone.
type Note struct {
	library.Note
	Gone []string `json:"gone"`
}

// A Search looks at the code of a checkout and of the base.
type Search struct {
	Repo    *git.Repo
	Base    git.ID
	Head    git.ID
	Library *library.Library
	Now     time.Time
}

// Run returns the notes about something that neither the base nor the checkout has.
// If it runs out of time it has checked only their files, and whole is false.
func (s Search) Run(ctx context.Context) (stale []Note, whole bool, err error) {
	files, err := s.goneFiles(ctx)
	if err != nil {
		return nil, false, err
	}
	ctx, cancel := context.WithTimeout(ctx, SearchTime)
	defer cancel()
	removed, err := s.removedNames(ctx)
	if err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return nil, false, err
	}
	stale = []Note{}
	for _, n := range s.Library.Notes {
		var gone []string
		names, paths := named(n.Text)
		for _, file := range append(n.Files(), paths...) {
			if files[file] && !slices.Contains(gone, file) {
				gone = append(gone, file)
			}
		}
		for _, name := range names {
			// A note written after the removal knows of it.
			if removed[name] == "" || removed[name] < n.Date {
				continue
			}
			if strings.Contains(n.Text, "--"+name) {
				name = "--" + name
			}
			gone = append(gone, name)
		}
		if len(gone) > 0 {
			stale = append(stale, Note{n, gone})
		}
	}
	return stale, err == nil, nil
}

// goneFiles returns the files that notes cite or name, and that were deleted and
// not merely renamed. A path in a note's text may be any path, so it counts only
// if the history has had it.
func (s Search) goneFiles(ctx context.Context) (map[string]bool, error) {
	cited := map[string]bool{}
	for _, n := range s.Library.Notes {
		_, paths := named(n.Text)
		for _, file := range append(n.Files(), paths...) {
			if fs.ValidPath(file) && s.Library.Texts[file] == "" {
				cited[file] = cited[file] || slices.Contains(n.Evidence, file)
			}
		}
	}
	missing, err := s.missing(ctx, slices.Collect(maps.Keys(cited)))
	if err != nil || len(missing) == 0 {
		return nil, err
	}
	span := git.Span{Tips: []git.ID{s.Base, s.Head}, Paths: missing}
	renamed, err := s.Repo.Renamed(ctx, span)
	if err != nil {
		return nil, err
	}
	deleted, err := s.missing(ctx, slices.Collect(maps.Values(renamed)))
	if err != nil {
		return nil, err
	}
	history, err := s.Repo.History(ctx, span)
	gone := map[string]bool{}
	for _, file := range missing {
		known := cited[file] || slices.ContainsFunc(history, func(c git.Change) bool { return c.New.Path == file })
		gone[file] = known && (renamed[file] == "" || slices.Contains(deleted, renamed[file]))
	}
	return gone, err
}

// missing returns those of files that neither this worktree nor the base has.
func (s Search) missing(ctx context.Context, files []string) ([]string, error) {
	files = slices.DeleteFunc(files, func(file string) bool { return inCheckout(s.Repo, file) })
	names := make([]git.ID, len(files))
	for i, file := range files {
		names[i] = git.In(s.Base, file)
	}
	inBase, err := s.Repo.Read(ctx, names...)
	return slices.DeleteFunc(files, func(file string) bool {
		_, ok := inBase[git.In(s.Base, file)]
		return ok
	}), err
}

// removedNames returns the names in notes that the code lacks, each with the day
// on which a commit removed it. A name that the code never had, such as another
// program's flag, is none of them.
func (s Search) removedNames(ctx context.Context) (map[string]string, error) {
	absent := map[string]bool{}
	oldest := s.Now
	for _, n := range s.Library.Notes {
		names, _ := named(n.Text)
		for _, name := range names {
			absent[name] = true
			day, _ := time.Parse(time.DateOnly, n.Date) // an undated note may be of any age
			oldest = earlier(oldest, day)
		}
	}
	for _, commit := range []git.ID{"", s.Base} {
		present, err := s.Repo.Words(ctx, commit, slices.Sorted(maps.Keys(absent)))
		if err != nil {
			return nil, err
		}
		maps.DeleteFunc(absent, func(name string, _ bool) bool { return present[name] })
	}
	span := git.Span{Tips: []git.ID{s.Base, s.Head}}
	if !oldest.IsZero() {
		span.Since = oldest.AddDate(0, 0, -1) // the note's day is in its writer's time zone
	}
	removed := map[string]string{}
	const batch = 500 // names, which Windows must fit in a command line
	for names := range slices.Chunk(slices.Sorted(maps.Keys(absent)), batch) {
		commits, err := s.Repo.LogTouching(ctx, span, names)
		if err != nil {
			return nil, err
		}
		for _, c := range commits {
			for _, name := range removedWords(c) {
				if absent[name] {
					removed[name] = max(removed[name], c.Time.In(s.Now.Location()).Format(time.DateOnly))
				}
			}
		}
	}
	return removed, nil
}

// removedWords returns the words in the lines of code that a commit takes out.
func removedWords(c git.Commit) []string {
	var removed []string
	for _, patch := range c.Patches {
		for line := range strings.Lines(patch.Hunks) {
			if strings.HasPrefix(line, "-") && !strings.HasSuffix(patch.Path, ".md") {
				removed = append(removed, word().FindAllString(line, -1)...)
			}
		}
	}
	return removed
}
