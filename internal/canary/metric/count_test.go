package metric

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/canary/record"
	"cc-canary/internal/shell"
	"cc-canary/internal/transcript"
	"cc-canary/internal/transcript/logfile"
)

var (
	noon  = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)
	usage = transcript.Usage{Input: 1000, Output: 500}
)

// manyReplies is as many records as a session keeps open.
const manyReplies = 512

// logOf returns the log that write makes.
func logOf(session string, write func(*logfile.Log)) string {
	log := logfile.New(session, noon)
	write(log)
	return string(log.Bytes())
}

// count passes a log's records to emit.
func count(t *testing.T, log string, emit func(*record.Record)) {
	t.Helper()
	session := record.NewSession(emit)
	faults, err := transcript.Read(strings.NewReader(log), session.Add)
	if err != nil || faults.FirstBad != 0 {
		t.Fatal(faults, err)
	}
	session.Close()
}

// daysIn returns the days of some logs.
func daysIn(t *testing.T, logs ...string) []Day {
	t.Helper()
	c := NewCalendar(Selection{Zone: time.UTC})
	for _, log := range logs {
		count(t, log, c.Add)
	}
	return c.Days()
}

func daysOf(t *testing.T, write func(*logfile.Log)) []Day {
	t.Helper()
	return daysIn(t, logOf("s", write))
}

func over(id ID, days []Day) Ratio {
	m, _ := Lookup(id)
	return m.Over(days)
}

func expectCounts(t *testing.T, got Counts, want map[record.Counter]int64) {
	t.Helper()
	for counter, n := range want {
		if got[counter] != n {
			t.Errorf("counter %d = %d, want %d", counter, got[counter], n)
		}
	}
}

func calls(l *logfile.Log, blocks ...transcript.Block) {
	for _, block := range blocks {
		l.Reply(usage, block)
	}
}

// work is a session with something for every metric.
func work(l *logfile.Log) {
	l.User("Please fix the failing test.")
	l.Reply(transcript.Usage{CacheWrite1h: 1000, Output: 100}, logfile.Thinking("abcd", 100), logfile.Call("Read", "/home/dev/app/a.go"))
	l.Reply(transcript.Usage{CacheRead: 750, CacheWrite1h: 350, Output: 100}, logfile.Thinking("", 300), logfile.Bash("grep x a.go; cat b.go"))
	failed := l.Reply(transcript.Usage{Output: 50}, logfile.Call("Edit", "/home/dev/app/a.go"), logfile.Call("Edit", "/home/dev/app/a.go"))
	l.Result(failed[0], "String to replace not found", true)
	l.Result(failed[1], "The user doesn't want to proceed", true)
	l.Interrupt()
	l.Reply(transcript.Usage{Output: 50}, logfile.Text("Wait, that is not it. I was wrong. The simplest fix is a retry."),
		logfile.Bash("sed -i s/x/y/ a.go c.go"), logfile.Call("Write", "/home/dev/app/d.go"))
	l.Reply(transcript.Usage{}, logfile.Text("This is a good stopping point."))
	l.User("I told you not to touch that file!")
}

func TestEveryMetric(t *testing.T) {
	want := map[ID]Ratio{
		ReadEdit: {2, 4}, WriteShare: {1, 5}, ReasoningLoops: {1, 6}, Frustration: {1, 2},
		ThinkingRedaction: {1, 2}, ThinkingLength: {400, 2}, TurnsPerPrompt: {5, 2}, TokensPerPrompt: {2400, 2},
		PrematureStops: {1, 1}, AdmittedErrorRate: {1, 6}, ShortcutWords: {1, 6}, InterruptRate: {1, 6},
		ReadShare: {2, 6}, ResearchMutation: {3, 5}, BlindEditShare: {1, 4}, ToolErrorShare: {1, 6},
		EditThrash: {1, 4}, ThinkingShare: {2, 5}, CacheMiss: {250, 1000}, ReplyLength: {93, 5},
		TextBetweenCalls: {63, 4}, FinalReplyLength: {30, 1}, CacheLifetime: {1350, 1350}, APIFailureShare: {0, 5}, ReplySpeed: {100, 2},
	}
	days := daysOf(t, work)
	for id, sums := range want {
		got := over(id, days)
		if got != sums {
			t.Errorf("%s = %v, want %v", id, got, sums)
		}
	}
}

