package scan

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/canary/demo"
	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/transcript"
	"cc-canary/internal/transcript/logdir"
	"cc-canary/internal/transcript/logfile"
)

var (
	noon  = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)
	usage = transcript.Usage{Input: 1000, Output: 500} // 0.0175 USD with Opus 4.6
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, path, content string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(content), 0o600))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func run(t testing.TB, o Options) Result {
	t.Helper()
	if o.Zone == nil {
		o.Zone = time.UTC
	}
	result, err := Run(o)
	check(t, err)
	return result
}

// session is a prompt and a reply on three lines, after any changes to the log.
func session(name string, changes ...func(*logfile.Log)) string {
	l := logfile.New(name, noon)
	for _, change := range changes {
		change(l)
	}
	l.User("Please fix the failing test.")
	l.Reply(usage, logfile.Text("Looking."), logfile.Call("Read", "/a"), logfile.Bash("cat b"))
	return string(l.Bytes())
}

func problems(r Result) []string {
	var lines []string
	for _, p := range r.Input.Problems {
		skipped, ok := errors.AsType[SkippedLinesError](p.Err)
		if ok {
			p.Err = fmt.Errorf("line %d: %d damaged, %d oversized", skipped.FirstBad, skipped.Damaged, skipped.Oversized)
		}
		lines = append(lines, p.Error())
	}
	return lines
}

// demoLogs returns the files of some days of the demo.
func demoLogs(t testing.TB, days int) []string {
	t.Helper()
	root := t.TempDir()
	check(t, demo.Options{Days: days}.Write(root, noon))
	var logs []string
	for _, f := range new(logdir.Finder).Find(root) {
		data, err := os.ReadFile(f.Path)
		check(t, err)
		logs = append(logs, string(data))
	}
	return logs
}

type summary struct {
	Prompts, Replies, Reads, Output int64
	USD                             float64
}

func summarise(r Result) (s summary) {
	for _, d := range r.Days {
		s.Prompts += d.Main[record.TypedPrompts]
		s.Replies += d.Main[record.Replies]
		s.Reads += d.Main[record.Reads]
		s.Output += d.Main[record.OutputTokens]
		s.USD += d.CostUSD
	}
	return s
}

