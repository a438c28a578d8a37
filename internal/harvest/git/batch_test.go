package git_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/harvest/git"
)

var dev = git.Signature{Author: git.Identity{Name: "Dev", Email: "dev@example.com"}, Committer: git.Identity{Name: "Dev", Email: "dev@example.com"}}

// newRepo returns a repository with one commit, which has no files.
func newRepo(t *testing.T) *git.Repo {
	t.Helper()
	return repoAfter(t, t.TempDir(), "init", "commit --allow-empty -m Start")
}

// repoAfter runs git in dir once for each step, and opens the repository there.
func repoAfter(t *testing.T, dir string, steps ...string) *git.Repo {
	t.Helper()
	env := []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	for _, step := range steps {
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
	return repo
}

func TestBatchEndsAtItsFirstFailure(t *testing.T) {
	repo := newRepo(t)
	g := repo.Batch(t.Context())
	head := g.Head()
	if g.Resolve("absent") != "" || g.MoveBranch("no..name", head) == nil || g.Visited("refs/heads/absent") != nil || g.Err() != nil {
		t.Fatalf("neither finding nothing nor an optional step may end the batch: %v", g.Err())
	}
	g.Tree("absent")
	g.Diff("absent", head)
	if g.Err() == nil || !strings.HasPrefix(g.Err().Error(), "git ls-tree: ") {
		t.Errorf("want the first failure, got %v", g.Err())
	}
	err := g.SetRefs(map[string]git.ID{"refs/heads/late": head})
	if err == nil || repo.Batch(t.Context()).Resolve("late") != "" {
		t.Error("a ref was written after the failure")
	}
}

// A note must not be read as a command of fast-import, whatever it says.
func TestWriteTreeKeepsTextAndNames(t *testing.T) {
	g := newRepo(t).Batch(t.Context())
	want := map[string]string{
		"my notes/知見.md": "done\nreset refs/heads/main\nfrom 0\n",
		"no end.md":      "data 99\r\n\x00\xff",
	}
	var files []git.File
	for path, text := range want {
		files = append(files, git.File{Entry: git.Entry{Path: path, Mode: git.ModeFile}, Text: text})
	}
	commit := g.Commit(g.WriteTree(g.Head(), files), "Add", dev, g.Head())
	diff := cmp.Diff(want, g.Files(commit, "my notes/知見.md", "no end.md"))
	if diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
	left := g.Tree(g.CopyFiles(commit, g.Head(), []string{"no end.md"}))
	if len(left) != 1 || left[0].Path != "my notes/知見.md" || g.Err() != nil {
		t.Errorf("copying a file that is absent left %v, %v", left, g.Err())
	}
}
