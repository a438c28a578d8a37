package git_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/harvest/git"
)

func TestRenamed(t *testing.T) {
	dir := t.TempDir()
	env := []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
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
	for _, step := range []string{
		"init", "add .", "commit -m Add",
		"mv once.go 一度.go", "mv twice.go between.go", "mv old new", "rm deleted.go", "commit -m Move",
		"mv between.go new/last.go", "commit -m Again",
		"mv staged.go moved.go",
	} {
		cmd := exec.Command("git", strings.Fields("-c user.name=Dev -c user.email=dev@example.com "+step)...)
		cmd.Dir = dir
		cmd.Env = env
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("git %s: %v\n%s", step, err, out)
		}
	}
	repo, err := git.Open(t.Context(), dir, env)
	if err != nil {
		t.Fatal(err)
	}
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
