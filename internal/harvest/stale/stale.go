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
	// never is later than any note's date.
	never = "9999-12-31"
)

// Follow gives the notes the new names of the cited files that the checkout lacks. If
// that takes too long, or fails, the notes are only found by their old names.
func Follow(ctx context.Context, repo *git.Repo, notes []library.Note) {
	var missing []string
	oldest := never
	for _, n := range notes {
		files := notInCheckout(repo, n.Files())
		if len(files) > 0 && n.Date != "" {
			missing = append(missing, files...)
			oldest = min(oldest, n.Date)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, followTime)
	defer cancel()
	renamed := repo.Batch(ctx).Renamed(git.Span{Tips: []git.ID{"HEAD"}, Since: daysBefore(oldest, branchDays), Paths: missing})
	for i, n := range notes {
		for _, file := range n.Files() {
			if renamed[file] != "" {
				notes[i].Renamed = append(notes[i].Renamed, renamed[file])
			}
		}
	}
}

// notInCheckout returns those of files that the checkout could have, and has not.
func notInCheckout(repo *git.Repo, files []string) []string {
	return slices.DeleteFunc(files, func(file string) bool {
		_, err := os.Lstat(filepath.Join(repo.Root, file))
		return err == nil || !fs.ValidPath(file)
	})
}

// daysBefore counts back from a note's date. An undated note may be of any age.
func daysBefore(date string, days int) time.Time {
	day, err := time.Parse(time.DateOnly, date)
	if err != nil {
		return time.Time{}
	}
	return day.AddDate(0, 0, -days)
}

// A Note cites files, or names flags, functions or commands, which are gone.
type Note struct {
	library.Note
	Gone []string `json:"gone"`
}

// Find returns the notes about something that neither the base nor the checkout
// has. If it runs out of time it has checked only their files, and whole is false.
func Find(g *git.Batch, base git.ID, lib *library.Library, zone *time.Location) (stale []Note, whole bool) {
	subjects := make([][]string, len(lib.Notes))
	files := map[string]bool{} // whether it is evidence
	names := map[string]bool{}
	oldest := never
	for i, n := range lib.Notes {
		words, paths := named(n.Text)
		subjects[i] = slices.Concat(n.Files(), paths, words)
		for _, file := range append(n.Files(), paths...) {
			files[file] = files[file] || slices.Contains(n.Evidence, file)
		}
		for _, word := range words {
			names[word] = true
			oldest = min(oldest, n.Date)
		}
	}
	maps.DeleteFunc(files, func(file string, _ bool) bool { return lib.Texts[file] != "" })
	maps.DeleteFunc(names, func(name string, _ bool) bool { return files[name] }) // as Makefile is
	goneOn, whole := removedNames(g, base, names, daysBefore(oldest, 1), zone)    // a note's day is in its writer's zone
	for _, file := range deletedFiles(g, base, files) {
		goneOn[file] = never
	}
	stale = []Note{}
	for i, n := range lib.Notes {
		var gone []string
		for _, subject := range subjects[i] {
			// A note written after the removal knows of it.
			outdated := goneOn[subject] != "" && goneOn[subject] >= n.Date
			if strings.Contains(n.Text, "--"+subject) {
				subject = "--" + subject
			}
			if outdated && !slices.Contains(gone, subject) {
				gone = append(gone, subject)
			}
		}
		if len(gone) > 0 {
			stale = append(stale, Note{n, gone})
		}
	}
	return stale, whole
}

// deletedFiles returns those of the files that were deleted, and not merely renamed.
// One that is not cited as evidence, but stands in a note's text, may be any path,
// so it counts only if the history has had it.
func deletedFiles(g *git.Batch, base git.ID, cited map[string]bool) []string {
	missing := func(files []string) []string {
		files = notInCheckout(g.Repo, files)
		names := make([]git.ID, len(files))
		for i, file := range files {
			names[i] = git.In(base, file)
		}
		inBase := g.Read(names...)
		return slices.DeleteFunc(files, func(file string) bool {
			_, found := inBase[git.In(base, file)]
			return found
		})
	}
	span := git.Span{Tips: []git.ID{base, "HEAD"}, Paths: missing(slices.Collect(maps.Keys(cited)))}
	if len(span.Paths) == 0 {
		return nil
	}
	renamed := g.Renamed(span)
	deletedSince := missing(slices.Collect(maps.Values(renamed)))
	history := g.History(span)
	return slices.DeleteFunc(span.Paths, func(file string) bool {
		known := cited[file] || slices.ContainsFunc(history, func(c git.Change) bool { return c.New.Path == file })
		return !known || renamed[file] != "" && !slices.Contains(deletedSince, renamed[file])
	})
}

// removedNames returns those of the names that the code lacks, each with the day
// on which a commit last removed it. A name that the code never had, such as
// another program's flag, is none of them.
func removedNames(g *git.Batch, base git.ID, names map[string]bool, since time.Time, zone *time.Location) (removed map[string]string, whole bool) {
	ctx, cancel := context.WithTimeout(g.Context(), SearchTime)
	defer cancel()
	search := g.Batch(ctx)
	for _, commit := range []git.ID{"", base} {
		for present := range search.Words(commit, slices.Collect(maps.Keys(names))) {
			delete(names, present)
		}
	}
	removed = map[string]string{}
	const most = 500 // names, which Windows must fit in a command line
	for some := range slices.Chunk(slices.Sorted(maps.Keys(names)), most) {
		for _, c := range search.LogTouching(git.Span{Tips: []git.ID{base, "HEAD"}, Since: since}, some) {
			for _, name := range removedWords(c) {
				if names[name] {
					removed[name] = max(removed[name], c.Time.In(zone).Format(time.DateOnly))
				}
			}
		}
	}
	whole = !errors.Is(search.Err(), context.DeadlineExceeded)
	if whole {
		g.Check(search.Err())
	}
	return removed, whole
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
