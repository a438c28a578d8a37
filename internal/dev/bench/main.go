//go:build unix

// Bench times canary's whole report beside ccusage and beside merely reading the
// logs, on sets of logs that it builds from real ones. Run it with scripts/bench.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"cc-canary/internal/transcript"
	"cc-canary/internal/transcript/logfile"
)

type set struct {
	size   int64
	layout layout
	grows  string // the log that is appended to, below the projects folder
}

const (
	newSession = "appended/session.jsonl"
	onlyFile   = "all/one.jsonl"
)

var sets = map[string]set{
	"1GB":         {gigabyte, asLogged, newSession},
	"10GB":        {10 * gigabyte, asLogged, newSession},
	"one-file":    {gigabyte, oneFile, onlyFile},
	"small-files": {gigabyte, smallFiles, newSession},
}

type runCmd struct {
	Sets    []string `arg:"" optional:"" enum:"1GB,10GB,one-file,small-files" help:"The sets to time. Default: all."`
	Logs    string   `required:"" type:"existingdir" help:"Real logs to copy."`
	Work    string   `required:"" type:"path" help:"Where the sets are built and kept."`
	Canary  string   `required:"" type:"existingfile" help:"The helper to time."`
	Ccusage string   `required:"" type:"existingfile" help:"ccusage's native binary."`
	Rounds  uint     `default:"5" help:"Counted runs of each command."`
}

type buildCmd struct {
	Set    string `arg:""`
	Logs   string `arg:""`
	Config string `arg:""`
}

type readCmd struct {
	Dir string `arg:""`
}

func main() {
	var cli struct {
		Run   runCmd   `cmd:"" default:"withargs" help:"Build the sets and time them."`
		Build buildCmd `cmd:"" hidden:""`
		Read  readCmd  `cmd:"" hidden:""`
	}
	ctx := kong.Parse(&cli)
	ctx.FatalIfErrorf(ctx.Run())
}

func (c *buildCmd) Run() error { return build(c.Config, sets[c.Set].size, c.Logs, sets[c.Set].layout) }

func (c *readCmd) Run() error { return countLines(c.Dir) }

func (c *runCmd) Run() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if len(c.Sets) == 0 {
		c.Sets = []string{"1GB", "10GB", "one-file", "small-files"}
	}
	rounds := max(1, int(c.Rounds))
	fmt.Printf("%s/%s, %d cores, medians of %d runs\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), rounds)
	fmt.Println("| Set | Command | Seconds | Times as fast as ccusage | In CPU time | Peak MB |\n|---|---|--:|--:|--:|--:|")
	for _, name := range c.Sets {
		config := filepath.Join(c.Work, name)
		// A child builds the set, as Linux counts a parent's peak memory as its children's.
		if output, err := exec.Command(self, "build", name, c.Logs, config).CombinedOutput(); err != nil {
			return fmt.Errorf("building %s: %w\n%s", name, err, output)
		}
		growing := filepath.Join(config, "projects", sets[name].grows)
		var size int64
		if info, err := os.Stat(growing); err == nil {
			size = info.Size()
		}
		contenders := c.contenders(self, config, growing)
		// The set is left as it was, for the next run.
		if err := errors.Join(race(rounds, contenders), os.Truncate(growing, size)); err != nil {
			return err
		}
		for _, one := range contenders {
			fmt.Printf("| %s | %s | %.3f | %.1f | %.1f | %.0f |\n", name, one.name,
				median(one.wall), speedup(one.wall, contenders[0].wall), speedup(one.cpu, contenders[0].cpu), median(one.megabytes))
		}
	}
	return nil
}

func (c *runCmd) contenders(self, config, growing string) []*contender {
	home := filepath.Join(c.Work, "home")
	projects := filepath.Join(config, "projects")
	env := []string{"HOME=" + home, "CLAUDE_CONFIG_DIR=" + config}
	report := []string{c.Canary, "report", "all", "--tz", "UTC", "--out", filepath.Join(home, "report.md")}
	emptyHome := func() error {
		if err := os.RemoveAll(home); err != nil {
			return err
		}
		return os.MkdirAll(home, 0o700)
	}
	return []*contender{
		{name: "ccusage", env: env, prepare: emptyHome, command: []string{
			c.Ccusage, "claude", "daily", "--offline", "--json", "--mode", "calculate", "-z", "UTC",
		}},
		{name: "read the lines only", env: env, command: []string{self, "read", projects}},
		{name: "canary, first run", env: env, prepare: emptyHome, command: report},
		{name: "canary, after an append", env: env, prepare: func() error { return appendSession(growing) }, command: report},
	}
}

// appendSession adds a hundred replies, with their tool output, to a log.
func appendSession(path string) error {
	log := logfile.New(fmt.Sprint("appended-", time.Now().UnixNano()), time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC))
	log.User("Please fix the failing test.")
	for range 100 {
		calls := log.Reply(transcript.Usage{Input: 10, Output: 200}, logfile.Call("Read", "/home/dev/app/main.go"))
		log.Result(calls[0], strings.Repeat("a line of output\n", 200), false)
	}
	return appendTo(path, log.Bytes())
}
