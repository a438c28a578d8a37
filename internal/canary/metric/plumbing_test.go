package metric

import (
	"encoding/base64"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/canary/record"
	"cc-canary/internal/transcript"
	"cc-canary/internal/transcript/logfile"
)

// The tests here hold the counts to the model's behaviour, whatever the client,
// a relay, a plugin or a wrapper does around it.

// run writes a command and its output.
func run(l *logfile.Log, command, output string, failed bool) {
	l.Result(l.Reply(usage, logfile.Bash(command))[0], output, failed)
}

// note is a thinking block that withNotes signs as a note between calls.
func note(text string) transcript.Block { return logfile.Thinking(text, 1) }

func withNotes(log string) string {
	signature := base64.StdEncoding.EncodeToString([]byte(strings.Repeat("\x00", 100) + "B\x09narration*"))
	return strings.ReplaceAll(log, `"signature":"s"`, `"signature":"`+signature+`"`)
}

// through marks a log's lines as written through an entry point of the client.
func through(entrypoint, log string) string {
	return strings.ReplaceAll(log, `"sessionId"`, `"entrypoint":"`+entrypoint+`","sessionId"`)
}

func TestNotesAreNotThinking(t *testing.T) {
	write := func(text string) []Day {
		return daysIn(t, withNotes(logOf("s", func(l *logfile.Log) {
			l.Reply(usage, logfile.Thinking("", 400), logfile.Call("Read", "/a"))
			l.Reply(transcript.Usage{Output: 50, Thinking: 5}, note(text), logfile.Call("Read", "/b"))
		})))
	}
	for text, between := range map[string]Ratio{"Now b.": {6, 2}, "": {}} {
		days := write(text)
		got := []Ratio{over(ThinkingShare, days), over(ThinkingLength, days), over(TextBetweenCalls, days)}
		diff := cmp.Diff([]Ratio{{1, 2}, {400, 1}, between}, got)
		if diff != "" {
			t.Errorf("a note of %q:\n%s", text, diff)
		}
	}
}

func TestProgramsAreBilledButNotJudged(t *testing.T) {
	own := logOf("own", work)
	for _, entrypoint := range []string{"sdk-cli", "sdk-ts", "sdk-py"} {
		program := through(entrypoint, logOf("program", func(l *logfile.Log) {
			l.User("Record what the session did.")
			calls(l, logfile.Call("Write", "/memory"))
		}))
		alone, both := daysIn(t, own), daysIn(t, own, program)
		diff := cmp.Diff(Total(alone), Total(both)) + cmp.Diff(alone[0].Tools, both[0].Tools)
		if diff != "" {
			t.Errorf("%s changes the behaviour:\n%s", entrypoint, diff)
		}
		day := both[0]
		if day.CostUSD <= alone[0].CostUSD || day.ScriptedReplies != 1 || day.Main[record.Replies] != 6 || Sessions(both) != 2 {
			t.Errorf("%s is missing from the totals", entrypoint)
		}
		got := over(WriteShare, daysIn(t, program))
		if got != (Ratio{1, 1}) {
			t.Errorf("%s as the only work: %v", entrypoint, got)
		}
	}
}

func TestFallbackLastsUntilTheUserChooses(t *testing.T) {
	log := logOf("s", func(l *logfile.Log) {
		calls(l, logfile.Text("a"))
		l.Model = "claude-haiku-4-5"
		calls(l, logfile.Text("FALLBACK"))
		l.User("Go on")
		calls(l, logfile.Text("b"))
		l.Command("/model", "haiku")
		calls(l, logfile.Text("c"))
	})
	log = strings.Replace(log, `{"type":"text","text":"FALLBACK"}`, `{"type":"fallback"}`, 1)
	expectCounts(t, Total(daysIn(t, log)), map[record.Counter]int64{record.Replies: 4, record.SubstitutedReplies: 2})
}

func TestToolErrors(t *testing.T) {
	const failure = "--- FAIL: TestA\nFAIL"
	for _, tt := range []struct {
		command, output string
		isError         bool
		want            int64
	}{
		{"go test", "Exit code 1\n" + failure, true, 1},
		{"go test 2>&1 | tail", failure, false, 1},
		{"go test | grep -c x", "Exit code 1\n" + failure, true, 1},
		{"go test 2>&1 | tail", "ok", false, 0},
		{"cat old.log | tail", failure, false, 0},
		{"go test", "claude-sonnet-5 is temporarily unavailable, so auto mode cannot determine the safety of Bash right now.", true, 0},
	} {
		days := daysOf(t, func(l *logfile.Log) { run(l, tt.command, tt.output, tt.isError) })
		got := over(ToolErrorShare, days)
		if got != (Ratio{tt.want, 1}) {
			t.Errorf("%s with %q: %v", tt.command, tt.output, got)
		}
	}
}

func TestSeenFilesAreNotEditedBlind(t *testing.T) {
	for _, tt := range []struct {
		command, output string
		blind           int64
	}{
		{"sed -n 1,40p src/a.go", "", 0},
		{"cd src && cat a.go", "", 0},
		{"cd app/src && cat a.go", "", 0}, // The log's folder is the one after the cd.
		{"rtk read src/a.go", "", 0},
		{"rg -n x lib/b.go src/a.go", "", 0},
		{"cat src/a.go | grep -A9 x", "", 0},
		{"rg -n x", "src/a.go:3:x", 0},
		{"cd src && grep -rn x .", "./a.go:3:x", 0},
		{"rg -n x", "lib/a.go:3:x", 1},
		{"rg -l x", "src/a.go", 1},
		{"ls src/a.go; cat lib/a.go", "", 1},
		{"go vet", "src/a.go:3:1: unused", 1},
	} {
		days := daysOf(t, func(l *logfile.Log) {
			run(l, tt.command, tt.output, false)
			calls(l, logfile.Bash("sed -i s/x/y/ /home/dev/app/src/a.go"))
		})
		got := over(BlindEditShare, days)
		if got != (Ratio{tt.blind, 1}) {
			t.Errorf("after %s with %q: %v", tt.command, tt.output, got)
		}
	}
}

