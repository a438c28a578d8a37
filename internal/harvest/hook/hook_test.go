package hook_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/goccy/go-json"
	"github.com/gofrs/flock"
	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/harvest/hook"
	"cc-canary/internal/harvest/library"
	"cc-canary/internal/harvest/note"
	"cc-canary/internal/transcript"
	"cc-canary/internal/transcript/logfile"
)

// A clone is a checkout whose notes are given, so that no test needs git.
type clone struct {
	*testing.T
	hook.Hook
	notes hook.Notes
	loads atomic.Int32
}

func newClone(t *testing.T, notes ...note.Note) *clone {
	t.Helper()
	c := &clone{T: t, notes: hook.Notes{Recall: "recall"}}
	for _, n := range notes {
		n.Text = "## Lesson <" + n.ID + ">\n" + n.Text
		c.notes.List = append(c.notes.List, library.Note{Note: n})
	}
	c.Hook = hook.Hook{Dir: t.TempDir(), Now: time.Now(), Load: func(_ context.Context, _ string, watch func(string)) (hook.Notes, error) {
		c.loads.Add(1)
		watch(c.path(".git/ref"))
		return c.notes, nil
	}}
	c.write(".git/ref", "1")
	return c
}

func (c *clone) path(name string) string { return filepath.Join(c.Dir, name) }

func (c *clone) records() hook.Records { return hook.Records{Dir: c.path(".git/session-harvest")} }

func (c *clone) write(name, text string) {
	c.T.Helper()
	err := errors.Join(os.MkdirAll(filepath.Dir(c.path(name)), 0o700), os.WriteFile(c.path(name), []byte(text), 0o600))
	if err != nil {
		c.Fatal(err)
	}
}

// send gives the hook an event with these fields, and returns its reply.
func (c *clone) send(name, fields string) string {
	var out bytes.Buffer
	c.Answer(c.T.Context(), strings.NewReader(fmt.Sprintf(`{"hook_event_name": %q, "session_id": "s", %s}`, name, fields)), &out)
	return out.String()
}

var lessonID = regexp.MustCompile(`Lesson <(\w+)>`)

// want checks the gist of a reply: how it tells, and which notes.
func (c *clone) want(name, fields, want string) {
	c.T.Helper()
	reply := c.send(name, fields)
	var gist []string
	for _, decision := range []string{"deny", "block", "allow", "ask"} {
		if strings.Contains(reply, `ecision":"`+decision) {
			gist = append(gist, decision)
		}
	}
	for _, match := range lessonID.FindAllStringSubmatch(reply, -1) {
		gist = append(gist, match[1])
	}
	got := strings.Join(gist, " ")
	if got != want {
		c.Errorf("%s %s: got %q, want %q\n%s%s", name, fields, got, want, reply, c.records().Failure(c.Now))
	}
}

func bash(command string) string {
	return fmt.Sprintf(`"tool_name": "Bash", "tool_input": {"command": %q}`, command)
}

func tool(name, file string) string {
	return fmt.Sprintf(`"tool_name": %q, "tool_input": {"file_path": %q}`, name, file)
}

var (
	push      = note.Note{ID: "push", Commands: []string{"git push", "gh pr create"}, Evidence: []string{"main.go"}}
	migration = note.Note{ID: "sql", Paths: []string{"db/migrations/**"}}
	plain     = note.Note{ID: "plain", Evidence: []string{"main.go"}}
)

