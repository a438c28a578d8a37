package record

import (
	"path"
	"testing"

	"cc-canary/internal/phrase"
)

func TestRepositoryOf(t *testing.T) {
	for dir, want := range map[string]string{
		"/home/dev/app":                           "/home/dev/app",
		"/home/dev/app/.claude/worktrees/x/src":   "/home/dev/app",
		`d:\app\.worktrees\x`:                     "D:/app",
		"/home/dev/.claude-worktrees/app/x":       "/home/dev/.claude-worktrees/app",
		"/home/dev/conductor/workspaces/app/oslo": "/home/dev/conductor/workspaces/app",
		"/home/dev/.claude":                       "/home/dev/.claude",
	} {
		if got := repositoryOf(cleanPath(dir)); got != want {
			t.Errorf("repositoryOf(%q) = %q, want %q", dir, got, want)
		}
	}
}

func TestCleanPathIsPathClean(t *testing.T) {
	paths := []string{"a", ".", "/"}
	for i := 0; len(paths[i]) < 7; i++ {
		paths = append(paths, paths[i]+"a", paths[i]+".", paths[i]+"/")
	}
	for _, p := range paths {
		if got, want := cleanPath(p), path.Clean(p); got != want {
			t.Errorf("cleanPath(%q) = %q, want %q", p, got, want)
		}
	}
}

func TestVocabularyFitsItsSlots(t *testing.T) {
	if n := len(phrase.Vocabulary()); n > MaxWords {
		t.Errorf("%d words, and room for %d", n, MaxWords)
	}
}
