package record

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/phrase"
	"cc-canary/internal/transcript"
)

// recordsOf counts lines that are given without their braces, and without the fields that all share.
func recordsOf(t *testing.T, session string, lines ...string) (records []Record) {
	t.Helper()
	var log strings.Builder
	for i, fields := range lines {
		fmt.Fprintf(&log, `{"uuid":"%s%d","sessionId":%q,"cwd":"/gone/app","timestamp":"2026-03-10T12:00:%02dZ",%s}`+"\n", session, i, session, i, fields)
	}
	s := NewSession(func(r *Record) {
		records = append(records, Record{r.ID, r.Seconds, new(*r.Origin), slices.Clone(r.Tally)})
	})
	faults, err := transcript.Read(strings.NewReader(log.String()), s.Add)
	if err != nil || faults.Damaged > 0 {
		t.Fatalf("%+v, %v", faults, err)
	}
	s.Close()
	return records
}

func says(text string) string { return fmt.Sprintf(`"type":"user","message":{"content":%q}`, text) }

// answers is reply n, with further fields of its message.
func answers(n int, fields string) string {
	return fmt.Sprintf(`"type":"assistant","requestId":"r%d","message":{"id":"m%d","model":"claude-opus-4-6","stop_reason":"end_turn",%s}`, n, n, fields)
}

func calls(n int, tool, input string) string {
	return answers(n, fmt.Sprintf(`"content":[{"type":"tool_use","id":"t%d","name":%q,"input":{%s}}]`, n, tool, input))
}

func fails(n int, text string) string {
	return fmt.Sprintf(`"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t%d","is_error":true,"content":%q}]}`, n, text)
}

func attaches(fields string) string { return `"type":"attachment","attachment":{` + fields + `}` }

const (
	done     = `"content":"Done."`
	editsA   = `"file_path":"a.go"`
	searched = `"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t1"}]},"toolUseResult":{"query":"q","searchCount":3}`
)

func declined(output int, category string) string {
	return answers(1, fmt.Sprintf(`"content":[{"type":"fallback","from":{"model":"claude-fable-5"},"trigger":{"category":%q}}],"usage":{"input_tokens":10,"iterations":[`+
		`{"type":"message","model":"claude-fable-5","input_tokens":7,"output_tokens":%d},{"type":"fallback_message","model":"claude-opus-4-6","input_tokens":10}]}`, category, output))
}