func TestWhichCallsAreHeld(t *testing.T) {
	for call, want := range map[string]string{
		bash("git push"): "deny push",
		bash("make && GIT_TRACE=1 git push -u origin topic"):                           "deny push",
		bash("git -C . push"):                                                          "deny push",
		bash(`timeout 9 sh -c 'gh pr create' | cat`):                                   "deny push",
		bash(`git commit -m "before git push"`):                                        "",
		bash("echo git push"):                                                          "",
		bash("cat <<E\ngit push\nE"):                                                   "",
		bash("git log --grep push"):                                                    "",
		bash("gh --repo a/b pr create"):                                                "deny push",
		bash("rm db/migrations/1.sql"):                                                 "deny sql",
		bash("cd db && git mv migrations/1.sql x"):                                     "deny sql",
		bash("cp a.sql db/migrations/2.sql"):                                           "deny sql",
		bash("cp db/migrations/1.sql a.sql"):                                           "",
		bash("cd db; sed -i s/a/b/ migrations/*.sql"):                                  "deny sql",
		bash("for f in db/*/*.sql; do sed -i s/a/b/ $f; done"):                         "deny sql",
		bash("grep -rl x db/migrations | xargs sed -i s/x/y/"):                         "deny sql",
		bash("(cd db && ls); rm migrations/1.sql"):                                     "",
		bash("d=db; rm $d/migrations/1.sql"):                                           "deny sql",
		bash("touch db/migrations/$(date +%s).sql"):                                    "deny sql",
		bash("cat >db/migrations/$n.sql <<<x"):                                         "deny sql",
		bash("mv db/migrations/{1,2}.sql"):                                             "deny sql",
		bash("sed -i s/a/b/ $(ls db/migrations/*.sql)"):                                "deny sql",
		bash("grep -rn x db/migrations > $OUT"):                                        "",
		bash("rm $dir/db/migrations/1.sql"):                                            "",
		bash("find db/migrations -exec sed -i s/a/b/ {} +"):                            "deny sql",
		bash("git pushx"):                                                              "",
		bash("gh pr view"):                                                             "",
		tool("Write", "db/migrations/1.sql"):                                           "deny sql",
		bash("sed -i s/a/b/ db/migrations/1.sql"):                                      "deny sql",
		bash("cd db && echo x >> migrations/1.sql"):                                    "deny sql",
		bash("echo >db/migrations/1.sql && git push"):                                  "deny push sql",
		bash("cat db/migrations/1.sql"):                                                "",
		tool("Edit", "../db/migrations/1.sql"):                                         "",
		tool("Edit", "main.go"):                                                        "",
		`"tool_name": "PowerShell", "tool_input": {"command": "git status; git push"}`: "deny push",
	} {
		c := newClone(t, push, migration, plain)
		c.write("db/migrations/1.sql", "")
		c.want("PreToolUse", call, want)
		c.want("PreToolUse", call, "")
	}
}

func TestFilesBringTheirNotes(t *testing.T) {
	for call, want := range map[string]string{
		tool("Read", "db/migrations/1.sql"): "sql",
		bash("head db/migrations/1.sql"):    "sql",
		bash("cat db/*/*.sql"):              "sql",
		bash("grep -n x main.go"):           "plain",
		tool("Edit", "main.go"):             "plain",
		tool("Read", "cmd/main.go"):         "",
		bash("./gen") + `, "tool_response": {"bashEditDiff": {"createdFiles": ["db/migrations/2.sql"]}}`: "sql",
		bash("./gen") + `, "tool_response": "a text"`:                                                    "",
	} {
		c := newClone(t, push, migration, plain)
		c.write("db/migrations/1.sql", "")
		c.want("PostToolUse", call, want)
		c.want("PostToolUse", call, "")
	}
}

func TestToldOnceUntilACompaction(t *testing.T) {
	c := newClone(t, push, migration)
	c.want("SessionStart", `"source": "startup"`, "push sql")
	c.want("PreToolUse", bash("git push"), "deny push")
	c.want("PostToolUse", tool("Read", c.path("db/migrations/1.sql")), "sql")
	c.want("PreToolUse", tool("Edit", "db/migrations/2.sql"), "")

	c.want("SubagentStart", `"agent_id": "a"`, "push sql")
	c.want("PreToolUse", `"agent_id": "a", `+bash("git push"), "deny push")
	c.send("SessionStart", `"source": "resume"`)
	c.want("PreToolUse", bash("gh pr create"), "")
	c.send("SessionStart", `"source": "compact"`)
	c.want("PreToolUse", bash("git push"), "deny push")

	got, err := c.records().Deliveries()
	diff := cmp.Diff(map[string]int{"push": 3, "sql": 1}, got)
	if diff != "" || err != nil {
		t.Errorf("deliveries: %v\n%s", err, diff)
	}
}

