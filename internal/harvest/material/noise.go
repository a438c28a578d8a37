package material

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"cc-canary/internal/harvest/git"
	"cc-canary/internal/secret"
)

// Globs for the files whose diff would teach nothing.
var (
	lockFiles = []string{"**/*{.lock,.lockb,-lock.json,-lock.yaml,.lock.json,.lockfile}", "**/{go.sum,go.work.sum,npm-shrinkwrap.json,.terraform.lock.hcl,Package.resolved}"}
	built     = []string{
		"**/*{.min.js,.min.css,.map,.snap,.pb.go,_pb2.py,.generated.*,_generated.*,.gen.*,.g.dart,.svg}",
		"**/{node_modules,vendor,dist,__pycache__,.venv}/**/*",
	}
	// These are no change of the session's: canary's reports, and what the client and this bundle keep in a project.
	ignored = []string{
		"**/cc-canary-*[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]*.{md,html,json}",
		"{.claude,.agents}/skills/{cc-canary,session-harvest}*{,/**}", ".claude/settings.local.json", "skills-lock.json",
	}
)

func matches(file string, globs ...string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, file) })
}

// byName says why a file is only named, if its name tells.
func byName(file string) string {
	switch {
	case secret.IsFile(file):
		return "may hold secrets"
	case matches(file, built...):
		return "generated"
	case matches(file, lockFiles...):
		return "lock file"
	}
	return ""
}

// whyUnread says why a patch is only named; "" if it is shown. generated is what git's attributes say.
func whyUnread(p git.Patch, root string, generated bool) string {
	reason := byName(p.Path)
	switch {
	case reason != "":
		return reason
	case secret.IsFile(p.OldPath):
		return "may hold secrets"
	case p.Binary:
		return "binary or very large"
	case len(p.Hunks) > maxData && matches(p.Path, "**/*.{csv,tsv,jsonl,ndjson,log,ipynb}"):
		return "data"
	case p.Deleted:
		return "deleted"
	case p.Hunks == "" && p.OldPath != "":
		return "renamed from " + p.OldPath
	case p.Hunks == "":
		return "no text, or only a new mode"
	case generated, declaresGenerated(readStart(filepath.Join(root, p.Path), headSize)),
		strings.HasPrefix(p.Hunks, "@@ -0,0 ") && declaresGenerated(prefix(p.Hunks, headSize)): // it may be gone by now
		return "generated"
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

// readStart returns up to size bytes of an ordinary file, or "". It follows no
// symlink, as that may lead out of the repository.
func readStart(file string, size int64) string {
	info, err := os.Lstat(file)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	f, err := os.Open(file)
	if err != nil {
		return ""
	}
	defer f.Close() //nolint:errcheck // it was only read
	data, _ := io.ReadAll(io.LimitReader(f, size))
	return string(data)
}
