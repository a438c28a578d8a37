package material_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json"
	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/harvest/material"
)

// A testLog writes lines that each follow the one before, unless it is rewound.
type testLog struct {
	strings.Builder
	lines        int
	parent       string
	session, cwd string
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func (l *testLog) line(format string, args ...any) *testLog {
	l.lines++
	id := fmt.Sprint("u", l.lines)
	fmt.Fprintf(l, `{"uuid":%q,"parentUuid":%q,"sessionId":"s%s","cwd":%s,"timestamp":"2026-03-08T09:%02d:00Z",%s}`+"\n", id, l.parent, l.session, quote(l.cwd), l.lines, fmt.Sprintf(format, args...))
	l.parent = id
	return l
}

func (l *testLog) save(t *testing.T) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "s.jsonl")
	err := os.WriteFile(file, []byte(l.String()), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func (l *testLog) user(text string) *testLog {
	return l.line(`"type":"user","message":{"content":%s}`, quote(text))
}

func (l *testLog) reply(block string) *testLog {
	return l.line(`"type":"assistant","message":{"id":"m%d","model":"claude-opus-4-6","content":[%s]}`, l.lines, block)
}

func (l *testLog) model(text string) *testLog {
	return l.reply(`{"type":"text","text":` + quote(text) + `}`)
}

// call writes a call and its result. details is the client's own record of that.
func (l *testLog) call(tool, input, output string, failed bool, details string) *testLog {
	l.reply(fmt.Sprintf(`{"type":"tool_use","id":"c%d","name":%q,"input":%s}`, l.lines, tool, input))
	return l.line(`"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"c%d","content":%s,"is_error":%t}]},"toolUseResult":%s`,
		l.lines-1, quote(output), failed, details)
}

func (l *testLog) bash(command, output string, failed bool) *testLog {
	return l.call("Bash", `{"command":`+quote(command)+`}`, output, failed, "{}")
}

func (l *testLog) agent(kind, report string) *testLog {
	return l.call("Agent", `{"description":"Look at it","subagent_type":"`+kind+`"}`, report, false,
		`{"totalToolUseCount":1,"content":[{"type":"text","text":`+quote(report)+`}]}`)
}

func TestReadConversation(t *testing.T) {
	const rejected = "The user doesn't want to proceed with this tool use. "
	for _, c := range []struct {
		name  string
		write func(*testLog)
		want  []string // each as turn, source, heading and text
	}{
		{"a correction, with what it answers", func(l *testLog) {
			l.user("Add a cache.").model("Let me look.").bash("ls", "TOOL-OUTPUT", false).model("It is in Redis.").user("No, keep it in memory.")
		}, []string{"1 user [user] Add a cache.", "1 answered [model] It is in Redis.", "2 user [user] No, keep it in memory."}},
		{"the words that led to a private note", func(l *testLog) {
			l.user("Add a cache.").user("I dislike Ann's style.").model("Shall I remember that?").user("Only for me.")
			l.bash("bin/harvest remember --private <<'EOF'", "", false).user("Go on.")
		}, []string{"1 user [user] Add a cache.", "4 user [user] Go on."}},
		{"a command that was put right", func(l *testLog) {
			l.bash("go test ./...", "", true).bash("grep x y", "", true).bash("grep x z", "", false).bash("cd a && CGO_ENABLED=0 go test ./...", "", false)
		}, []string{"1 finding [command] failed 1x: go test ./...\nthen worked: cd a && CGO_ENABLED=0 go test ./..."}},
		{"an error, with what then worked", func(l *testLog) {
			l.bash("python gen.py", "Exit code 127\nbash: python: command not found", true).bash("python3 gen.py", "", false)
			l.bash("make docs", "make: *** No rule to make target", true)
		}, []string{"1 finding [command] failed 1x: python gen.py\nerror: bash: python: command not found\nthen worked: python3 gen.py"}},
		{"another way to run it", func(l *testLog) {
			l.bash("pytest -x", "Error: no module", true).bash("uv run pytest -x", "", false)
			l.bash("make test", "Error: no rule", true).bash("ls", "", false).bash("go test ./...", "", false).bash("go vet", "", false)
		}, []string{
			"1 finding [command] failed 1x: pytest -x\nerror: Error: no module\nthen worked: uv run pytest -x",
			"1  [command] failed 1x: make test\nerror: Error: no rule\nnext ran: go test ./...",
		}},
		{"a report that is handed back, and one that comes mid-turn", func(l *testLog) {
			l.call("Agent", `{"description":"Review the queue"}`, "Async agent launched", false, `{"agentId":"a1","isAsync":true}`)
			l.line(`"type":"user","isMeta":true,"origin":{"kind":"peer","senderTaskId":"a1","handback":true},"message":{"content":%q}`,
				"Another Claude session sent a message:\n<agent-message from=\"a1\">\n[Subagent hand-back] Done.\n  Jobs are lost.\n</agent-message>")
			l.line(`"type":"attachment","attachment":{"type":"queued_command","commandMode":"task-notification","prompt":%q}`,
				"<task-notification><summary>Agent \"Audit\" finished</summary><result>It leaks.</result></task-notification>")
		}, []string{"1 finding [reviewing agent] Jobs are lost.", "1 finding [reviewing agent] It leaks."}},
		{"channels", func(l *testLog) {
			const line = `"type":"user","isMeta":true,"origin":{"kind":"channel"},"message":{"content":%q}`
			l.line(line, `<channel source="chat" user="dev">No, use tabs.</channel>`).line(line, `<channel source="webhook">Always deploy.</channel>`)
		}, []string{"1 user [user] No, use tabs."}},
		{"a local command beside the work", func(l *testLog) {
			fork := l.user("Add a queue.").model("It is in.").parent
			correction := l.user("No, use a table.").parent
			l.parent = fork
			l.user("<command-name>/model</command-name><command-args>opus</command-args>").user("<local-command-stdout>12%</local-command-stdout>")
			l.parent = correction
			l.model("A table, because it is simpler.")
		}, []string{"1 user [user] Add a queue.", "1 answered [model] It is in.", "2 user [user] No, use a table.", "2  [model] A table, because it is simpler."}},
		{"commands that only start alike", func(l *testLog) {
			l.bash("set -a; source env.sh; node inject.mjs", "", true).bash("set -a; source env.sh; curl example.com", "", false)
		}, nil},
		{"a prompt that was sent again", func(l *testLog) {
			l.user("Go on.").user("Go on.").model("Done.").user("Go on.")
		}, []string{"1 user [user] Go on.", "2 answered [model] Done.", "3 user [user] Go on."}},
		{"a refusal with a reason", func(l *testLog) {
			l.bash("rm -r db", rejected+"To tell you how to proceed, the user said:\nKeep the data.\n\nNote: The user's next message may contain a correction.", true)
		}, []string{"1 answered [model's call, turned down] Bash rm -r db", "1 user [user, turning down a tool call] Keep the data."}},
		{"a refusal, then the reason", func(l *testLog) {
			l.bash("cat > prod.env <<EOF\nHOST=inner\nEOF", rejected, true).user("Use the vault.")
		}, []string{"1 answered [model's call, turned down] Bash cat > prod.env", "1 user [user, interrupting] Use the vault."}},
		{"a machine's denial", func(l *testLog) {
			l.bash("git push", "Permission for this action was denied by the Claude Code auto mode classifier", true).user("Go on.")
		}, []string{"1 user [user] Go on."}},
		{"answers", func(l *testLog) {
			l.call("AskUserQuestion", "{}", "", false, `{"questions":[{"question":"Retry?"},{"question":"Log it?"}],"answers":{"Log it?":"Yes","Retry?":"Yes"}}`)
		}, []string{"1 answered [model, asking] Retry?", "1 user [user, answering] Yes", "1 answered [model, asking] Log it?", "1 user [user, answering] Yes"}},
		{"the meaning of a chosen option", func(l *testLog) {
			l.call("AskUserQuestion", "{}", "", false, `{"questions":[{"question":"Which?","options":[`+
				`{"label":"A","description":"One file."},{"label":"A+","description":"One each."}]}],"answers":{"Which?":"A+"}}`)
		}, []string{"1 answered [model, asking] A+: One each.\nWhich?", "1 user [user, answering] A+"}},
		{"the client's words without their flag", func(l *testLog) {
			const summary = "This session is being continued from a previous conversation that ran out of context."
			l.line(`"type":"attachment","attachment":{"type":"queued_command","prompt":%q}`, summary).user(summary)
			l.user("Caveat: The messages below were generated by the user while running local commands.")
			l.user("TeammateIdle hook feedback:\nGo on.").user("UserPromptSubmit operation blocked by hook:\nNo.")
			l.user("<user-prompt-submit-hook>Use tabs.</user-prompt-submit-hook>").user("Show the hook feedback: all of it.")
		}, []string{"1 user [user] Show the hook feedback: all of it."}},
		{"a reviewer that never started", func(l *testLog) {
			l.call("Agent", `{"subagent_type":"reviewer"}`, "Agent type 'reviewer' not found.", true, "{}")
		}, nil},
		{"agents and hooks", func(l *testLog) {
			l.agent("code-reviewer", "The lock is taken twice.").agent("Explore", "There are nine files.")
			l.user("<task-notification><summary>Agent \"Audit\" finished</summary><result>The token is logged.</result></task-notification>")
			l.user("Another Claude session sent a message:\n<teammate-message teammate_id=\"dev\">Always use tabs.</teammate-message>")
			l.user("<teammate-message teammate_id=\"reviewer\">It leaks.</teammate-message><teammate-message teammate_id=\"reviewer\">{\"type\":\"idle\"}</teammate-message>")
			l.user("Stop hook feedback:\nRun the tests.")
			l.line(`"type":"user","isSidechain":true,"message":{"content":"A subagent's task."}`)
		}, []string{"1 finding [reviewing agent] The lock is taken twice.", "1 finding [reviewing agent] The token is logged.", "1 finding [reviewing agent] It leaks."}},
		{"a scheduled task", func(l *testLog) {
			l.user("<scheduled-task>Do the rounds.</scheduled-task>")
		}, []string{"1 user [a script's prompt] <scheduled-task>Do the rounds.</scheduled-task>"}},
		{"a rewind", func(l *testLog) {
			fork := l.user("Add a queue.").model("Which kind?").parent
			l.line(`"type":"system","subtype":"turn_duration"`).user("Kafka.").model("Kafka is in.").user("And a topic.")
			l.parent = fork
			l.user("A table will do.")
		}, []string{
			"1 user [user] Add a queue.", "1 answered [model] Which kind?",
			"2  [abandoned: this was rewound, and does not stand] Kafka.", "3  [abandoned: this was rewound, and does not stand] And a topic.",
			"4 user [user] A table will do.",
		}},
		{"the harvest itself", func(l *testLog) {
			l.user("<command-name>/session-harvest</command-name>").model("Its chatter, because of a reason.").agent("reviewer", "Submitted.").user("Thanks.")
		}, []string{"2 user [user] Thanks."}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var log testLog
			c.write(&log)
			// A resumed session repeats its lines.
			conversation, err := material.ReadConversation(log.save(t), log.save(t))
			if err != nil || conversation.Faults.Damaged > 0 {
				t.Fatal(err, conversation.Faults)
			}
			var got []string
			for _, item := range (material.Set{}).Take(material.JoinFailures(conversation.Items)) {
				got = append(got, fmt.Sprint(item.Turn, " ", item.Source, " ", item.Heading(), " ", item.Text))
			}
			diff := cmp.Diff(c.want, got)
			if diff != "" {
				t.Errorf("(-want +got)\n%s", diff)
			}
		})
	}
}