func TestRecordsAddUpToEveryMetric(t *testing.T) {
	days := daysOf(t, work)
	for _, m := range All() {
		var sum Ratio
		count(t, logOf("s", work), func(r *record.Record) { sum.Add(m.OfRecord(r)) })
		want := m.Over(days)
		if sum != want {
			t.Errorf("%s = %v by record, and %v by day", m.ID, sum, want)
		}
	}
}

func TestCounters(t *testing.T) {
	cached := func(l *logfile.Log, between func()) {
		l.Reply(transcript.Usage{CacheWrite5m: 1000}, logfile.Text("a"))
		between()
		l.Reply(transcript.Usage{CacheWrite5m: 1200}, logfile.Text("b"))
	}
	tests := []struct {
		name  string
		write func(*logfile.Log)
		want  map[record.Counter]int64
	}{
		{"only commands that start work are turns", func(l *logfile.Log) {
			l.Command("/clear", "")
			l.Command("/model", "opus")
			l.User("Go")
			calls(l, logfile.Text("Done."))
			l.Command("/review", "")
			calls(l, logfile.Text("Done."))
			l.Command("/exit", "")
		}, map[record.Counter]int64{record.Turns: 2, record.TypedPrompts: 1, record.ModelChoices: 1}},
		{"a command past the shell's limits is a call, and is owned up to", func(l *logfile.Log) {
			calls(l, logfile.Bash("cat a; echo"+strings.Repeat(" x", shell.MaxSize)))
		}, map[record.Counter]int64{record.ToolCalls: 1, record.Reads: 0, record.UnreadCommands: 1}},
		{"a new turn forgives repeated edits", func(l *logfile.Log) {
			edit := logfile.Call("Edit", "/a")
			calls(l, edit, edit)
			l.User("More")
			calls(l, edit, edit, edit)
		}, map[record.Counter]int64{record.RepeatEdits: 1, record.BlindEdits: 5}},
		{"one file under its many spellings", func(l *logfile.Log) {
			l.Cwd = `d:\App`
			calls(l, logfile.Call("Read", `D:\App\src\A.go`), logfile.Bash("sed -i s/x/y/ /d/app/src/a.go"), logfile.Bash("cd src && sed -i s/x/y/ ./a.go"))
		}, map[record.Counter]int64{record.Edits: 2, record.ShellEdits: 2, record.BlindEdits: 0}},
		{"a reply's lines are joined, however long the log", func(l *logfile.Log) {
			for range 3 * manyReplies {
				l.Reply(usage, logfile.Text("a"), logfile.Call("Read", "/a"))
			}
		}, map[record.Counter]int64{record.Replies: 3 * manyReplies, record.OutputTokens: 3 * manyReplies * 500, record.TurnEnds: 0}},
		{"a cache that lasts five minutes misses", func(l *logfile.Log) {
			cached(l, func() { l.Now = l.Now.Add(10 * time.Minute) })
		}, map[record.Counter]int64{record.CacheExpectedTokens: 1000, record.CacheMissedTokens: 1000, record.CacheRebuilds: 1, record.IdledReplies: 0}},
		{"a session stays one that was idle", func(l *logfile.Log) {
			cached(l, func() { l.Now = l.Now.Add(time.Hour) })
			l.Reply(transcript.Usage{CacheRead: 1200}, logfile.Text("c"))
			l.Reply(transcript.Usage{CacheWrite5m: 1200}, logfile.Text("d"))
		}, map[record.Counter]int64{record.IdledReplies: 2, record.IdledRebuilds: 1}},
		{"a reply is timed from its request, unless a tool or a sleeping computer held it up", func(l *logfile.Log) {
			for _, wait := range []time.Duration{9 * time.Second, time.Hour} {
				l.User("Go")
				l.Now = l.Now.Add(wait)
				calls(l, logfile.Text("a"))
			}
			calls(l, logfile.Text("Nothing shows when this was asked for."))
		}, map[record.Counter]int64{record.TimedTokens: 500, record.TimedSeconds: 10}},
		{"corrections, concessions and instructions", func(l *logfile.Log) {
			l.User("No, I meant tabs")
			l.Reply(usage, logfile.Text("You're right."), logfile.Call("Edit", "/home/dev/app/CLAUDE.md"))
		}, map[record.Counter]int64{record.Corrections: 1, record.FrustratedPrompts: 0, record.Concessions: 1, record.InstructionEdits: 1, record.StreamSeconds: 1}},
		{"no cache lasts over an hour", func(l *logfile.Log) {
			cached(l, func() { l.Now = l.Now.Add(time.Hour) })
		}, map[record.Counter]int64{record.CacheExpectedTokens: 0}},
		{"another model has no cache", func(l *logfile.Log) {
			cached(l, func() { l.Model = "claude-haiku-4-5" })
		}, map[record.Counter]int64{record.CacheExpectedTokens: 0}},
		{"thinking on all three bases", func(l *logfile.Log) {
			l.Reply(transcript.Usage{Output: 50, Thinking: 20}, logfile.Thinking("知見", 100))
		}, map[record.Counter]int64{record.ThinkingTokens: 20, record.VisibleChars: 2, record.SignatureChars: 100, record.SignatureLogs: 4605}},
		{"a language without lists is unknown", func(l *logfile.Log) {
			l.User("ok")
			for range 2 {
				l.User("Пожалуйста, исправь этот тест и запусти его снова")
				l.Reply(usage, logfile.Text("Сейчас посмотрю на этот тест и исправлю его."), logfile.Call("Read", "/a"))
			}
		}, map[record.Counter]int64{record.TypedPrompts: 3, record.CoveredPrompts: 1, record.ToolCalls: 2, record.CoveredCalls: 0}},
		{"subagents are not behaviour", func(l *logfile.Log) {
			calls(l, logfile.Text("a"))
			l.Agent = true
			l.User("Explore")
			calls(l, logfile.Call("Read", "/a"))
		}, map[record.Counter]int64{record.Replies: 1, record.Reads: 0, record.Turns: 0}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			expectCounts(t, daysOf(t, tt.write)[0].Total(), tt.want)
		})
	}
}

