package scan

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"cc-canary/internal/transcript"
)

// projects finds out which folders are git worktrees, once for each.
type projects struct{ known sync.Map }

// of returns the project of the session that worked in cwd and wrote a log: the
// folder that it started in, or the repository that this is a linked worktree of.
func (p *projects) of(cwd, logPath string) string {
	dir := transcript.StartDir(cwd, logPath)
	known, ok := p.known.Load(dir)
	if !ok {
		known, _ = p.known.LoadOrStore(dir, linkedRepository(dir))
	}
	repository, _ := known.(string)
	return repository
}

func linkedRepository(dir string) string {
	const longestLink = 4096
	link := filepath.Join(dir, ".git")
	if !filepath.IsAbs(dir) {
		return dir
	}
	if info, err := os.Stat(link); err != nil || !info.Mode().IsRegular() || info.Size() > longestLink {
		return dir
	}
	content, err := os.ReadFile(link)
	gitDir, isLink := strings.CutPrefix(strings.TrimSpace(string(content)), "gitdir: ")
	if err != nil || !isLink {
		return dir
	}
	if !filepath.IsAbs(gitDir) {
		gitDir = filepath.Join(dir, gitDir)
	}
	// A submodule has such a file too, but is a project of its own.
	if common := filepath.Dir(gitDir); filepath.Base(common) == "worktrees" {
		return strings.TrimSuffix(filepath.ToSlash(filepath.Dir(common)), "/.git")
	}
	return dir
}