func TestACallPassesEvenIfItsNotesDidNotFit(t *testing.T) {
	var notes []note.Note
	for i := range 200 {
		notes = append(notes, note.Note{ID: fmt.Sprint(i), Commands: []string{"git push"}, Text: strings.Repeat("Why. ", 100)})
	}
	c := newClone(t, notes...)
	reply := c.send("PreToolUse", bash("git push"))
	if !strings.Contains(reply, "<12>") || !strings.Contains(reply, "more: recall") {
		t.Errorf("the rest goes unmentioned: %s", reply)
	}
	c.want("PreToolUse", bash("git push"), "")
}

func TestParallelHooksHoldOneCall(t *testing.T) {
	c := newClone(t, push)
	replies := make([]string, 8)
	var hooks sync.WaitGroup
	for i := range replies {
		hooks.Go(func() { replies[i] = c.send("PreToolUse", bash("git push")) })
	}
	hooks.Wait()
	held := strings.Count(strings.Join(replies, ""), `"deny"`)
	if held != 1 {
		t.Errorf("%d calls were held", held)
	}
}

func TestASlowHookHoldsUpNoOther(t *testing.T) {
	c := newClone(t, push)
	slow := c.Hook
	slow.Load = func(context.Context, string, func(string)) (hook.Notes, error) {
		c.want("PreToolUse", bash("git push"), "deny push")
		return c.notes, nil
	}
	var out bytes.Buffer
	slow.Answer(t.Context(), strings.NewReader(`{"hook_event_name": "PreToolUse", "session_id": "s", `+bash("git push")+"}"), &out)
	if out.Len() > 0 {
		t.Errorf("the call was held twice: %s", &out)
	}
}

func TestAStuckLockIsDoneWithout(t *testing.T) {
	c := newClone(t, push, migration)
	c.want("PreToolUse", tool("Edit", "db/migrations/1.sql"), "deny sql")
	locks, _ := filepath.Glob(c.path(".git/session-harvest/cache/*.lock"))
	stuck := flock.New(locks[0])
	locked, err := stuck.TryLock()
	if !locked {
		t.Fatal(err)
	}
	defer stuck.Unlock() //nolint:errcheck // the test is over
	c.want("PreToolUse", bash("git push"), "deny push")
	c.want("PreToolUse", bash("git push"), "")
}

func TestADamagedNoteHoldsNothingAndIsMended(t *testing.T) {
	c := newClone(t, push)
	c.send("SessionStart", `"source": "startup"`)
	catalogs, _ := filepath.Glob(c.path(".git/session-harvest/cache/notes-*"))
	data, err := os.ReadFile(catalogs[0])
	if err != nil || os.WriteFile(catalogs[0], bytes.Replace(data, []byte(`{"ID"`), []byte("?????"), 1), 0o600) != nil {
		t.Fatal(err)
	}
	c.want("PreToolUse", bash("git push"), "")
	if c.records().Failure(c.Now) == "" {
		t.Error("no failure is recorded")
	}
	c.want("PreToolUse", bash("git push"), "deny push")
}

func TestAnIndexNeedsNoRecords(t *testing.T) {
	c := newClone(t, push)
	c.write(".git/session-harvest", "") // so nothing can be written there
	c.want("SessionStart", `"source": "startup"`, "push")
	c.want("PreToolUse", bash("git push"), "")
}

func TestACheckIsDueAfterAChangeUnderAnyOfItsPaths(t *testing.T) {
	c := newClone(t, note.Note{ID: "both", BeforeDone: []string{"make"}, Paths: []string{"a/**", "b/**"}})
	c.want("Stop", c.turn("Edit a/1.go"), "block both")
	c.want("Stop", c.turn("Edit a/1.go", "Edit b/1.go"), "block both")
	c.want("Stop", c.turn("Edit a/1.go", "Edit b/1.go"), "")
}

func TestHoldingOff(t *testing.T) {
	c := newClone(t, push)
	c.notes.NoHold = true
	c.want("PreToolUse", bash("git push"), "push")
}

