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
	renamed := repo.Batch(ctx).Renamed(git.Span{Tips: []git.ID{"HEAD"}, Since: oldest.AddDate(0, 0, -branchDays), Paths: slices.Collect(maps.Keys(missing))})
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
	g := s.Repo.Batch(ctx)
	files := s.goneFiles(g)
	ctx, cancel := context.WithTimeout(g.Context(), SearchTime)
	defer cancel()
	removed, err := s.removedNames(s.Repo.Batch(ctx))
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
func (s Search) goneFiles(g *git.Batch) map[string]bool {
	cited := map[string]bool{}
	for _, n := range s.Library.Notes {
		_, paths := named(n.Text)
		for _, file := range append(n.Files(), paths...) {
			if fs.ValidPath(file) && s.Library.Texts[file] == "" {
				cited[file] = cited[file] || slices.Contains(n.Evidence, file)
			}
		}
	}
	missing := s.missing(g, slices.Collect(maps.Keys(cited)))
	if len(missing) == 0 {
		return nil
	}
	span := git.Span{Tips: []git.ID{s.Base, s.Head}, Paths: missing}
	renamed := g.Renamed(span)
	deleted := s.missing(g, slices.Collect(maps.Values(renamed)))
	history := g.History(span)
	gone := map[string]bool{}
	for _, file := range missing {
		known := cited[file] || slices.ContainsFunc(history, func(c git.Change) bool { return c.New.Path == file })
		gone[file] = known && (renamed[file] == "" || slices.Contains(deleted, renamed[file]))
	}
	return gone
}

// missing returns those of files that neither this worktree nor the base has.
func (s Search) missing(g *git.Batch, files []string) []string {
	files = slices.DeleteFunc(files, func(file string) bool { return inCheckout(s.Repo, file) })
	names := make([]git.ID, len(files))
	for i, file := range files {
		names[i] = git.In(s.Base, file)
	}
	inBase := g.Read(names...)
	return slices.DeleteFunc(files, func(file string) bool {
		_, ok := inBase[git.In(s.Base, file)]
		return ok
	})
}

// removedNames returns the names in notes that the code lacks, each with the day
// on which a commit removed it. A name that the code never had, such as another
// program's flag, is none of them.
func (s Search) removedNames(g *git.Batch) (map[string]string, error) {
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
		present := g.Words(commit, slices.Sorted(maps.Keys(absent)))
		maps.DeleteFunc(absent, func(name string, _ bool) bool { return present[name] })
	}
	span := git.Span{Tips: []git.ID{s.Base, s.Head}}
	if !oldest.IsZero() {
		span.Since = oldest.AddDate(0, 0, -1) // the note's day is in its writer's time zone
	}
	removed := map[string]string{}
	const batch = 500 // names, which Windows must fit in a command line
	for names := range slices.Chunk(slices.Sorted(maps.Keys(absent)), batch) {
		for _, c := range g.LogTouching(span, names) {
			for _, name := range removedWords(c) {
				if absent[name] {
					removed[name] = max(removed[name], c.Time.In(s.Now.Location()).Format(time.DateOnly))
				}
			}
		}
	}
	return removed, g.Err()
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
