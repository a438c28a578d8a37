package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"cc-canary/internal/harvest"
	"cc-canary/internal/harvest/role"
	"cc-canary/internal/transcript"
	"cc-canary/internal/transcript/logfile"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts")

// TestScripts runs the stories in testdata/script against real git. Each starts
// in app, a clone of remote.git that is on the branch "feature" with nothing
// new on it, and has these commands:
//
//	harvest [exit N] ARGS   run the helper, check that app is untouched, and
//	                        after a prepare set $RUN, $BRIEFS and $BUFFER;
//	                        id:WORD stands for the note that recall finds by WORD
//	git ARGS                run git
//	change FILE TEXT...     write a file and commit it
//	propose FILE NAME       change something, prepare, and as the CTO submit a lesson
//	rest [ROLE]             every role (but ROLE) submits "none"
//	shared                  print the notes on the remote's buffer
//	history                 print every commit on the remote, with its changes
//	merge-promoted          make the newest promoted branch the remote's base
//	sandbox on|off          imitate Claude Code's; needs the condition [sandbox]
//	session FILE PROMPT...  write a log that began a minute ago
//	past ID DAYS DIR PROMPT...  write the log of a session in DIR, so many days ago
//	fill FILE N             write N lines that differ
//	unescape FILE TEXT      write a file, with Go's escapes such as \r
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			w := newWorld(t, env.WorkDir)
			w.git("app", "checkout", "-q", "-b", "feature")
			env.Vars = append(env.Vars, w.env...)
			env.Cd = w.path("app")
			env.Values[worldKey{}] = w
			env.Setenv("PID", strconv.Itoa(os.Getpid()))
			env.Setenv("HARVEST", helper)
			return nil
		},
		Condition: func(cond string) (bool, error) {
			switch cond {
			case "sandbox":
				return canSandbox, nil
			case "negotiation":
				usage, _ := exec.Command("git", "fetch", "-h").CombinedOutput() // it exits with 129
				return strings.Contains(string(usage), "negotiate-only"), nil
			case "hooksettings":
				usage, _ := exec.Command("git", "hook", "-h").CombinedOutput() // it exits with 129
				return strings.Contains(string(usage), "hook list"), nil
			}
			return false, fmt.Errorf("unknown condition %q", cond)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"harvest": cmdHarvest, "change": cmdChange, "propose": cmdPropose, "rest": cmdRest, "session": cmdSession, "past": cmdPast,
			"git": func(ts *testscript.TestScript, neg bool, args []string) {
				err := ts.Exec("git", args...)
				if (err != nil) != neg {
					ts.Fatalf("git: %v", err)
				}
			},
			"shared": func(ts *testscript.TestScript, _ bool, _ []string) {
				ts.Check(ts.Exec("git", "-C", filepath.Join(ts.Getenv("WORK"), "remote.git"), "grep", "", "knowledge/buffer", "--", "*.md"))
			},
			"history": func(ts *testscript.TestScript, _ bool, _ []string) {
				ts.Check(ts.Exec("git", "-C", filepath.Join(ts.Getenv("WORK"), "remote.git"), "log", "--all", "-p", "-m"))
			},
			"merge-promoted": func(ts *testscript.TestScript, _ bool, _ []string) {
				ts.Check(ts.Exec("git", "for-each-ref", "--sort=-refname", "--count=1", "--format=%(refname)", "refs/heads/knowledge/promote-*"))
				ts.Check(ts.Exec("git", "push", "-q", "origin", strings.TrimSpace(ts.ReadFile("stdout"))+":main"))
			},
			"sandbox": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Setenv(sandboxVariable, strings.TrimSuffix(args[0], "off"))
				ts.Check(sandbox(ts.Getenv("HOME"), ts.MkAbs("."), args[0] == "on"))
			},
			"fill": func(ts *testscript.TestScript, _ bool, args []string) {
				n, err := strconv.Atoi(args[1])
				ts.Check(err)
				writeFile(ts, args[0], lines(args[0], n))
			},
			"unescape": func(ts *testscript.TestScript, _ bool, args []string) {
				text, err := strconv.Unquote(`"` + args[1] + `"`)
				ts.Check(err)
				writeFile(ts, args[0], text)
			},
		},
	})
}

var noteID = regexp.MustCompile(`\b[0-9a-f]{10}\b`)

// worldKey finds a story's world among its values.
type worldKey struct{}

