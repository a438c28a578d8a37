package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json"

	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/quota"
)

func replyLine(at time.Time, project string, output int) string {
	return fmt.Sprintf(`{"type":"assistant","uuid":"u%d","sessionId":"s","cwd":"/work/%s","timestamp":%q,"message":{"id":"msg_%024[1]d",`+
		`"model":"claude-opus-4-6","stop_reason":"end_turn","usage":{"output_tokens":%[4]d},"content":[{"type":"text","text":"Done."}]}}`+"\n",
		at.Unix(), project, at.Format(time.RFC3339), output)
}

func statusInput(log string, percent int, resets time.Time) string {
	path, _ := json.Marshal(log)
	return fmt.Sprintf(`{"transcript_path":%s,"rate_limits":{"five_hour":{"used_percentage":%d,"resets_at":%d},"seven_day":{"used_percentage":"?"}}}`,
		path, percent, resets.Unix())
}

func appendTo(t *testing.T, path, text string) {
	t.Helper()
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err != nil {
		t.Fatal(err)
	}
	f, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close() //nolint:errcheck // The write is checked.
	_, err = f.WriteString(text)
	if err != nil {
		t.Fatal(err)
	}
}

// statusEnv returns the surroundings of a status line in a user's home.
func statusEnv(home, input string, stdout io.Writer) *env {
	return &env{stdin: strings.NewReader(input), stdout: stdout, stderr: io.Discard, getenv: func(string) string { return "" }, home: home, tempDir: home, now: time.Now()}
}

// A limit of $50 is cut by a quarter on 16 March, and hit on the last day.
func TestACutIsFoundFromTheStatusLine(t *testing.T) {
	u := newUser(t)
	log := filepath.Join(u.home, ".claude", "projects", "p", "s.jsonl")
	rng := rand.New(rand.NewPCG(1, 1))
	var at, resets time.Time
	for day := 1; day <= 20; day++ {
		at = time.Date(2026, time.March, day, 9, 0, 0, 0, time.UTC)
		resets = at.Add(5 * time.Hour)
		size := 2_000_000
		if day >= 16 {
			size = 1_500_000
		}
		for used, n := 0, 0; n < 40; n++ {
			at = at.Add(time.Duration(1+rng.IntN(8)) * time.Minute)
			output := 5000 + rng.IntN(40_000)
			used += output
			appendTo(t, log, replyLine(at, []string{"secret-app", "other"}[n%2], output))
			command := checkCmd{Window: 60}
			err := command.statusLine(statusEnv(u.home, statusInput(log, 100*used/size, resets), io.Discard))
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	appendTo(t, log, fmt.Sprintf(`{"type":"assistant","uuid":"hit","sessionId":"s","timestamp":%q,"error":"rate_limit","isApiErrorMessage":true,`+
		`"message":{"id":"hit","model":"<synthetic>","content":[{"type":"text","text":"You've hit your session limit · resets 2pm (UTC)"}]}}`+"\n",
		resets.Add(-30*time.Minute).Format(time.RFC3339)))

	scope := []string{"--until", "2026-03-20", "--tz", "UTC"}
	run := func(args ...string) string { return u.run(append(args, scope...)...) }
	type answer struct {
		Limits []quota.Limit
		Hits   []struct {
			LockedMinutes int64 `json:"locked_minutes"`
			Replies       int64
		}
	}
	wantCut := func(what string, got answer) {
		t.Helper()
		l := got.Limits[0]
		if l.State != quota.Smaller || l.Date.String() != "2026-03-16" || *l.Low > 37.5 || *l.High < 37.5 || l.Change.Low > 0.75 || l.Change.High < 0.75 {
			t.Errorf("%s: got %+v", what, l)
		}
		if len(got.Hits) != 1 || got.Hits[0].LockedMinutes != 30 || got.Hits[0].Replies != 40 {
			t.Errorf("%s: got %+v", what, got.Hits)
		}
	}
	decode := func(text string, v any) {
		t.Helper()
		err := json.Unmarshal([]byte(text), v)
		if err != nil {
			t.Fatal(err)
		}
	}
	var filtered struct{ Quota answer }
	decode(run("report", "--format", "json", "--project", "other"), &filtered)
	wantCut("a report on one project", filtered.Quota)
	for _, format := range []string{"md", "html", "json"} {
		text := run("report", "--format", format, "--out", "-")
		if strings.Contains(text, "secret-app") || format != "json" && !strings.Contains(text, "less since 16 March") {
			t.Errorf("the %s report names a project, or lacks the cut", format)
		}
	}

	err := os.Remove(log)
	if err != nil {
		t.Fatal(err)
	}
	var summary answer
	decode(run("quota", "--json"), &summary)
	wantCut("once the log is gone", summary)
	text := run("quota")
	if !strings.Contains(text, "a change of plan") || !strings.Contains(text, "30 min") {
		t.Errorf("got:\n%s", text)
	}
}

func TestStatusLine(t *testing.T) {
	home := t.TempDir()
	log := filepath.Join(home, ".claude", "projects", "p", "s.jsonl")
	at := time.Date(2026, time.March, 1, 10, 0, 0, 0, time.UTC)
	resets := at.Add(4 * time.Hour)
	appendTo(t, log, replyLine(at, "app", 1)+`{"type":"progress","data":"`+strings.Repeat("x", 300_000)+"\"}\n"+`{"type":"assist`)
	const verdict = "canary: not checked yet"
	for _, test := range []struct{ input, want string }{
		{"", verdict},
		{`{"rate_limits": {"five_hour": {"used_perc`, verdict},
		{`{"rate_limits": null}`, verdict},
		{`{"rate_limits": {"five_hour": {"used_percentage": null, "resets_at": 1}}}`, verdict},
		{statusInput(log, 250, resets), verdict},
		{statusInput(home, 7, resets), verdict + " · 5h 7%"},
		{statusInput(log, 8, resets.Add(24*time.Hour)), verdict + " · 5h 8%"},
		{statusInput(log, 40, resets), verdict + " · 5h 40%, limit at 11:30 at this pace"},
		{statusInput(log, 40, resets), verdict + " · 5h 40%, limit at 11:30 at this pace"},
	} {
		var got strings.Builder
		command := checkCmd{Window: 60, scopeFlags: scopeFlags{Zone: zone{time.UTC}}}
		err := command.statusLine(statusEnv(home, test.input, &got))
		if err != nil || got.String() != test.want+"\n" {
			t.Errorf("%s: got %q and %v, want %q", test.input, got.String(), err, test.want)
		}
	}
	opts := new(logFlags).options(statusEnv(home, "", io.Discard))
	want := history.Reading{Seconds: at.Unix(), Limit: quota.FiveHour, Percent: 40, Resets: resets.Unix()}
	got := opts.History.RecentReadings(opts.Roots[0])
	if len(got) != 1 || got[0] != want {
		t.Errorf("recorded %v, want only %v", got, want)
	}
}

func TestStatusLineGivesUpOnAnOpenPipe(t *testing.T) {
	open, writer := io.Pipe()
	defer writer.Close() //nolint:errcheck // It can't fail.
	status := readStatus(open)
	if status.Meters != nil {
		t.Errorf("got %v", status)
	}
}