func TestContexts(t *testing.T) {
	day := daysOf(t, func(l *logfile.Log) {
		l.Client, l.Effort = "2.1.9-jane.1", "high"
		l.User("Fix it")
		l.Cwd = "/tmp" // The model's own cd.
		calls(l, logfile.Text("a"))
		l.Cwd, l.Mode, l.Model = "/home/dev/app/src", "plan", "us.anthropic.claude-sonnet-4-6-v1:0"
		l.User("Plan it")
		calls(l, logfile.Text("a"))
		l.Cwd, l.Mode, l.Effort = "/home/dev/site/.claude/worktrees/x", "", "/secret"
		l.User(strings.Repeat("word ", 60))
		calls(l, logfile.Text("a"))
	})[0]
	var got []string
	for _, c := range day.Cells {
		got = append(got, fmt.Sprint(c.Context, c.Counts[record.Turns], c.Counts[record.Replies]))
	}
	want := []string{
		"{/home/dev/app short prompt claude-opus-4-6 2.1.9 high} 1 1",
		"{/home/dev/app plan mode claude-sonnet-4-6 2.1.9 high} 1 1",
		"{/home/dev/site long prompt claude-sonnet-4-6 2.1.9 other} 1 1",
	}
	diff := cmp.Diff(want, got)
	if diff != "" {
		t.Error(diff)
	}
}
