package buffer

import (
	"path/filepath"
	"strings"
	"testing"
)

// Other tools compute the same IDs, so these must never change.
func TestRepoID(t *testing.T) {
	for root, want := range map[string]string{
		"/home/dev/app":         "app-720d8948",
		"/home/dev/my app":      "my_app-25b26472",
		"/home/dev/知見アプリ":       "_-991cd43d",
		"/home/dev/café (v2).x": "caf_v2_.x-27474c19",
	} {
		got := repoID(root)
		if got != want {
			t.Errorf("repoID(%q) = %q, want %q", root, got, want)
		}
	}
}

func TestWorktreeDir(t *testing.T) {
	home, xdg := t.TempDir(), t.TempDir()
	for _, c := range []struct{ xdg, home, want string }{
		{xdg, home, xdg},
		{"", home, filepath.Join(home, ".cache")},
		{"relative", home, filepath.Join(home, ".cache")},
		{"", "", ""},
	} {
		dir, err := worktreeDir(c.xdg, c.home, home)
		got, _, _ := strings.Cut(dir, filepath.FromSlash("/vibecorp/buffer-worktree/"))
		if got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("worktreeDir(%q, %q) = %q, %v; want it in %q", c.xdg, c.home, dir, err, c.want)
		}
	}
}