func TestWhatCountsAsWhat(t *testing.T) {
	type counts = map[Counter]int64
	const paste = "\n<pasted_content id=\"3c\">\nThis is ridiculous. I already told you that it is empty.\n</pasted_content id=\"3c\">"
	for _, tt := range []struct {
		name  string
		lines []string
		want  counts
	}{
		{"pasted anger", []string{says("Please draft an answer to this." + paste)}, counts{TypedPrompts: 1, FrustratedPrompts: 0}},
		{"all paste", []string{says(paste)}, counts{TypedPrompts: 1, FrustratedPrompts: 1}},
		{
			"an edit that a hook holds once",
			[]string{calls(1, "Edit", editsA), fails(1, "PreToolUse:Edit hook error: see the note"), calls(2, "Edit", editsA)},
			counts{Edits: 1, BlindEdits: 1, ToolCalls: 2, ToolErrors: 0, Refusals: 1},
		},
		{"an edit that the user turns down", []string{calls(1, "Edit", editsA), fails(1, "The user doesn't want to proceed")}, counts{Edits: 1}},
		{
			"a read that a rule refuses",
			[]string{calls(1, "Read", editsA), fails(1, "File is in a directory that is denied by your permission settings."), calls(2, "Edit", editsA)},
			counts{Reads: 1, ToolErrors: 0, BlindEdits: 0},
		},
		{"searches", []string{calls(1, "WebSearch", ""), searched}, counts{WebSearches: 3}},
		{"searches that the reply has too", []string{answers(1, `"usage":{"server_tool_use":{"web_search_requests":3}}`), searched}, counts{WebSearches: 3}},
		{"a declined attempt", []string{declined(5, "cyber")}, counts{Replies: 1, DeclinedAttempts: 1, InputTokens: 17}},
		{"one without output", []string{declined(0, "cyber")}, counts{DeclinedAttempts: 0, InputTokens: 10}},
		{"one that is billed all the same", []string{declined(0, "bio")}, counts{DeclinedAttempts: 1, InputTokens: 17}},
		{
			"a fallback lasts until the user picks a model",
			[]string{
				answers(1, done), `"type":"system","subtype":"model_refusal_fallback","fallbackModel":"claude-opus-4-6"`,
				answers(2, done), answers(3, done), says("<command-name>/model</command-name>"), answers(4, done),
			},
			counts{SubstitutedReplies: 2},
		},
		{
			"the starting context",
			[]string{attaches(`"type":"skill_listing","content":"12345678"`), answers(1, done), attaches(`"type":"skill_listing","content":"x"`), answers(2, done)},
			counts{StartingReplies: 1, StartSkillChars: 10},
		},
		{"no start after a summary", []string{says("So far") + `,"isCompactSummary":true`, answers(1, done)}, counts{StartingReplies: 0}},
		{
			"the setup",
			[]string{answers(1, done), `"type":"api-request-route","credential":"key"`, attaches(`"type":"auto_mode","bashFirst":true`), answers(2, done)},
			counts{MeteredReplies: 1, ShellFirstReplies: 1},
		},
		{"a lost cache", []string{answers(1, `"diagnostics":{"cache_miss_reason":{"type":"system_changed"}}`)}, counts{MissedSystem: 1, MissedTools: 0}},
		{
			"a hook's failure and its summary",
			[]string{
				attaches(`"type":"hook_non_blocking_error","hookEvent":"Stop","toolUseID":"h","stderr":"Failed to run"`),
				`"type":"system","subtype":"stop_hook_summary","toolUseID":"h","hookErrors":["Failed to run"]`,
			},
			counts{HookFailures: 1},
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			got := counts{}
			for _, r := range recordsOf(t, "s", tt.lines...) {
				for c := range tt.want {
					got[c] += r.Tally.Get(c)
				}
			}
			diff := cmp.Diff(tt.want, got)
			if diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestWorkThatNoPersonStartsIsScripted(t *testing.T) {
	var got []Task
	for _, r := range recordsOf(t, "s",
		says("Go"), answers(1, done),
		`"type":"system","subtype":"scheduled_task_fire"`, says("<command-name>/loop</command-name>"), answers(2, done),
		says("Go"), answers(3, done),
		says("<task-notification>"), answers(4, done),
		says(`<channel source="ci">red</channel>`), answers(5, done),
	) {
		if r.Tally.Get(Replies) > 0 {
			got = append(got, r.Origin.Task)
		}
	}
	diff := cmp.Diff([]Task{ShortPrompt, ScriptedTask, ShortPrompt, ShortPrompt, ScriptedTask}, got)
	if diff != "" {
		t.Error(diff)
	}
}

func TestRelaysIDsCountInEachSession(t *testing.T) {
	for _, format := range []string{"msg_%d", "msg_relay_%d", "chatcmpl-%024d"} {
		var lines []string
		for _, n := range []int{0, 1, 2, 0, 1} { // The count starts again when the session is resumed.
			lines = append(lines, `"type":"assistant","message":{"id":"`+fmt.Sprintf(format, n)+`","model":"m","content":[{"type":"tool_use"}]}`)
		}
		ids := map[ID]bool{}
		for _, r := range slices.Concat(recordsOf(t, "a", lines...), recordsOf(t, "a", lines[:3]...), recordsOf(t, "b", lines[:3]...)) {
			ids[r.ID] = true
		}
		if len(ids) != 8 {
			t.Errorf("%s: %d replies, want 8", format, len(ids))
		}
	}
}

func TestContextIsTheLastPass(t *testing.T) {
	for _, between := range []string{`{"type":"advisor_message","model":"claude-fable-5","input_tokens":9},`, ""} {
		r := recordsOf(t, "s", answers(1, `"usage":{"input_tokens":241000,"iterations":[{"type":"message","input_tokens":120000},`+
			between+`{"type":"message","input_tokens":121000}]}`))[0]
		request := r.Request()
		if r.Tally.Get(RepeatedTokens) != 120_000 || request.Input != 241_000 || request.Context > 200_000 {
			t.Errorf("counted as %v, billed as %+v", r.Tally, request)
		}
	}
}

func TestRegionalCompactionHasItsPrice(t *testing.T) {
	records := recordsOf(t, "s",
		attaches(`"type":"model_call","source":"compact","sent":{"model":"eu.anthropic.claude-opus-4-6-v1"}`),
		attaches(`"type":"model_call","source":"compact","came":{"usage":{"output_tokens":40}}`))
	if !records[0].Origin.Regional {
		t.Errorf("billed as %+v", records[0].Request())
	}
}

func TestSessionKeepsNothingOfTheLogBefore(t *testing.T) {
	const line = `{"uuid":"%d","sessionId":"s","timestamp":"2026-03-10T12:00:00Z",%s}` + "\n"
	var replies, blind int64
	s := NewSession(func(r *Record) {
		replies += r.Tally.Get(Replies)
		blind += r.Tally.Get(BlindEdits)
	})
	for _, tool := range []string{"Read", "Edit"} {
		var log strings.Builder
		for i := range openRecords + 3 {
			fmt.Fprintf(&log, line, i, calls(i, tool, editsA))
		}
		s.Start("")
		_, err := transcript.Read(strings.NewReader(log.String()), s.Add)
		if err != nil {
			t.Fatal(err)
		}
		s.Close()
	}
	if replies != 2*(openRecords+3) || blind != openRecords+3 {
		t.Errorf("%d replies, and %d blind edits", replies, blind)
	}
}

func TestCompactionIsBilledToItsModel(t *testing.T) {
	records := recordsOf(t, "s",
		attaches(`"type":"model_call","source":"compact","sent":{"model":"claude-opus-5-6-fast"}`),
		attaches(`"type":"model_call","source":"compact","came":{"usage":{"output_tokens":40}}`))
	r := records[0]
	if len(records) != 1 || r.Origin.Model != "claude-opus-5-6" || !r.Origin.Fast || r.Request().Output != 40 {
		t.Errorf("got %+v from %+v", records, r.Origin)
	}
}

func TestLimitHit(t *testing.T) {
	const text = "You've hit your session limit · resets 2pm (UTC)"
	records := recordsOf(t, "s", `"type":"assistant","message":{"model":"<synthetic>","content":"`+text+`"}`)
	got, _ := records[0].LimitHit()
	diff := cmp.Diff(LimitHit{"five_hour", time.Date(2026, 3, 10, 14, 0, 0, 0, time.UTC), Hash(text)}, got)
	if diff != "" {
		t.Error(diff)
	}
}

func TestWorktreeThatIsNamedLate(t *testing.T) {
	for _, r := range recordsOf(t, "s", says("Go"), answers(1, done),
		`"type":"worktree-state","worktreeSession":{"originalCwd":"/gone/shop","worktreePath":"/gone/app"}`, answers(2, done)) {
		if r.Origin.Project != "/gone/shop" {
			t.Errorf("project %q", r.Origin.Project)
		}
	}
}

func TestVocabularyFitsItsIDs(t *testing.T) {
	n := len(phrase.Vocabulary())
	if n > MaxWords {
		t.Errorf("%d words, and room for %d", n, MaxWords)
	}
}

func TestWorkThatAnAgentStartsIsNotTheUsers(t *testing.T) {
	peer := says(`<cross-session-message from="desk">Tidy up</cross-session-message>`)
	for want, lines := range map[Task][]string{
		ScriptedTask: {peer, answers(1, done)},
		ShortPrompt:  {says("Wait for the other session"), peer, answers(1, done)},
	} {
		records := recordsOf(t, "s", lines...)
		got := records[len(records)-1].Origin.Task
		if got != want {
			t.Errorf("the reply's task is %v, want %v", got, want)
		}
	}
}
