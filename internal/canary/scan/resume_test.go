package scan

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/transcript/logfile"
)

// longSession is large enough for a checkpoint, and has 2*replies lines.
func longSession(name string, replies int) string {
	l := logfile.New(name, noon)
	for range replies {
		calls := l.Reply(usage, logfile.Call("Read", "/a"))
		l.Result(calls[0], strings.Repeat("x", 100_000), false)
	}
	return string(l.Bytes())
}

// spell lists a log's records and faults.
func spell(t *testing.T, l *history.Log) string {
	t.Helper()
	var out strings.Builder
	fmt.Fprintln(&out, l.Faults)
	check(t, history.Deduplicate([]*history.Log{l}).Each(func(r *record.Record) {
		fmt.Fprintln(&out, r.ID, r.Seconds, *r.Origin, r.Tally)
	}))
	return out.String()
}

// growsAsIfReadWhole appends a log to a file in random pieces, which end mid-line.
func growsAsIfReadWhole(t *testing.T, content string, pieces int) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "s.jsonl")
	readAfter := func(known *history.Log) (l *history.Log, bytesRead int64) {
		f := &new(lister).list(path)[0]
		f.log, f.growing = known, true
		read([]*file{f}, partSize, &Options{Progress: func(done, _ int64) { bytesRead = done }})
		check(t, f.Err)
		return f.log, bytesRead
	}
	random := rand.New(rand.NewPCG(2, 2))
	var grown *history.Log
	for end := 0; end < len(content); {
		wholeLines := strings.LastIndexByte(content[:end], '\n') + 1
		end = min(len(content), end+1+random.IntN(2*len(content)/pieces))
		write(t, path, content[:end])
		var bytesRead int64
		grown, bytesRead = readAfter(grown)
		if want := int64(end - wholeLines); bytesRead != want {
			t.Fatalf("read %d bytes, want %d", bytesRead, want)
		}
	}
	whole, _ := readAfter(nil)
	if diff := cmp.Diff(spell(t, whole), spell(t, grown)); diff != "" {
		t.Error(diff)
	}
}

func TestGrowingLogGivesTheSameRecords(t *testing.T) {
	growsAsIfReadWhole(t, strings.Join(demoLogs(t, 6), "{cut\n{\"type\":\"novel\"}\n"), 25)
}

func TestGrowingRealLogsGiveTheSameRecords(t *testing.T) {
	root := os.Getenv("CANARY_TEST_LOGS")
	if root == "" || testing.Short() {
		t.Skip("it needs real logs in CANARY_TEST_LOGS, and a long run")
	}
	for i, f := range new(lister).list(root) {
		if i%5 == 0 && f.Size > 10_000 && !f.Compressed() {
			data, err := os.ReadFile(f.Path())
			check(t, err)
			t.Run(f.Name(), func(t *testing.T) { growsAsIfReadWhole(t, string(data), 5) })
		}
	}
}

func TestOnlyAnAppendedFileIsResumed(t *testing.T) {
	first, more := longSession("s", 25), session("t")
	edited := strings.Replace(first, `"output_tokens":500`, `"output_tokens":400`, 1)
	tests := []struct {
		name, next string
		replace    bool // by a new file
		read       int
		output     int64
	}{
		{"appended to", first + more, false, len(more), 26 * 500},
		{"edited", edited, false, len(edited), 25*500 - 100},
		{"edited and appended to", edited + more, false, len(edited + more), 26*500 - 100},
		{"inserted into", more + first, false, len(more + first), 26 * 500},
		{"replaced", edited + more, true, len(edited + more), 26*500 - 100},
		{"cut short, which forgets nothing", first[:len(first)/2], false, len(first) / 2, 25 * 500},
	}
	for _, tt := range tests {
		h := newHome(t)
		write(t, h.log("s"), first)
		check(t, os.Chtimes(h.log("s"), noon, noon))
		h.scan()
		if tt.replace {
			check(t, os.Rename(h.log("s"), h.log("s")+".old"))
		}
		write(t, h.log("s"), tt.next)
		o, read := h.options(), 0
		o.Progress = func(done, _ int64) { read = int(done) }
		if got := summarise(run(t, o)).Output; read != tt.read || got != tt.output {
			t.Errorf("%s: read %d bytes for %d tokens, want %d for %d", tt.name, read, got, tt.read, tt.output)
		}
	}
}

func TestCheckpointHoldsNoText(t *testing.T) {
	h := newHome(t)
	write(t, h.log("s"), longSession("s", 25)+marked())
	h.scan()
	if bytes.Contains(h.stored(), []byte("MARKER")) {
		t.Error("the history holds text from the log")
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
	got, err := Run(o)
	for runs := 1; errors.Is(err, ErrUnfinished); runs++ {
		if runs > 8 || Unchanged(o) {
			t.Fatalf("after %d runs, Unchanged = %v", runs, Unchanged(o))
		}
		got, err = Run(o)
	}
	check(t, err)
	if diff := cmp.Diff(run(t, Options{Roots: o.Roots}), got); diff != "" || !Unchanged(o) {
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
		if after := Unchanged(h.options()); before || !after {
			t.Errorf("%s: Unchanged is %v before a scan and %v after it", step.name, before, after)
		}
	}
}
