package record

import (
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

func TestVocabularyFitsItsSlots(t *testing.T) {
	if n := len(phrase.Vocabulary()); n > MaxWords {
		t.Errorf("%d words, and room for %d", n, MaxWords)
	}
}
