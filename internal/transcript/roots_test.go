package transcript

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestRoots(t *testing.T) {
	tests := []struct {
		configDirs, home string
		want             []string
	}{
		{"", "/h", []string{"/h/.claude/projects", "/h/.config/claude/projects"}},
		{"/my work, ~/b,,/my work/", "/h", []string{"/my work/projects", "/h/b/projects"}},
		{"", "", nil},
	}
	for _, tt := range tests {
		var got []string
		for _, root := range Roots(tt.configDirs, tt.home) {
			got = append(got, filepath.ToSlash(root))
		}
		if diff := cmp.Diff(tt.want, got); diff != "" {
			t.Errorf("Roots(%q, %q):\n%s", tt.configDirs, tt.home, diff)
		}
	}
}

func TestStartDir(t *testing.T) {
	tests := []struct{ cwd, log, want string }{
		{"/home/dev/my app/build/x", "/p/-home-dev-my-app/s.jsonl", "/home/dev/my app"},
		{"/home/dev/知見/docs", "/p/-home-dev---/s/subagents/agent-a.jsonl", "/home/dev/知見"},
		{"/home/dev/🐤/docs", "/p/-home-dev---/s.jsonl", "/home/dev/🐤"},
		{"/home/dev/application", "/p/-home-dev-app/s.jsonl", "/home/dev/application"},
		{"D:/app/src", "/p/d--app/s.jsonl", "D:/app"},
		{"/home/dev/app/build", "/p/renamed/s.jsonl", "/home/dev/app/build"},
	}
	for _, tt := range tests {
		if got := StartDir(tt.cwd, tt.log); got != tt.want {
			t.Errorf("StartDir(%q, %q) = %q, want %q", tt.cwd, tt.log, got, tt.want)
		}
	}
}