func TestEachReplyCountsOnce(t *testing.T) {
	s := session("s")
	agent := func(l *logfile.Log) { l.Agent = true }
	withoutRequests := regexp.MustCompile(`"requestId":"[^"]*",`).ReplaceAllString(s, "")
	longIDs := strings.NewReplacer("msg_s", "msg_01abcdefghijs").Replace // Short ones count once a session.
	lines := strings.SplitAfter(s, "\n")
	agentLines := strings.Split(session("a", agent), "\n")
	once, twice := summary{1, 1, 2, 500, 0.0175}, summary{2, 2, 4, 1000, 0.035}
	tests := []struct {
		name string
		logs []string
		want summary
	}{
		{"streamed on three lines", []string{s}, once},
		{"without request ids", []string{withoutRequests}, once},
		{"copied without request ids", []string{longIDs(s), longIDs(withoutRequests)}, once},
		{"lines repeated in the file", []string{s + s}, once},
		{"resumed", []string{s, s + session("t")}, twice},
		{"copied while it streamed", []string{lines[0] + lines[1], s}, once},
		{"a gateway reuses a message id", []string{s, strings.ReplaceAll(session("t"), "msg_t", "msg_s")}, twice},
		{"the same in one file", []string{s + strings.ReplaceAll(session("t"), "msg_t", "msg_s")}, twice},
		{
			"replayed by a side question",
			[]string{strings.ReplaceAll(session("s", agent), "req_", "side_") + session("a", agent), s},
			summary{1, 1, 2, 500, 0.035},
		},
		{
			"a subagent echoed in its parent",
			[]string{s + `{"type":"progress","data":{"message":` + agentLines[1] + "}}\n", session("a", agent)},
			summary{1, 1, 2, 500, 0.035},
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			root := t.TempDir()
			for i, log := range tt.logs {
				write(t, filepath.Join(root, "my app 知見", string(rune('a'+i))+".jsonl"), log)
			}
			diff := cmp.Diff(tt.want, summarise(run(t, Options{Roots: []string{root}})))
			if diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestCost(t *testing.T) {
	tests := []struct {
		name, model string
		usage       transcript.Usage
		want        float64
		unpriced    map[string]int64
	}{
		{"the hour's cache costs more", "claude-opus-4-6", transcript.Usage{CacheWrite5m: 10_000, CacheWrite1h: 20_000}, 2 * 0.2625, nil},
		{"a provider's spelling", "claude-sonnet-4-5@20250929", usage, 2 * 0.0105, nil},
		{"two short requests are not one long one", "claude-sonnet-4-5", transcript.Usage{Input: 150_000}, 2 * 0.45, nil},
		{"long requests", "claude-sonnet-4-5", transcript.Usage{Input: 250_000}, 2 * 1.5, nil},
		{"an unknown model", "claude-opus-4-99", usage, 0, map[string]int64{"claude-opus-4-99": 2}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			l := logfile.New("s", noon)
			l.Model = tt.model
			l.Reply(tt.usage, logfile.Text("a"))
			l.Reply(tt.usage, logfile.Text("b"))
			path, err := l.Save(t.TempDir())
			check(t, err)
			day := run(t, Options{Roots: []string{path}}).Days[0]
			diff := cmp.Diff(tt.want, day.CostUSD) + cmp.Diff(tt.unpriced, day.Unpriced)
			if diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestSelection(t *testing.T) {
	root, day := t.TempDir(), metric.DateOf(noon)
	write(t, filepath.Join(root, "a.jsonl"), session("a", func(l *logfile.Log) { l.Now = noon.Add(6*time.Hour + 20*time.Minute) }))
	write(t, filepath.Join(root, "b.jsonl"), session("b", func(l *logfile.Log) { l.Now, l.Cwd = noon.AddDate(0, 0, 5), `D:\My Site` }))
	tests := []struct {
		name    string
		options Options
		want    []metric.Date
		newest  metric.Date
	}{
		{"all", Options{}, []metric.Date{day, day + 5}, day + 5},
		{"five past midnight in Kathmandu", Options{Zone: time.FixedZone("", (5*60+45)*60)}, []metric.Date{day + 1, day + 5}, day + 5},
		{"a window", Options{From: day + 1, Until: day + 5}, []metric.Date{day + 5}, day + 5},
		{"an empty window", Options{From: day + 6, Until: day + 9}, nil, day + 5},
		{"a project", Options{Project: "dev/APP/"}, []metric.Date{day}, day},
		{"all but a project", Options{Exclude: []string{"none", "dev/APP"}}, []metric.Date{day + 5}, day + 5},
		{"a project on Windows", Options{Project: `d:\my site`}, []metric.Date{day + 5}, day + 5},
	}
	for _, tt := range tests {
		tt.options.Roots = []string{root}
		result := run(t, tt.options)
		var got []metric.Date
		for _, d := range result.Days {
			got = append(got, d.Date)
		}
		diff := cmp.Diff(tt.want, got) + cmp.Diff(tt.newest, result.Newest)
		if diff != "" {
			t.Errorf("%s:\n%s", tt.name, diff)
		}
	}
}

func TestDaysBeforeTheWindowAndRecordsOfAnyDate(t *testing.T) {
	h, day := newHome(t), metric.DateOf(noon)
	h.add("gone")
	h.scan()
	check(t, os.Remove(h.log("gone")))
	write(t, h.log("later"), session("later", func(l *logfile.Log) { l.Now = noon.AddDate(0, 0, 5) }))
	write(t, h.log("resumed"), session("gone"))
	write(t, h.log("other"), session("other", func(l *logfile.Log) { l.Cwd = "/elsewhere" }))

	o := h.options()
	o.From, o.Project = day+1, "app"
	replies := map[string]int64{}
	o.Visit = func(path string, r *record.Record) { replies[path] += r.Tally.Get(record.Replies) }
	got := run(t, o)
	if len(got.Earlier) != 1 || got.Earlier[0].Date != day || len(got.Days) != 1 || got.Sessions != 1 {
		t.Errorf("%d earlier days, %d days, %d sessions", len(got.Earlier), len(got.Days), got.Sessions)
	}
	diff := cmp.Diff(map[string]int64{h.log("resumed"): 1, h.log("later"): 1}, replies)
	if diff != "" {
		t.Error(diff)
	}
}

func TestPrivateModelsHaveAliasesUnlessRevealed(t *testing.T) {
	h := newHome(t)
	write(t, h.log("gone"), session("gone", func(l *logfile.Log) { l.Model = "acme-payroll" }))
	h.scan()
	check(t, os.Remove(h.log("gone")))
	for reveal, want := range map[bool]string{false: "custom-model-a", true: "acme-payroll"} {
		o := h.options()
		o.RevealModels = reveal
		visited := map[string]bool{}
		o.VisitAll = func(r *record.Record) { visited[r.Origin.Model] = true }
		got := run(t, o)
		if len(visited) != 1 || !visited[want] || got.Days[0].Cells[0].Model != want || got.Models[want] != "acme-payroll" {
			t.Errorf("want %s, got %v, %+v and %v", want, visited, got.Days[0].Cells[0].Context, got.Models)
		}
	}
}

func TestLinkedWorktreeBelongsToItsRepository(t *testing.T) {
	dir := t.TempDir()
	repository, worktree := filepath.Join(dir, "app"), filepath.Join(dir, "app-fix")
	write(t, filepath.Join(worktree, ".git"), "gitdir: "+filepath.Join(repository, ".git", "worktrees", "fix")+"\n")
	write(t, filepath.Join(dir, "s.jsonl"), session("s", func(l *logfile.Log) { l.Cwd = worktree }))
	diff := cmp.Diff([]string{filepath.ToSlash(repository)}, run(t, Options{Roots: []string{dir}}).Projects)
	if diff != "" {
		t.Error(diff)
	}
}

func TestLinksAreFollowedOnce(t *testing.T) {
	root, elsewhere := t.TempDir(), t.TempDir()
	write(t, filepath.Join(elsewhere, "s.jsonl"), session("s"))
	for name, to := range map[string]string{"project": elsewhere, "again": elsewhere, "loop": root, "broken": filepath.Join(root, "none")} {
		err := os.Symlink(to, filepath.Join(root, name))
		if err != nil {
			t.Skipf("no symbolic links here: %v", err)
		}
	}
	in := run(t, Options{Roots: []string{root, elsewhere}}).Input
	want := []Problem{{filepath.Join(root, "broken"), logdir.ErrBrokenLink}}
	if in.Files != 1 || !slices.Equal(want, in.Problems) {
		t.Errorf("files = %d, problems = %v", in.Files, in.Problems)
	}
}

func TestProblemsAreNamedAndTheRestIsUsed(t *testing.T) {
	root := t.TempDir()
	cut, wide := filepath.Join(root, "cut.jsonl"), filepath.Join(root, "wide.jsonl")
	write(t, cut, session("s")+`{"type":"assi`)
	write(t, wide, "\xff\xfe{\x00")
	result := run(t, Options{Roots: []string{root}})
	want := []string{cut + ": line 5: 1 damaged, 0 oversized", wide + ": " + transcript.ErrUTF16.Error()}
	in := result.Input
	if !cmp.Equal(want, problems(result)) || in.Damaged != 1 || in.UnreadableFiles != 1 || summarise(result).Replies != 1 {
		t.Errorf("got %+v", in)
	}
}

func TestNoLogs(t *testing.T) {
	root, state := filepath.Join(t.TempDir(), "projects"), filepath.Join(t.TempDir(), "state")
	_, err := Run(Options{Roots: []string{root}, History: history.Store{Dir: state}, Zone: time.UTC})
	_, ok := errors.AsType[*NoLogsError](err)
	if !ok || !strings.Contains(err.Error(), root) {
		t.Errorf("got %v", err)
	}
	if exists(state) {
		t.Error("a state folder was made for nothing")
	}
}