func TestARuleThatTheClientLoadsIsNotRepeated(t *testing.T) {
	c := newClone(t, migration)
	c.notes.List[0].Loaded = true
	c.want("SessionStart", `"source": "startup"`, "")
	c.want("PreToolUse", `"agent_id": "blind", `+tool("Write", "db/migrations/1.sql"), "deny sql")
	c.want("PostToolUse", tool("Read", "db/migrations/1.sql"), "")
	c.want("PreToolUse", tool("Edit", "db/migrations/1.sql"), "")
}

func TestPrompts(t *testing.T) {
	for prompt, want := range map[string]string{
		"Update the changelogs, we are releasing today": "release",
		"Cut a release":                                 "release",
		"The wrong build was deployed":                  "cache",
		"The build is wrong":                            "",
		"It has a stale flag":                           "cache",
		"Set the flag":                                  "",
		"変更履歴を更新して":                                     "ja",
		"変数を更新して":                                       "",
		strings.Repeat("log line ", 300) + "stale flag": "",
	} {
		c := newClone(t,
			note.Note{ID: "release", Keywords: []string{"release", "changelog"}},
			note.Note{ID: "cache", Keywords: []string{"wrong build", "stale", "flags", "binary"}},
			note.Note{ID: "ja", Keywords: []string{"変更履歴", "リリース"}})
		c.want("UserPromptSubmit", fmt.Sprintf(`"prompt": %q`, prompt), want)
		c.want("UserPromptSubmit", fmt.Sprintf(`"prompt": %q`, prompt), "")
	}
}

// turn writes a log, and returns the fields of its Stop. A step is a shell command,
// an "Edit FILE", a "prompt", a "/command", an "answer" or a long "output". After
// "failed" or "held", it ends so.
func (c *clone) turn(steps ...string) string {
	log := logfile.New("s", c.Now)
	log.Cwd = c.Dir
	log.User("Go on.")
	for _, step := range steps {
		step, failed := strings.CutPrefix(step, "failed ")
		step, held := strings.CutPrefix(step, "held ")
		block := logfile.Bash(step)
		output := "Exit code 1"
		file, edit := strings.CutPrefix(step, "Edit ")
		switch {
		case step == "prompt":
			log.User("Now explain it.")
			continue
		case step == "answer":
			log.Reply(transcript.Usage{}, logfile.Text("Done."))
			continue
		case strings.HasPrefix(step, "/"):
			log.User("<command-name>" + step + "</command-name>")
			continue
		case edit:
			block = logfile.Call("Edit", c.path(file))
		case held:
			output = "PreToolUse:Bash hook error: This call has not run."
		case step == "output":
			output = strings.Repeat("x", 700<<10)
		}
		log.Result(log.Reply(transcript.Usage{}, block)[0], output, failed || held)
	}
	c.write(".git/log.jsonl", string(log.Bytes()))
	return fmt.Sprintf(`"transcript_path": %q`, c.path(".git/log.jsonl"))
}

var (
	lint  = note.Note{ID: "lint", BeforeDone: []string{"make lint"}}
	check = note.Note{ID: "web", BeforeDone: []string{"cd web && npm test | tail"}, Paths: []string{"web/**"}}
)

