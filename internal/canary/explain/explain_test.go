package explain

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/spend"
	"cc-canary/internal/transcript"
)

var morning = time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)

// A diary is the events of one session, a minute apart.
type diary []transcript.Event

func (l *diary) add(e transcript.Event) *diary {
	e.UUID = fmt.Sprint("line-", len(*l))
	e.Session = "s-1"
	e.Cwd = "/work/shop"
	e.Time = morning.Add(time.Duration(len(*l)) * time.Minute)
	*l = append(*l, e)
	return l
}

func (l *diary) prompt(text string) *diary {
	return l.add(transcript.Event{Kind: transcript.Prompt, Text: text})
}

func (l *diary) reply(blocks ...transcript.Block) *diary {
	m := transcript.Message{ID: fmt.Sprint("message-", len(*l)), Model: "claude-opus-4-6", Final: true, Blocks: blocks}
	return l.add(transcript.Event{Kind: transcript.Reply, Message: m})
}

func (l *diary) says(text string) *diary {
	return l.reply(transcript.Block{Kind: transcript.TextBlock, Text: text})
}

func (l *diary) calls(n int, tool, path string) *diary {
	for range n {
		l.reply(transcript.Block{Kind: transcript.CallBlock, Call: transcript.Call{Tool: tool, Path: path}})
	}
	return l
}

func (l *diary) fails(n int, text string) *diary {
	for range n {
		l.calls(1, "Bash", "").add(transcript.Event{Kind: transcript.Results, Results: []transcript.Result{{Outcome: transcript.Failed, Text: text}}})
	}
	return l
}

func (l *diary) read(_ string, visit func(*transcript.Event)) error {
	for i := range *l {
		visit(&(*l)[i])
	}
	return nil
}

// explain returns the turns of a diary as if it were the log at path, with one collector for each id.
func (l *diary) explain(x *Index, path string, worse []drift.Finding, limit int, ids ...metric.ID) (r Result) {
	var collectors []*Collector
	for _, id := range ids {
		c := NewCollector(id, &spend.Options{Until: metric.DateOf(morning) + 9, Zone: time.UTC})
		session := record.NewSession(func(r *record.Record) { c.Add(path, r) })
		for i := range *l {
			session.Add(&(*l)[i])
		}
		session.Close()
		collectors = append(collectors, c)
	}
	r.AddTurns(collectors, worse, x, limit)
	return r
}

func TestMostTellingFirst(t *testing.T) {
	filler := strings.Repeat("The build has several steps and this is one of them. ", 8)
	tests := []struct {
		id    metric.ID
		diary *diary
		want  []string // the excerpts
	}{
		{
			metric.ToolErrorShare,
			new(diary).prompt("a").fails(1, "one in one").prompt("b").fails(3, "three in many").calls(60, "Read", "a.go").
				prompt("c").fails(3, "three in three").prompt("d").calls(5, "Read", "a.go"),
			[]string{"three in three", "one in one", "three in many"},
		},
		{
			metric.ToolErrorShare,
			new(diary).prompt("a").fails(1, "Exit code 1\n"+filler+"\nfatal: no such branch\nTry main"),
			[]string{"fatal: no such branch Try main"},
		},
		{
			metric.ReadEdit,
			new(diary).prompt("a").calls(20, "Read", "/work/shop/a.go").calls(1, "Edit", "/work/shop/a.go").
				prompt("b").calls(1, "Edit", "/work/shop/b.go").prompt("c").calls(3, "Edit", "/work/shop/c.go"),
			[]string{"Edit: c.go", "Edit: b.go"},
		},
		{
			Corrections,
			new(diary).prompt("Add a test for the cart").says("You're right, I missed that case.").
				prompt("No, that's wrong. I asked for the cart").says("You're right, my mistake.").prompt("Thanks, please commit it").says("Done."),
			[]string{"No, that's wrong. I asked for the cart", "You're right, I missed that case."},
		},
		{
			metric.AdmittedErrorRate,
			new(diary).prompt("Why does it fail?").says(filler + "I was wrong about the lock."),
			[]string{"…I was wrong about the lock."},
		},
		{
			metric.InterruptRate,
			new(diary).prompt("Tidy up").calls(1, "Write", "/work/shop/all.go").add(transcript.Event{Kind: transcript.Interrupt}),
			[]string{"Write: all.go"},
		},
		{
			metric.TurnsPerPrompt,
			new(diary).prompt("short").calls(1, "Read", "a").prompt("long").calls(9, "Read", "a"),
			[]string{"long", "short"},
		},
	}
	for _, tt := range tests {
		turns := tt.diary.explain(NewIndex(tt.diary.read), "s-1.jsonl", nil, 10, tt.id).Turns
		var got []string
		for _, turn := range turns {
			got = append(got, turn.Excerpt)
			if turn.Session != "s-1" || turn.Resume != "cd /work/shop && claude --resume s-1" || turn.Time.Before(morning) {
				t.Errorf("%s: got %+v", tt.id, turn)
			}
		}
		diff := cmp.Diff(tt.want, got)
		if diff != "" {
			t.Errorf("%s (-want +got):\n%s", tt.id, diff)
		}
	}
}

