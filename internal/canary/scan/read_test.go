package scan

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/transcript/logfile"
)

// longSession has 100 KB a reply, and 2*replies lines.
func longSession(name string, replies int) string {
	l := logfile.New(name, noon)
	for range replies {
		calls := l.Reply(usage, logfile.Call("Read", "/a"))
		l.Result(calls[0], strings.Repeat("x", 100_000), false)
	}
	return string(l.Bytes())
}

func TestAChangedFileIsReadAgainAndNothingIsForgotten(t *testing.T) {
	first, more := longSession("s", 25), session("t")
	edited := strings.Replace(first, `"output_tokens":500`, `"output_tokens":400`, 1)
	for _, tt := range []struct {
		name, next string
		output     int64
	}{
		{"appended to", first + more, 26 * 500},
		{"edited", edited, 25*500 - 100},
		{"edited and appended to", edited + more, 26*500 - 100},
		{"inserted into", more + first, 26 * 500},
		{"cut short", first[:len(first)/2], 25 * 500},
	} {
		h := newHome(t)
		write(t, h.log("s"), first)
		check(t, os.Chtimes(h.log("s"), noon, noon))
		h.scan()
		write(t, h.log("s"), tt.next)
		got := summarise(h.scan()).Output
		if got != tt.output {
			t.Errorf("%s: %d tokens, want %d", tt.name, got, tt.output)
		}
	}
}

// Some tools prune a session's log, which the client then goes on with.
func TestAPrunedFileHasTheLastWordOnWhatItKeeps(t *testing.T) {
	h := newHome(t)
	write(t, h.log("s"), longSession("pruned", 1)+session("kept"))
	h.scan()
	later := func(l *logfile.Log) { l.Now = noon.Add(time.Hour) }
	write(t, h.log("s"), session("kept")+session("next", later))
	got := h.scan()
	if summarise(got).Replies != 3 || got.Input.Repeats != 0 {
		t.Errorf("%d replies and %d repeats, want 3 and none", summarise(got).Replies, got.Input.Repeats)
	}
}

func TestASlowFileIsLeftToAScanWithoutADeadline(t *testing.T) {
	long := longSession("long", 45)
	for name, content := range map[string]string{"s.jsonl": long, "s.jsonl.gz": gzipped(t, long)} {
		h := newHome(t)
		h.add("quick")
		h.scan()
		write(t, filepath.Join(h.root, name), content)
		hurried := h.options()
		hurried.Deadline = noon
		for _, limit := range []time.Duration{-1, time.Hour} { // The second scan does not try.
			hurried.patience = limit
			got := run(t, hurried)
			warnings := got.Input.Warnings
			if summarise(got).Replies != 1 || len(warnings) != 1 || !errors.Is(warnings[0], ErrPostponed) {
				t.Errorf("%s: %d replies, and the warnings %v", name, summarise(got).Replies, warnings)
			}
		}
		h.expect(46, "")
		got := run(t, hurried)
		if summarise(got).Replies != 46 || got.Input.Warnings != nil {
			t.Errorf("%s: once it is read, %d replies and %v", name, summarise(got).Replies, got.Input.Warnings)
		}
	}
}

func TestScansWithoutTimeStillGetToTheEnd(t *testing.T) {
	h := newHome(t)
	h.add("a", "b")
	h.scan()
	write(t, h.log("b"), session("b")+longSession("long", 70)+`{"type":"assi`)
	h.add("c", "d", "e")

	o := h.options()
	o.Deadline = noon
	o.patience = time.Hour
	got, err := Run(o)
	for runs := 1; errors.Is(err, ErrUnfinished); runs++ {
		if runs > 8 || Unchanged(o) {
			t.Fatalf("after %d runs, Unchanged = %v", runs, Unchanged(o))
		}
		got, err = Run(o)
	}
	check(t, err)
	diff := cmp.Diff(run(t, Options{Roots: o.Roots}), got)
	if diff != "" || !Unchanged(o) {
		t.Errorf("Unchanged = %v\n%s", Unchanged(o), diff)
	}
}

func TestUnchanged(t *testing.T) {
	h := newHome(t)
	h.add("a", "b")
	for _, step := range []struct {
		name   string
		change func()
	}{
		{"no history yet", func() {}},
		{"a new log", func() { h.add("c") }},
		{"a longer log", func() { write(t, h.log("a"), session("a")+session("a2")) }},
		{"a touched log", func() { check(t, os.Chtimes(h.log("a"), noon, noon.Add(time.Second))) }},
		{"a deleted log", func() { check(t, os.Remove(h.log("b"))) }},
	} {
		step.change()
		before := Unchanged(h.options())
		h.scan()
		after := Unchanged(h.options())
		if before || !after {
			t.Errorf("%s: Unchanged is %v before a scan and %v after it", step.name, before, after)
		}
	}
}
