package material_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/harvest/material"
)

// A testLog writes lines that each follow the one before, unless it is rewound.
type testLog struct {
	strings.Builder
	lines  int
	parent string
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func (l *testLog) line(format string, args ...any) *testLog {
	l.lines++
	id := fmt.Sprint("u", l.lines)
	fmt.Fprintf(l, `{"uuid":%q,"parentUuid":%q,"sessionId":"s","timestamp":"2026-03-08T09:%02d:00Z",%s}`+"\n", id, l.parent, l.lines, fmt.Sprintf(format, args...))
	l.parent = id
	return l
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
		{"a command that was put right", func(l *testLog) {
			l.bash("go test ./...", "", true).bash("grep x y", "", true).bash("grep x z", "", false).bash("cd a && CGO_ENABLED=0 go test ./...", "", false)
		}, []string{"1 finding [command] failed 1x: go test ./...\nthen worked: cd a && CGO_ENABLED=0 go test ./..."}},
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
			conversation, err := material.ReadConversation(strings.NewReader(strings.Repeat(log.String(), 2)))
			if err != nil || conversation.Faults.Damaged > 0 {
				t.Fatal(err, conversation.Faults)
			}
			var got []string
			for _, item := range (material.Set{}).Take(conversation.Items) {
				got = append(got, fmt.Sprint(item.Turn, " ", item.Source, " ", item.Heading(), " ", item.Text))
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("(-want +got)\n%s", diff)
			}
		})
	}
}

func TestAFileIsNotHeadedAsTheUser(t *testing.T) {
	diff := material.Item{Kind: material.Diff, Path: "users/list.go", Label: "uncommitted"}
	if got := diff.Heading(); got != "[./users/list.go, uncommitted]" {
		t.Error(got)
	}
}
