package metric

import (
	"slices"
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

func TestCompareClients(t *testing.T) {
	if want := []string{"1.0.128", "2.1.9", "2.1.63", "2.1.117", "2.1.117.1"}; !slices.IsSortedFunc(want, CompareClients) {
		t.Errorf("%v is not in order", want)
	}
}

func TestVocabularyFitsItsSlots(t *testing.T) {
	if n := len(phrase.Vocabulary()); n > maxWords {
		t.Errorf("%d words, and room for %d", n, maxWords)
	}
}
