package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/scan"
)

type doctorCmd struct {
	Sources logFlags `embed:""`
}

// Help adds to the command's help.
func (*doctorCmd) Help() string {
	return "The output names folders and files: read it before you share it."
}

// Run shows the folders even when they hold no logs, as that is when it is needed most.
func (c *doctorCmd) Run(e *env) error {
	opts := c.Sources.options(e)
	opts.Zone = time.Local
	var folders []string
	for _, root := range opts.Roots {
		folders = append(folders, describeFolder(root, opts.History.Dir))
	}
	fmt.Fprintln(e.stdout, "canary", version)
	e.section("Log folders", folders...)
	result, err := c.Sources.runScan(e, opts)
	if err != nil {
		return err
	}
	in := &result.Input
	e.section("Read", describeInput(&result)...)
	e.section("Client versions", strings.Join(in.Clients, ", "))

	unpriced := map[string]int64{}
	for _, day := range result.Days {
		for model, replies := range day.Unpriced {
			unpriced[model] += replies
		}
	}
	var skipped []string
	for _, p := range in.Problems {
		skipped = append(skipped, p.Path+": "+p.What.String())
	}
	e.section("Skipped", skipped...)
	e.section("Not understood, and left out of the counts", tallies(in.Unknown)...)
	e.section("Models without a price, and their replies", tallies(unpriced)...)
	var trouble []string
	for _, w := range in.Warnings {
		trouble = append(trouble, w.String())
	}
	e.section("Trouble with the history", trouble...)
	return nil
}

func describeFolder(root, historyDir string) string {
	path := history.Path(historyDir, root)
	_, historyErr := os.Stat(path)
	switch _, err := os.Stat(root); {
	case err != nil && historyDir != "" && historyErr == nil:
		return fmt.Sprintf("%s (%v; history: %s)", root, cause(err), path)
	case err != nil:
		return fmt.Sprintf("%s (%v)", root, cause(err))
	case historyDir == "":
		return root + " (no history is kept)"
	default:
		return fmt.Sprintf("%s (history: %s)", root, path)
	}
}

func describeInput(r *scan.Result) []string {
	in := &r.Input
	lines := []string{
		fmt.Sprintf("files: %d, with %d lines in %.1f MB", in.Files, in.Lines, float64(in.Bytes)/1e6),
		fmt.Sprintf("sessions: %d", r.Sessions),
		fmt.Sprintf("replies and prompts logged twice, and counted once: %d", in.Repeats),
	}
	if len(r.Days) > 0 {
		lines = append(lines, fmt.Sprintf("active days: %d, from %s to %s", len(r.Days), r.Oldest, r.Newest))
	}
	if in.DeletedFiles > 0 {
		lines = append(lines, fmt.Sprintf("deleted files that the history remembers: %d", in.DeletedFiles))
	}
	return lines
}

func tallies(counts map[string]int64) []string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		lines = append(lines, fmt.Sprintf("%s: %d", name, counts[name]))
	}
	return lines
}

func (e *env) section(title string, lines ...string) {
	if body := strings.Join(lines, "\n  "); body == "" {
		fmt.Fprintf(e.stdout, "\n%s: none\n", title)
	} else {
		fmt.Fprintf(e.stdout, "\n%s:\n  %s\n", title, body)
	}
}