func lines(name string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "line %d of %s, with some words\n", i+1, name)
	}
	return b.String()
}

func writeFile(ts *testscript.TestScript, name, text string) {
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(name)), 0o777))
	ts.Check(os.WriteFile(ts.MkAbs(name), []byte(text), 0o666))
}

func cmdHarvest(ts *testscript.TestScript, _ bool, args []string) {
	want, got := "0", "0"
	if args[0] == "exit" {
		want = args[1]
		args = args[2:]
	}
	for i, arg := range args {
		word, ok := strings.CutPrefix(arg, "id:")
		if ok {
			ts.Check(ts.Exec(helper, "recall", word))
			args[i] = noteID.FindString(ts.ReadFile("stdout"))
		}
	}
	app := filepath.Join(ts.Getenv("WORK"), "app")
	before, _ := snapshot(app) // a story may move it away
	err := ts.Exec(helper, args...)
	exit, ok := errors.AsType[*exec.ExitError](err)
	if ok {
		got = strconv.Itoa(exit.ExitCode())
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("exit %s, want %s", got, want)
	}
	after, _ := snapshot(app)
	if after != before {
		ts.Fatalf("the work branch was touched:\n%s\nis now\n%s", before, after)
	}
	m := regexp.MustCompile(`Read the file (.*)/(.*)/\w+\.md with`).FindStringSubmatch(ts.ReadFile("stdout"))
	if m != nil {
		ts.Setenv("RUN", m[2])
		ts.Setenv("BRIEFS", m[1]+"/"+m[2])
		buffers, _ := filepath.Glob(filepath.Join(ts.Getenv("HOME"), ".cache/vibecorp/buffer-worktree/app-????????"))
		ts.Setenv("BUFFER", strings.Join(buffers, " "))
	}
}

func cmdChange(ts *testscript.TestScript, _ bool, args []string) {
	writeFile(ts, args[0], strings.Join(args[1:], "\n")+"\n")
	ts.Check(ts.Exec("git", "add", "-f", args[0]))
	ts.Check(ts.Exec("git", "commit", "-q", "-m", "Change "+args[0]))
}

func submit(ts *testscript.TestScript, name, text string) {
	file := filepath.Join(ts.Getenv("WORK"), "proposal.txt")
	writeFile(ts, file, text)
	cmdHarvest(ts, false, []string{"submit", ts.Getenv("RUN"), name, "--from", file})
}

func cmdPropose(ts *testscript.TestScript, _ bool, args []string) {
	cmdChange(ts, false, []string{args[1] + ".go", "package " + args[1]})
	cmdHarvest(ts, false, []string{"prepare"})
	submit(ts, "cto", lesson(args[0], args[1]))
	cmdRest(ts, false, []string{"cto"})
}

// cmdRest submits in this process, which saves four or five others in most stories.
func cmdRest(ts *testscript.TestScript, _ bool, args []string) {
	ctx := context.Background()
	env := harvest.Env{Environ: ts.Value(worldKey{}).(*world).env, Dir: ts.MkAbs("."), Now: time.Now, Warn: func(string) {}}
	project, err := harvest.Open(ctx, env, "", "")
	ts.Check(err)
	for _, name := range role.Default().Names() {
		if len(args) == 0 || args[0] != name {
			_, err := project.Submit(ctx, ts.Getenv("RUN"), name, strings.NewReader("@@ none Nothing for this role\n"))
			ts.Check(err)
		}
	}
}

func cmdSession(ts *testscript.TestScript, _ bool, args []string) {
	log := logfile.New("s1", time.Now().Add(-time.Minute).Truncate(time.Second))
	for _, prompt := range args[1:] {
		log.User(prompt)
		calls := log.Reply(transcript.Usage{}, logfile.Bash("make"))
		log.Result(calls[0], "TOOL-OUTPUT", false)
	}
	writeFile(ts, args[0], string(log.Bytes()))
}

func cmdPast(ts *testscript.TestScript, _ bool, args []string) {
	days, err := strconv.Atoi(args[1])
	ts.Check(err)
	log := logfile.New(args[0], time.Now().Add(-time.Minute).AddDate(0, 0, -days))
	log.Cwd = ts.MkAbs(args[2])
	for _, prompt := range args[3:] {
		log.User(prompt)
	}
	_, err = log.Save(filepath.Join(ts.Getenv("HOME"), ".claude", "projects"))
	ts.Check(err)
}