func TestAFindingsDaysComeFirst(t *testing.T) {
	l := new(diary).prompt("before").fails(5, "x").prompt("during").fails(1, "x").calls(3, "Read", "a")
	for i := 11; i < len(*l); i++ {
		(*l)[i].Time = (*l)[i].Time.AddDate(0, 0, 3)
	}
	worse := []drift.Finding{{Metric: metric.ToolErrorShare, Date: metric.DateOf(morning) + 2}}
	turns := l.explain(NewIndex(l.read), "s-1.jsonl", worse, 10, metric.ToolErrorShare).Turns
	if len(turns) != 2 || turns[0].Count != 1 {
		t.Errorf("got %+v", turns)
	}
}

func TestLogsThatAreGone(t *testing.T) {
	l := new(diary).prompt("a").fails(1, "x").prompt("b").fails(1, "y")
	r := l.explain(NewIndex(l.read), "", nil, 10, metric.ToolErrorShare)
	if len(r.Turns) != 0 || r.Gone != 2 {
		t.Errorf("got %+v, want two turns that are gone", r)
	}

	x := NewIndex(func(string, func(*transcript.Event)) error { return os.ErrNotExist })
	r = l.explain(x, "s-1.jsonl", nil, 1, metric.ToolErrorShare, metric.ToolErrorShare)
	err := errors.Join(x.Unread...)
	if len(r.Turns) != 1 || r.Found != 2 || !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %+v and %v, want one turn of two, and its error", r, err)
	}
}

func TestIndex(t *testing.T) {
	l := new(diary).prompt("a").calls(1, "mcp__payroll__query", "")
	x := NewIndex(l.read)
	session := record.NewSession(func(r *record.Record) { x.Add("renamed.jsonl", r) })
	for i := range *l {
		session.Add(&(*l)[i])
	}
	session.Close()
	for _, name := range []string{"s-1", "payroll"} {
		got := x.Name(record.Hash(name))
		_, err := x.FindSession(name)
		if got != name || (err == nil) != (name == "s-1") {
			t.Errorf("%s is named %q, and as a session it gives the error %v", name, got, err)
		}
	}
}

func TestExcerptsAreSafe(t *testing.T) {
	token := "ghp" + "_" + strings.Repeat("a1B2c3", 6)
	padding := strings.Repeat("x", excerptLength-12) + " "
	for text, want := range map[string]string{
		"use " + token + " here":                  "use [redacted] here",
		"\x1b[31m" + token + "\x1b[0m":            "[redacted]",
		padding + token:                           padding + "[redacted]",
		"a\x1b]0;title\a\r\nb\u202ec\u009b2J\x00": "a ]0;title b c 2J",
		strings.Repeat("語", 300):                  strings.Repeat("語", excerptLength-1) + "…",
	} {
		got := excerpt(text, nil)
		if got != want {
			t.Errorf("excerpt(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestCompressedLogResumesOnlyBesideItsPlainOne(t *testing.T) {
	dir := t.TempDir()
	err := os.WriteFile(filepath.Join(dir, "kept.jsonl"), nil, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{"kept.jsonl": true, "kept.jsonl.gz": true, "packed.jsonl.zst": false} {
		got := canResume(filepath.Join(dir, name))
		if got != want {
			t.Errorf("canResume(%q) = %v, want %v", name, got, want)
		}
	}
}

func TestResumeCommand(t *testing.T) {
	for _, tt := range []struct{ id, folder, want string }{
		{"s-1", `C:\Users\O'Neil\my app`, `cd 'C:\Users\O''Neil\my app'; claude --resume s-1`},
		{"s-1", `C:\app\[id]`, `cd -LiteralPath 'C:\app\[id]'; claude --resume s-1`},
		{"s-1", "", "claude --resume s-1"},
		{"s-1", "/a\nb", "claude --resume s-1"},
		{"s 1; ls", "/a", ""},
		{"--help", "/a", ""},
	} {
		got := resumeCommand(tt.id, tt.folder)
		if got != tt.want {
			t.Errorf("resumeCommand(%q, %q) = %q, want %q", tt.id, tt.folder, got, tt.want)
		}
	}
}

func TestAShellReachesTheFolder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs a POSIX shell")
	}
	for _, name := range []string{"plain", "two  blanks", "it's", `$HOME "x" \ *`, "a;b&c`d`!", "請求書"} {
		folder := filepath.Join(t.TempDir(), name)
		err := os.Mkdir(folder, 0o700)
		if err != nil {
			t.Fatal(err)
		}
		out, err := exec.Command("sh", "-c", `claude() { printf '%s %s' "$PWD" "$*"; }; `+resumeCommand("s-1", folder)).Output()
		want := folder + " --resume s-1"
		if err != nil || string(out) != want {
			t.Errorf("got %q and %v, want %q", out, err, want)
		}
	}
}

func TestRepliesThatShareAnIDAreQuotedApart(t *testing.T) {
	l := new(diary).prompt("a").says("The cart is done.").prompt("b").says("I was wrong about the lock.")
	(*l)[3].Message.ID = (*l)[1].Message.ID
	_, line := record.IDsOf(&(*l)[3])
	at := place{"s-1.jsonl", line}
	got := NewIndex(l.read).passages([]place{at})
	if len(got) != 1 || got[at].text != "I was wrong about the lock.\n" {
		t.Errorf("got %d passages, and %+v", len(got), got[at])
	}
}