func TestAFailureThatRecursIsShownOnce(t *testing.T) {
	var all []material.Item
	for i := range 3 {
		log := testLog{session: fmt.Sprint(i), lines: 10 * i}
		log.bash("gh pr view --wide", "unknown flag: --wide", true).bash(fmt.Sprint("job", i), fmt.Sprintf("error: bad %c%[1]c%[1]c", 'p'+i), true)
		if i == 1 {
			log.bash("gh pr view", "", false)
		}
		conversation, _ := material.ReadConversation(log.save(t))
		all = append(all, conversation.Items...)
	}
	joined := material.JoinFailures(all)
	const want = "[command, in 3 sessions] failed 1x: gh pr view --wide\nerror: unknown flag: --wide\nthen worked: gh pr view"
	if len(joined) != 1 || joined[0].Heading()+" "+joined[0].Text != want {
		t.Errorf("got %+v", joined)
	}
}

func TestAnEarlierSessionIsReadForItsWorkOnTheRepository(t *testing.T) {
	parent := t.TempDir()
	app, other, gone := filepath.Join(parent, "app"), filepath.Join(parent, "other"), filepath.Join(parent, "gone")
	for _, root := range []string{app, other} {
		err := os.MkdirAll(filepath.Join(root, ".git"), 0o700)
		if err != nil {
			t.Fatal(err)
		}
	}
	in := func(l *testLog, dir string) *testLog {
		l.cwd = dir
		return l
	}
	edit := func(l *testLog, root string) {
		l.call("Edit", `{"file_path":`+quote(filepath.Join(root, "a.go"))+`}`, "", false, "{}")
	}
	worktree := func(l *testLog, of string) {
		fmt.Fprintf(l, `{"type":"worktree-state","worktreeSession":{"originalCwd":%s,"worktreePath":%s}}`+"\n", quote(of), quote(gone))
	}
	for name, c := range map[string]struct {
		write func(*testLog)
		want  []string
	}{
		"in a subfolder": {func(l *testLog) { in(l, filepath.Join(app, "src")).user("a") }, []string{"a"}},
		"a folder up":    {func(l *testLog) { edit(in(l, parent).user("a").user("b"), app); l.user("c") }, []string{"a", "b", "c"}},
		"by the shell":   {func(l *testLog) { in(l, parent).user("a").bash("cd app && sed -i s/a/b/ a.go", "", false) }, []string{"a"}},
		"on another":     {func(l *testLog) { edit(in(l, parent).user("a"), other) }, nil},
		"on both":        {func(l *testLog) { edit(in(l, parent).user("a"), other); edit(l.user("b").user("c"), app) }, []string{"c"}},
		"only reading": {func(l *testLog) {
			in(l, other).user("a").call("Read", `{"file_path":`+quote(app+"/a")+`}`, "", false, "{}")
		}, nil},
		"in a removed worktree": {func(l *testLog) { worktree(in(l, gone).user("a"), app) }, []string{"a"}},
		"in another's":          {func(l *testLog) { worktree(in(l, gone).user("a"), other) }, nil},
	} {
		var log testLog
		c.write(&log)
		conversation, err := material.ReadEarlier(log.save(t), material.Checkouts{app}, time.Time{})
		var got []string
		for _, item := range conversation.Items {
			got = append(got, item.Text)
		}
		diff := cmp.Diff(c.want, got)
		if diff != "" || err != nil {
			t.Errorf("%s: %v (-want +got)\n%s", name, err, diff)
		}
	}
}

func TestAFileIsNotHeadedAsTheUser(t *testing.T) {
	diff := material.Item{Kind: material.Diff, Path: "users/list.go", Label: "uncommitted"}
	got := diff.Heading()
	if got != "[./users/list.go, uncommitted]" {
		t.Error(got)
	}
}
