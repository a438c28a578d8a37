package hook

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cc-canary/internal/transcript"
)

// LookBack is how far a harvest reads other sessions: as long as the client keeps them by default.
const LookBack = 30 * 24 * time.Hour

// Harvested records that a harvest in some session has read the others up to a time.
func (r Records) Harvested(upTo time.Time, session string) {
	_ = write(r.file("harvested"), os.O_TRUNC, upTo.Format(time.RFC3339Nano)+" "+session) // at worst a harvest finds nothing new
}

// waiting counts the sessions, but for this one, in which the user has
// worked since the last harvest. A hook has time to open only the newest few.
func (d *delivery) waiting() int {
	const newest = 12
	data, _ := os.ReadFile(d.records.file("harvested")) // without it, all of them wait
	when, harvester, _ := strings.Cut(string(data), " ")
	harvested, _ := time.Parse(time.RFC3339Nano, when)

	// The client names a log's folder after the session's, so those of the
	// project's subfolders and worktrees start with the project's name.
	projects := filepath.Dir(filepath.Dir(d.Transcript))
	project, _, _ := strings.Cut(filepath.Base(filepath.Dir(d.Transcript)), "--claude-worktrees-")
	names, _ := fs.Glob(os.DirFS(projects), project+"*/*.jsonl") // what can't be listed is not counted
	modified := map[string]time.Time{}
	for _, name := range names {
		info, err := os.Stat(filepath.Join(projects, name))
		if err == nil && info.ModTime().After(harvested) && d.Now.Sub(info.ModTime()) < LookBack &&
			info.Name() != filepath.Base(d.Transcript) && info.Name() != harvester+".jsonl" {
			modified[filepath.Join(projects, name)] = info.ModTime()
		}
	}
	logs := slices.SortedFunc(maps.Keys(modified), func(a, b string) int { return modified[b].Compare(modified[a]) })
	return len(slices.DeleteFunc(logs[:min(len(logs), newest)], func(log string) bool { return !d.repo.typedIn(log) }))
}

// typedIn reports whether a log begins with a person's words in this repository.
func (c checkout) typedIn(log string) bool {
	const start = 64 << 10
	file, err := os.Open(log)
	if err != nil {
		return false
	}
	defer file.Close() //nolint:errcheck // it is only read
	typed := false
	err = transcript.ReadRange(file, 0, start, func(e *transcript.Event) {
		if !typed && !e.Agent && (e.Kind == transcript.Prompt || e.Kind == transcript.Plan) {
			typed = c.worktreeOf(e.Cwd).root != ""
		}
	})
	return typed && err == nil
}
