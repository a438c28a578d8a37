package compat

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Where things are in a home folder.
const (
	logsDir   = ".claude/projects"
	stateDir  = ".local/state/cc-canary"
	repoDir   = "app"
	remoteDir = "remote.git"
	savedDir  = "saved" // what the first release printed and reported
)

// A home is a user's home folder, with one release of the helpers installed.
type home struct {
	*testing.T
	root string
	bin  string
}

func newHome(t *testing.T, bin string) home {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	h := home{t, root, bin}
	h.check(err)
	h.check(os.Mkdir(h.path(repoDir), 0o755))
	return h
}

func (h home) check(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h home) path(names ...string) string {
	return filepath.Join(h.root, filepath.Join(names...))
}

func (h home) write(path, text string) {
	h.Helper()
	h.check(os.MkdirAll(filepath.Dir(path), 0o755))
	h.check(os.WriteFile(path, []byte(text), 0o644))
}

func (h home) read(path string) string {
	h.Helper()
	data, err := os.ReadFile(path)
	h.check(err)
	return string(data)
}

// try runs git or a helper in the user's repository, and returns its exit code.
func (h home) try(program string, args ...string) (stdout, stderr string, exit int) {
	h.Helper()
	if program != "git" {
		program = filepath.Join(h.bin, program)
	}
	var out, errs bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir = h.path(repoDir)
	cmd.Env = []string{"HOME=" + h.root, "TMPDIR=" + h.root, "TZ=UTC", "GIT_CONFIG_NOSYSTEM=1", "PATH=" + os.Getenv("PATH")}
	cmd.Stdout = &out
	cmd.Stderr = &errs
	if err := cmd.Run(); cmd.ProcessState == nil {
		h.Fatal(err)
	}
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

// run is try for a command that has to work.
func (h home) run(program string, args ...string) string {
	h.Helper()
	stdout, stderr, exit := h.try(program, args...)
	if exit != 0 {
		h.Fatalf("%s %q: exit %d\n%s%s", program, args, exit, stdout, stderr)
	}
	return stdout
}

func (h home) wantIn(what, text string, wanted ...string) {
	h.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			h.Errorf("%s lacks %q:\n%.2000s", what, want, text)
		}
	}
}