func TestRelayWithOneMessageID(t *testing.T) {
	write := func(l *logfile.Log) {
		l.User("Go")
		l.Result(l.Reply(usage, logfile.Text("Looking."), logfile.Call("Read", "/a"))[0], "ok", false)
		run(l, "ls", "ok", false)
		run(l, "ls", "ok", false)
		calls(l, logfile.Text("Done."))
		l.User("Thanks")
		calls(l, logfile.Text("Bye."))
	}
	messageID, requestID := regexp.MustCompile(`"msg_[^"]*"`), regexp.MustCompile(`"requestId":"[^"]*",`)
	for _, id := range []string{"relay", "msg_0", "msg_01XkPq7"} {
		ids := map[record.ID]bool{}
		var sum Counts
		for _, session := range []string{"s", "t", "s"} { // The third is a copy.
			log := requestID.ReplaceAllString(messageID.ReplaceAllString(logOf(session, write), `"`+id+`"`), "")
			count(t, log, func(r *record.Record) {
				if !ids[r.ID] {
					ids[r.ID] = true
					sum[record.Replies] += r.Tally.Get(record.Replies)
					sum[record.OutputTokens] += r.Tally.Get(record.OutputTokens)
				}
			})
		}
		if sum[record.Replies] != 10 || sum[record.OutputTokens] != 10*usage.Output {
			t.Errorf("%s: %d replies with %d tokens", id, sum[record.Replies], sum[record.OutputTokens])
		}
	}
}

func TestResultsWithinAReplyDoNotSplitIt(t *testing.T) {
	log := logOf("s", func(l *logfile.Log) {
		run(l, "ls a", "ok", false)
		run(l, "ls b", "ok", false)
	})
	log = regexp.MustCompile(`"msg_[^"]*"`).ReplaceAllString(log, `"msg_01XkPq7"`)
	log = regexp.MustCompile(`"requestId":"[^"]*",`).ReplaceAllString(log, "")
	expectCounts(t, Total(daysIn(t, log)), map[record.Counter]int64{record.Replies: 1, record.ToolCalls: 2})
}

func TestSizesTellARelaysRepliesApart(t *testing.T) {
	log := logOf("s", func(l *logfile.Log) {
		for _, size := range []int64{100, 200, 200, 300} { // The second reply has two calls.
			l.Result(l.Reply(transcript.Usage{Input: size}, logfile.Bash("ls"))[0], "ok", false)
		}
	})
	log = regexp.MustCompile(`"msg_[^"]*"`).ReplaceAllString(log, `"relay"`)
	log = regexp.MustCompile(`"requestId":"[^"]*",`).ReplaceAllString(log, "")
	expectCounts(t, Total(daysIn(t, log)), map[record.Counter]int64{record.Replies: 3, record.InputTokens: 600})
}

func TestAgentsMessageIsNoPrompt(t *testing.T) {
	expectCounts(t, Total(daysOf(t, func(l *logfile.Log) {
		l.User("Go")
		l.User("Another Claude session sent a message:\n<teammate-message>Done</teammate-message>")
	})), map[record.Counter]int64{record.TypedPrompts: 1, record.Turns: 1, record.AgentMessages: 1})
}

func TestRetriesOfARequestAreOneFailure(t *testing.T) {
	log := logOf("s", func(l *logfile.Log) {
		l.User("Go")
		l.User("RETRY")
		l.User("RETRY")
		calls(l, logfile.Text("a"))
	})
	log = regexp.MustCompile(`"message":\{"role":"user","content":"RETRY"\},"type":"user"`).ReplaceAllString(log, `"type":"system","subtype":"api_error"`)
	days := daysIn(t, log)
	failures, speed := over(APIFailureShare, days), over(ReplySpeed, days)
	if failures != (Ratio{1, 2}) || speed != (Ratio{}) {
		t.Errorf("failures %v, speed %v", failures, speed)
	}
}

func TestListThatHearsNothingIsUnknown(t *testing.T) {
	for _, tt := range []struct {
		calm, angry string
		angryTimes  int
		want        Ratio
	}{
		{"テストを追加してください", "", 0, Ratio{}},
		{"テストを追加してください", "だから違うって", 1, Ratio{}},
		{"テストを追加してください", "だから違うって", 5, Ratio{5, 205}},
		{"Пожалуйста, исправь этот тест", "wtf", 5, Ratio{}},
	} {
		days := daysOf(t, func(l *logfile.Log) {
			for range 200 {
				l.User(tt.calm)
			}
			for range tt.angryTimes {
				l.User(tt.angry)
			}
		})
		got := over(Frustration, days)
		if got != tt.want {
			t.Errorf("%d times %q among %q: %v, want %v", tt.angryTimes, tt.angry, tt.calm, got, tt.want)
		}
	}
}

func TestSelfCorrectionIsOneSignalWithThinking(t *testing.T) {
	loops, _ := Lookup(ReasoningLoops)
	length, _ := Lookup(ThinkingLength)
	if loops.Signal != length.Signal {
		t.Error("corrections that move from thinking into text would confirm a regression by themselves")
	}
}