func TestATurnEndsAfterItsChecks(t *testing.T) {
	for steps, want := range map[string]string{
		"cat a.go":                                  "",
		"Edit a.go":                                 "block lint",
		"sed -i s/a/b/ a.go":                        "block lint",
		"Edit a.go, make lint 2>&1 | tail":          "",
		"Edit a.go, failed make lint":               "",
		"Edit a.go, held make lint":                 "block lint",
		"Edit a.go, echo make lint":                 "block lint",
		"make lint && sed -i s/a/b/ a.go":           "block lint",
		"sed -i s/a/b/ a.go && make lint >lint.out": "",
		"Edit a.go, make -j 4 lint, rm -r dist":     "",
		"Edit a.go, make lint | tee report.txt":     "",
		"make lint; echo 'make lint' > a.txt":       "block lint",
		`for f in *.js; do mv $f ${f%.js}.ts; done`: "block lint",
		"cp a.go $TMPDIR/a.go":                      "",
		"touch /opt/app/$name":                      "",
		"ls web; cp a.go $to":                       "block lint",
		"sed -i s/a/b/ web/$name.ts":                "block lint web",
		"git mv a.go b.go":                          "block lint",
		"make lint, Edit a.go":                      "block lint",
		"make lint, failed Edit a.go":               "",
		"Edit ../elsewhere.md":                      "",
		"Edit a.go, prompt, cat a.go":               "",
		"Edit a.go, /model, cat a.go, answer":       "block lint",
		"Edit a.go, /effort, /fast, answer":         "block lint",
		"Edit a.go, answer, /review, cat a.go":      "",
		"Edit a.go, output, output":                 "block lint",
		"Edit web/a.ts":                             "block lint web",
		"Edit web/a.ts, npm test, Edit a.go":        "block lint",
		"Edit web/a.ts, make lint && npm test ":     "",
	} {
		c := newClone(t, lint, check)
		stop := c.turn(strings.Split(steps, ", ")...)
		c.want("Stop", `"stop_hook_active": true, `+stop, "")
		t.Run(steps, func(t *testing.T) {
			c.T = t
			c.want("Stop", stop, want)
			c.want("Stop", stop, "")
		})
	}
}

func TestACheckIsDueAgainButItsNoteIsToldOnce(t *testing.T) {
	c := newClone(t, check)
	c.want("PostToolUse", tool("Read", "web/a.ts"), "web")
	first := c.send("Stop", c.turn("Edit web/a.ts"))
	second := c.send("Stop", c.turn("Edit web/a.ts", "npm test", "prompt", "Edit web/a.ts"))
	if !strings.Contains(first, "## Lesson") || strings.Contains(second, "## Lesson") || !strings.Contains(second, "Run: cd web") {
		t.Errorf("%s%s", first, second)
	}
}

func TestChangesThatOnlyAResultShows(t *testing.T) {
	for details, want := range map[string]string{
		`{"bashEditDiff": {"changedFiles": ["web/a.ts"]}}`: "block web",
		`{"agentId": "a1"}`: "block web",
		`{"agentId": "a2"}`: "",
	} {
		c := newClone(t, check)
		c.turn("Edit web/a.ts")
		c.write(".git/log/subagents/keep", "")
		err := os.Rename(c.path(".git/log.jsonl"), c.path(".git/log/subagents/agent-a1.jsonl"))
		if err != nil {
			t.Fatal(err)
		}
		stop := c.turn("./generate")
		log, err := os.ReadFile(c.path(".git/log.jsonl"))
		if err != nil {
			t.Fatal(err)
		}
		c.write(".git/log.jsonl", strings.TrimSuffix(string(log), "}\n")+`,"toolUseResult":`+details+"}\n")
		c.want("Stop", stop, want)
	}
}

func TestWhereverTheShellIs(t *testing.T) {
	c := newClone(t, migration)
	c.Project = c.Dir
	c.write("sub/.git", "gitdir: ../.git/modules/sub\n")
	c.write("trees/a/.git", "gitdir: "+c.path(".git/worktrees/a")+"\n")
	c.write(".git/worktrees/a/commondir", "../..\n")
	c.write("db/migrations/1.sql", "")
	for cwd, file := range map[string]string{
		c.path("sub"): "../db/migrations/1.sql", c.path("trees/a"): "db/migrations/1.sql", t.TempDir(): c.path("db/migrations/1.sql"),
	} {
		at := fmt.Sprintf(`"cwd": %q, `, cwd)
		c.want("SessionStart", at+`"source": "compact"`, "sql")
		c.want("PreToolUse", at+tool("Edit", file), "deny sql")
	}
	c.want("PostToolUse", fmt.Sprintf(`"agent_id": "a", "cwd": %q, `, c.path("db"))+bash("cd db && cat migrations/1.sql"), "sql")
}

