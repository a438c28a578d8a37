package harvest

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// followTime bounds the search for a file's former names, which a hook waits for.
	followTime = time.Second
	// branchDays is how long before a note its file may have been renamed on another branch.
	branchDays = 30
)

// citations holds the paths that notes cite, each with the day of its oldest note.
type citations map[string]string

func (c citations) add(paths []string, day string) {
	for _, path := range paths {
		if day != "" && (c[path] == "" || day < c[path]) && !strings.ContainsAny(path, "*?{") {
			c[path] = day
		}
	}
}

// formerNames returns a test of whether a cited path, which the checkout lacks,
// is file or its folder before a committed rename. The history is searched only
// if some cited path is missing, and only as far back as the notes that cite one.
func (p *Project) formerNames(ctx context.Context, file string, cited citations) func(path string) bool {
	missing := func(path string) bool {
		_, err := os.Lstat(filepath.Join(p.repo.Root, path))
		return err != nil
	}
	oldest := ""
	for path, day := range cited {
		if (oldest == "" || day < oldest) && missing(path) {
			oldest = day
		}
	}
	var names []string
	if since, err := time.Parse(time.DateOnly, oldest); err == nil {
		ctx, cancel := context.WithTimeout(ctx, followTime)
		defer cancel()
		names, _ = p.repo.FormerNames(ctx, file, since.AddDate(0, 0, -branchDays)) // the notes under its own name are still shown
	}
	return func(path string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name+"/", path+"/") }) && missing(path)
	}
}
