package git_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/harvest/git"
)

func TestRenamed(t *testing.T) {
	dir := t.TempDir()
	for _, file := range []string{"once.go", "twice.go", "staged.go", "deleted.go", "old/a.go"} {
		err := os.MkdirAll(filepath.Join(dir, filepath.Dir(file)), 0o777)
		if err != nil {
			t.Fatal(err)
		}
		err = os.WriteFile(filepath.Join(dir, file), []byte(file), 0o666)
		if err != nil {
			t.Fatal(err)
		}
	}
	repo := repoAfter(t, dir,
		"init", "add .", "commit -m Add",
		"mv once.go 一度.go", "mv twice.go between.go", "mv old new", "rm deleted.go", "commit -m Move",
		"mv between.go new/last.go", "commit -m Again",
		"mv staged.go moved.go",
	)
	g := repo.Batch(t.Context())
	got := g.Renamed(git.Span{Tips: []git.ID{"HEAD"}, Paths: []string{"once.go", "twice.go", "staged.go", "deleted.go", "old", "never.go"}})
	if g.Err() != nil {
		t.Fatal(g.Err())
	}
	want := map[string]string{"once.go": "一度.go", "twice.go": "new/last.go", "staged.go": "moved.go", "old": "new"}
	diff := cmp.Diff(want, got)
	if diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}
