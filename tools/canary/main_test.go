package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"cc-canary/internal/canary/demo"
)

func TestMain(m *testing.M) {
	readingTime = time.Hour // What a check tells must not depend on how busy the machine is.
	testscript.Main(m, map[string]func(){"canary": main})
}

// lastDay is the day that generated logs end on.
const lastDay = "2026-03-31"

func writeLogs(dir string, opts demo.Options) error {
	return opts.Write(dir, time.Date(2026, time.March, 31, 12, 0, 0, 0, time.UTC))
}

func TestStories(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(e *testscript.Env) error {
			home := filepath.Join(e.WorkDir, "home")
			e.Setenv("HOME", home)
			e.Setenv("USERPROFILE", home)
			e.Setenv("TZ", "UTC")
			e.Setenv("SSH_CONNECTION", "test") // so that no browser opens
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// logs DIR DAYS writes a history, with a regression, that ends on lastDay.
			"logs": func(ts *testscript.TestScript, _ bool, args []string) {
				days, err := strconv.Atoi(args[1])
				ts.Check(err)
				ts.Check(writeLogs(ts.MkAbs(args[0]), demo.Options{Days: days}))
			},
			// exits CODE ARGS... runs canary, and wants that exit code.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				err := ts.Exec("canary", args[1:]...)
				if err == nil || err.Error() != "exit status "+args[0] {
					ts.Fatalf("got %v, want exit status %s", err, args[0])
				}
			},
			// files GLOB N wants that many files to match.
			"files": func(ts *testscript.TestScript, _ bool, args []string) {
				found, err := filepath.Glob(ts.MkAbs(args[0]))
				ts.Check(err)
				if strconv.Itoa(len(found)) != args[1] {
					ts.Fatalf("found %q, want %s", found, args[1])
				}
			},
		},
	})
}

// A user runs canary in a home of their own.
type user struct {
	t     *testing.T
	home  string
	env   []string
	stdin string
}

func newUser(t *testing.T) *user {
	home := t.TempDir()
	u := &user{t: t, home: home, env: []string{"SSH_CONNECTION=test"}}
	for _, name := range []string{"HOME", "USERPROFILE", "TMPDIR", "TMP"} {
		u.env = append(u.env, name+"="+home)
	}
	for _, name := range []string{"SYSTEMROOT", "GOCOVERDIR"} {
		u.env = append(u.env, name+"="+os.Getenv(name))
	}
	return u
}

func (u *user) try(args ...string) (stdout, stderr string, err error) {
	var out, errs bytes.Buffer
	cmd := exec.Command("canary", args...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = u.home, u.env, strings.NewReader(u.stdin), &out, &errs
	err = cmd.Run()
	return out.String(), errs.String(), err
}

// run returns the stdout of a run that must succeed.
func (u *user) run(args ...string) string {
	u.t.Helper()
	stdout, stderr, err := u.try(args...)
	if err != nil {
		u.t.Fatalf("canary %s: %v\n%s", strings.Join(args, " "), err, stderr)
	}
	return stdout
}

func TestLinksNoNetworkClient(t *testing.T) {
	out, err := exec.Command("go", "list", "-buildvcs=false", "-deps", ".").Output()
	if err != nil {
		t.Fatal("can't list the dependencies:", err)
	}
	for pkg := range strings.FieldsSeq(string(out)) {
		if pkg == "net" || pkg == "net/http" || pkg == "crypto/tls" {
			t.Errorf("canary links %s", pkg)
		}
	}
}