func TestTheCatalogIsBuiltAgainOnlyIfNeeded(t *testing.T) {
	c := newClone(t, push)
	wantLoads := func(after string, want int32) {
		t.Helper()
		c.want("SubagentStart", `"agent_id": "a"`, "push")
		got := c.loads.Swap(0)
		if got != want {
			t.Errorf("%d loads after %s, want %d", got, after, want)
		}
	}
	wantLoads("nothing", 1)
	wantLoads("a load", 0)
	c.write(".git/logs/HEAD", "a commit")
	wantLoads("a commit within the session", 0)
	c.write(".git/ref", "22")
	wantLoads("a ref has moved", 1)
	c.write(".git/ref", "333")
	c.Refresh(t.Context())
	c.loads.Store(0)
	wantLoads("a refresh", 0)
	catalogs, _ := filepath.Glob(c.path(".git/session-harvest/cache/notes-*"))
	info, err := os.Stat(catalogs[0])
	if err != nil || os.Truncate(catalogs[0], info.Size()-1) != nil {
		t.Fatal(err)
	}
	wantLoads("damage", 1)
}

func TestAFailureLetsTheCallThroughAndIsRecorded(t *testing.T) {
	for want, spoil := range map[string]func(*clone) (fields string){
		"could not be read": func(*clone) string { return `"tool_name": "Ba` },
		"panic: no notes": func(c *clone) string {
			c.Load = func(context.Context, string, func(string)) (hook.Notes, error) { panic("no notes") }
			return bash("git push")
		},
		"not a directory": func(c *clone) string { // a hold that is not recorded would never end
			c.write(".git/session-harvest/cache", "")
			return bash("git push")
		},
	} {
		c := newClone(t, push)
		c.want("PreToolUse", spoil(c), "")
		got := c.records().Failure(c.Now)
		if !strings.Contains(got, want) {
			t.Errorf("the failure is %q, want %q in it", got, want)
		}
		got = c.records().Failure(c.Now.AddDate(0, 0, 8))
		if got != "" {
			t.Errorf("a week later it is still %q", got)
		}
	}
}

func TestSessionsThatWait(t *testing.T) {
	c := newClone(t)
	save := func(name, cwd string) {
		log := logfile.New("s", c.Now)
		log.Cwd = cwd
		log.User("Use tabs.")
		c.write("projects/"+name+".jsonl", string(log.Bytes()))
	}
	for _, name := range []string{"app/a", "app/b", "app--claude-worktrees-x/c", "app/s"} {
		save(name, c.Dir)
	}
	save("app-other/d", t.TempDir())
	c.write("projects/app/stub.jsonl", "{}")
	start := fmt.Sprintf(`"source": "startup", "transcript_path": %q`, c.path("projects/app/s.jsonl"))
	reply := c.send("SessionStart", start)
	if !strings.Contains(reply, " 3 earlier sessions") || !strings.Contains(reply, "session-harvest remember") {
		t.Error(reply)
	}
	c.records().Harvested(time.Now().Add(time.Second), "a")
	reply = c.send("SessionStart", start)
	if strings.Contains(reply, "systemMessage") {
		t.Error(reply)
	}
}

// The fixture stands for what clones have stored, and must never change.
func TestRecordsVersion1(t *testing.T) {
	records := hook.Records{Dir: "testdata"}
	got, err := records.Deliveries()
	diff := cmp.Diff(map[string]int{"85f8aec557": 2, "0123456789": 1}, got)
	if diff != "" || err != nil {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestThePluginHasTheSameHooks(t *testing.T) {
	data, err := os.ReadFile("../../../.claude-plugin/plugin.json")
	var manifest struct {
		Hooks map[string][]struct {
			Matcher string
			Hooks   []struct{ Command string }
		}
	}
	err = errors.Join(err, json.Unmarshal(data, &manifest))
	if err != nil {
		t.Fatal(err)
	}
	for _, trigger := range hook.Wiring().Triggers {
		groups := manifest.Hooks[trigger.Event]
		runsIt := func(h struct{ Command string }) bool { return strings.Contains(h.Command, `harvest" context --hook`) }
		if len(groups) == 0 || groups[0].Matcher != trigger.Matcher || !slices.ContainsFunc(groups[0].Hooks, runsIt) {
			t.Errorf("the plugin lacks %v", trigger)
		}
	}
}
