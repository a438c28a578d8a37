package material

import (
	"context"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cc-canary/internal/harvest/git"
	"cc-canary/internal/secret"
)

// unread says, by a file's name, why its diff would teach nothing.
var unread = [...]struct {
	reason string
	names  []string
}{
	{"lock file", []string{"*.lock", "*.lockb", "*-lock.json", "*-lock.yaml", "*.lock.json", "*.lockfile", "go.sum", "go.work.sum",
		"npm-shrinkwrap.json", ".terraform.lock.hcl", "Package.resolved"}},
	{"generated", []string{"*.min.js", "*.min.css", "*.map", "*.snap", "*.pb.go", "*_pb2.py", "*.generated.*", "*_generated.*",
		"*.gen.*", "*.g.dart", "*.svg"}},
}

func byName(file string) string {
	if secret.IsFile(file) {
		return "may hold secrets"
	}
	for _, dir := range []string{"node_modules", "vendor", "dist", "__pycache__", ".venv"} {
		if strings.Contains("/"+file, "/"+dir+"/") {
			return "generated"
		}
	}
	for _, kind := range unread {
		if slices.ContainsFunc(kind.names, func(pattern string) bool { return matches(pattern, file) }) {
			return kind.reason
		}
	}
	return ""
}

// ignored reports whether a change to file is no change of the session's: it
// is a report of canary's, or what the client and this bundle keep in a project.
func ignored(file string) bool {
	report := matches("cc-canary-*[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]*", file) &&
		slices.Contains([]string{".md", ".html", ".json"}, path.Ext(file))
	for _, skill := range []string{"cc-canary", "cc-canary-html", "session-harvest"} {
		if strings.HasPrefix(file, ".claude/skills/"+skill) || strings.HasPrefix(file, ".agents/skills/"+skill) {
			return true
		}
	}
	return report || file == ".claude/settings.local.json" || file == "skills-lock.json"
}

func matches(pattern, file string) bool {
	ok, _ := path.Match(pattern, path.Base(file)) // the patterns are constants
	return ok
}

// A filter tells the changes that are only named from those that are shown.
type filter struct{ generated map[string]bool }

func newFilter(ctx context.Context, repo *git.Repo, commits []git.Commit) (filter, error) {
	var paths []string
	for _, c := range commits {
		for _, p := range c.Patches {
			if p.Hunks != "" && byName(p.Path) == "" {
				paths = append(paths, p.Path)
			}
		}
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	generated, err := repo.Generated(ctx, paths)
	for _, p := range paths {
		if !generated[p] && declaresGenerated(fileStart(filepath.Join(repo.Root, p))) {
			generated[p] = true
		}
	}
	return filter{generated}, err
}

// reason says why the patch is not shown; "" if it is.
func (f filter) reason(p git.Patch) string {
	switch reason := byName(p.Path); {
	case reason != "":
		return reason
	case secret.IsFile(p.OldPath):
		return "may hold secrets"
	case p.Binary:
		return "binary or very large"
	case len(p.Hunks) > maxData && slices.Contains([]string{".csv", ".tsv", ".jsonl", ".ndjson", ".log", ".ipynb"}, path.Ext(p.Path)):
		return "data"
	case p.Deleted:
		return "deleted"
	case f.generated[p.Path], strings.HasPrefix(p.Hunks, "@@ -0,0 ") && declaresGenerated(prefix(p.Hunks, headSize)):
		return "generated"
	case p.Hunks == "" && p.OldPath != "":
		return "renamed from " + p.OldPath
	case p.Hunks == "":
		return "empty, or a new mode"
	}
	return ""
}

// Sizes, in bytes.
const (
	headSize = 400      // how far into a file it may say that it is generated
	maxData  = 16 << 10 // the largest change to a table or a log that is shown
	// An untracked file past this is a download or a dump, which would be
	// carried over for dozens of runs.
	maxUntracked = 1 << 20
)

func declaresGenerated(head string) bool {
	return strings.Contains(head, "@generated") || strings.Contains(head, "DO NOT EDIT") && strings.Contains(strings.ToLower(head), "generated")
}

// fileStart returns the start of an ordinary file, or "".
func fileStart(file string) string {
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	f, err := os.Open(file)
	if err != nil {
		return ""
	}
	defer f.Close() //nolint:errcheck // it was only read
	buf := make([]byte, headSize)
	n, _ := io.ReadFull(f, buf)
	return string(buf[:n])
}
