package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// TestEightAtOnce runs eight harvests at a time from two clones, kills some of
// their steps, and runs those again. The seed fixes which steps are killed and
// after how long; what else is running by then is up to the machine.
func TestEightAtOnce(t *testing.T) {
	if testing.Short() {
		t.Skip("a long test")
	}
	const rounds = 25
	w := newWorld(t, t.TempDir())
	w.env = append(w.env, "VIBECORP_LOCK_TIMEOUT=300")
	w.git(".", "clone", "-q", "remote.git", "mate")
	var checkouts []string
	for _, clone := range []string{"app", "mate"} {
		w.git(clone, "checkout", "-q", "-b", "feature")
		checkouts = append(checkouts, clone)
		for i := range 3 {
			name := fmt.Sprint(clone, i)
			w.git(clone, "worktree", "add", "-q", "-b", name, "../"+name)
			checkouts = append(checkouts, name)
		}
	}
	var names []string
	var kills atomic.Int64
	for round := range rounds {
		state := func() (all string) {
			for _, dir := range checkouts {
				files, err := snapshot(w.path(dir))
				if err != nil {
					t.Fatal(err)
				}
				all += files + w.git(dir, "rev-parse", "HEAD") + w.git(dir, "ls-files", "--stage", "--debug")
			}
			return all
		}
		for _, dir := range checkouts {
			w.commit(dir, fmt.Sprintf("%s-%d.go", dir, round), "package p\n")
		}
		before := state()
		done := make(chan error)
		for i, dir := range checkouts {
			name := fmt.Sprintf("r%dh%d", round, i)
			names = append(names, name)
			k := killer{w, dir, rand.New(rand.NewPCG(uint64(round), uint64(i))), &kills}
			go func() { done <- k.harvest(lesson(fmt.Sprintf("topic-%d.md", i%2), name)) }()
		}
		for range checkouts {
			err := <-done
			if err != nil {
				t.Errorf("round %d: %v", round, err)
			}
		}
		if state() != before {
			t.Errorf("round %d changed a work branch", round)
		}
		w.wantOnce(names...)
		if t.Failed() {
			return
		}
	}
	t.Logf("%d notes, %d kills", len(names), kills.Load())
	if kills.Load() == 0 {
		t.Error("no step was killed")
	}
}

// wantOnce checks that each named lesson is on the remote exactly once.
func (w *world) wantOnce(names ...string) {
	w.Helper()
	text := w.shared()
	for _, name := range names {
		n := strings.Count(text, "## Lesson "+name+"\n")
		if n != 1 {
			w.Errorf("lesson %s is on the remote %d times", name, n)
		}
	}
	if strings.Contains(text, "<<<<<<<") {
		w.Error("the remote has conflict markers")
	}
}

type killer struct {
	*world
	checkout string
	random   *rand.Rand
	kills    *atomic.Int64
}

func (k killer) harvest(proposal string) error {
	out, err := k.step("", "prepare", "--json")
	if err != nil {
		return err
	}
	run := k.plan(out).Run
	_, err = k.step(proposal, "submit", run, "cto")
	if err != nil {
		return err
	}
	_, err = k.step("", "finish", run)
	return err
}

// step runs a command until it is not killed. It must then succeed.
func (k killer) step(stdin string, args ...string) (string, error) {
	for {
		var stdout, stderr strings.Builder
		cmd := k.command(k.checkout, stdin, helper, args...)
		cmd.Stdout = &stdout
		cmd.Stderr = &stderr
		err := cmd.Start()
		if err != nil {
			return "", err
		}
		delay := time.Hour
		if k.random.IntN(3) == 0 {
			delay = time.Duration(k.random.IntN(1+k.random.IntN(900))) * time.Millisecond // mostly soon, for fast machines
		}
		timer := time.AfterFunc(delay, func() { _ = cmd.Process.Kill() })
		err = cmd.Wait()
		killed := !timer.Stop()
		switch {
		case err == nil:
			return stdout.String(), nil
		case !killed:
			return "", fmt.Errorf("%s in %s: %w\n%s", args[0], k.checkout, err, stderr.String())
		}
		k.kills.Add(1)
	}
}

// shim stands in for git. It lets the real one run, and kills its caller after
// call number $KILL_AT; call number $FAIL_AT fails instead. Making a folder counts
// safely when calls overlap.
const shim = `#!/bin/sh
n=1
until mkdir "$CALLS/$n" 2>/dev/null; do n=$((n + 1)); done
[ "$n" = "$FAIL_AT" ] && exit 128
"$REAL_GIT" "$@"
status=$?
[ "$n" = "$KILL_AT" ] && kill -9 $PPID
exit $status
`

