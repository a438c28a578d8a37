package git

import (
	"os"
	"path/filepath"
	"testing"
)

func TestLeadsInside(t *testing.T) {
	r := &Repo{Root: t.TempDir()}
	if err := os.Mkdir(filepath.Join(r.Root, "web"), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(t.TempDir(), filepath.Join(r.Root, "web", "node_modules")); err != nil {
		t.Skip("no symlink can be made here:", err)
	}
	for file, want := range map[string]bool{
		"web/a.js": true, "new/folder/a.js": true, "web/node_modules": true,
		"web/node_modules/a.js": false, "web/node_modules/new/a.js": false, "../a.js": false,
	} {
		if got := r.leadsInside(file); got != want {
			t.Errorf("leadsInside(%q) = %v, want %v", file, got, want)
		}
	}
}