// TestKillAtEveryStep kills a command after its first call of git, then in a
// fresh world after its second, and so on until it runs to its end. Likewise it
// has each call fail, after which the command must stop or still be right.
func TestKillAtEveryStep(t *testing.T) {
	if testing.Short() || runtime.GOOS == "windows" {
		t.Skip("a long test, whose stand-in for git is a shell script")
	}
	for name, k := range map[string]kill{
		"prepare":                       {command: "prepare"},
		"finish":                        {command: "finish"},
		"finish beside an unsaved edit": {command: "finish", unsaved: true},
		"finish in the sandbox":         {command: "finish", unsaved: true, sandboxed: true},
		"finish after a purge":          {command: "finish", purged: true},
		"finish after an amend":         {command: "finish", amended: true},
		"git fails after a purge":       {command: "finish", purged: true, fails: true},
		"git fails after an amend":      {command: "finish", amended: true, fails: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if k.sandboxed && !canSandbox {
				t.Skip("needs folders that can be made read-only")
			}
			k.after = 1
			for k.try(t) && !t.Failed() {
				k.after++
			}
			t.Logf("stopped at call %d", k.after)
			if k.after < 10 {
				t.Error("the stand-in for git was hardly called")
			}
		})
	}
}

// A kill is a command that is cut short, and then run again.
type kill struct {
	command   string
	unsaved   bool // another tool has an uncommitted edit in the notes' file
	after     int  // calls of git
	sandboxed bool
	fails     bool // the call fails, and nothing is killed
	amended   bool // a note is amended away before its push
	purged    bool // a note that this clone has pushed is purged first
}

func (k kill) try(t *testing.T) (killed bool) {
	w := newWorld(t, t.TempDir())
	realGit, _ := exec.LookPath("git") // newWorld has found it
	w.write("shim/git", shim)
	w.write("calls/0", "")
	armed := k.command == "prepare"
	run := func(dir, stdin string, args ...string) string {
		if armed && dir == "app" && args[0] == k.command {
			cmd := w.command(dir, stdin, helper, args...)
			at := "KILL_AT="
			if k.fails {
				at = "FAIL_AT="
			}
			cmd.Env = append(cmd.Environ(), "REAL_GIT="+realGit, "CALLS="+w.path("calls"), at+strconv.Itoa(k.after),
				"PATH="+w.path("shim")+":"+os.Getenv("PATH"))
			out, err := cmd.Output()
			killed = exists(w.path("calls/" + strconv.Itoa(k.after)))
			if err == nil {
				return string(out)
			}
			code := cmd.ProcessState.ExitCode()
			if k.fails && code != exitPush && (code != exitFailed || len(out) > 0) {
				t.Errorf("a failure at call %d gave exit %d and\n%s", k.after, code, out)
			}
		}
		return w.output(w.command(dir, stdin, helper, args...))
	}
	propose := func(dir, name string) (id, buffer string) {
		w.write(filepath.Join(dir, name+".go"), "package p\n")
		plan := w.plan(run(dir, "", "prepare", "--json"))
		run(dir, lesson("topic.md", name), "submit", plan.Run, "cto")
		return plan.Run, plan.Buffer
	}
	const topic, unsaved = ".claude/knowledge/cto/topic.md", "## Unsaved\nBy another tool.\n"
	w.commit("app", topic, "# Topic\n\n")
	edited := "main.go"
	if k.unsaved {
		edited = topic
	}
	w.git("app", "push", "-q", "origin", "main")
	w.git(".", "clone", "-q", "remote.git", "mate")
	if k.purged {
		id, _ := propose("app", "purged")
		run("app", "", "finish", id)
		w.git("mate", "push", "-q", "--force", "origin", "main:knowledge/buffer")
	}
	if k.amended {
		id, buffer := propose("app", "purged")
		run("app", "", "finish", id, "--no-push")
		w.git(".", "-C", buffer, "checkout", "-q", "HEAD~", "--", topic)
		w.git(".", "-C", buffer, "commit", "-q", "--amend", "--allow-empty", "--no-edit")
	}
	// A teammate is ahead, and another tool has unsaved work.
	id, buffer := propose("app", "ours")
	theirs, _ := propose("mate", "theirs")
	run("mate", "", "finish", theirs)
	text, err := os.ReadFile(filepath.Join(buffer, edited))
	w.must(errors.Join(err, os.WriteFile(filepath.Join(buffer, edited), append(text, unsaved...), 0o666)))
	if k.sandboxed {
		w.env = append(w.env, sandboxVariable+"=1")
		w.must(sandbox(w.path("home"), w.path("app"), true))
		defer func() { w.must(sandbox(w.path("home"), w.path("app"), false)) }()
	}
	armed = true
	run("app", "", "finish", id)

	w.wantOnce("ours", "theirs")
	left := w.git(".", "-C", buffer, "diff", "HEAD", "--unified=0")
	if !strings.Contains(left, "+By another tool.") || regexp.MustCompile(`\n[-+]Proof`).MatchString(left) || strings.Contains(w.shared(), "Unsaved") {
		t.Errorf("after a kill at call %d, the uncommitted changes are not the other tool's alone:\n%s", k.after, left)
	}
	if (k.purged || k.amended) && (strings.Contains(w.git("remote.git", "log", "--all", "-p"), "Lesson purged") || !strings.Contains(run("app", "", "restore"), "Lesson purged")) {
		t.Errorf("after a kill at call %d, the purged note is not in this clone alone", k.after)
	}
	return killed
}
