package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/goccy/go-json"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/check"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/scan"
	"cc-canary/internal/claudesettings"
)

type checkCmd struct {
	Window window `arg:"" optional:"" default:"60d" help:"The window of the verdict, as for report."`

	FailOn string `placeholder:"suspected|confirmed" enum:",suspected,confirmed" default:"" help:"Exit with 3 for as long as the verdict is this bad or worse."`
	JSON   bool   `xor:"output" help:"Print the verdict and the news as JSON, even if there is none."`
	Hook   bool   `xor:"output" help:"Print the news as a session-start hook of Claude Code must."`
	Status bool   `xor:"output" help:"Print where the last check left things, for a status line, and read no logs."`

	scopeFlags `embed:""`
}

// Help returns the long help.
func (*checkCmd) Help() string {
	return `News is a new regression, a recovery, a jump in what the same work costs, or a change in the size of your limit. Each is told once. A check that fails is silent too, except on a terminal or with --fail-on: canary doctor shows why it failed.`
}

// needsVerdict reports whether a program waits for the verdict, so that the check
// may neither cut its work short nor leave it to another.
func (c *checkCmd) needsVerdict() bool { return c.FailOn != "" || c.JSON }

// Run checks, and prints the news.
func (c *checkCmd) Run(e *env) error {
	if c.Status {
		return c.statusLine(e)
	}
	s, err := c.resolve(e, c.Window)
	if err != nil {
		return err
	}
	state, items, failure := c.check(e, &s)
	err = c.print(e, &state, items, s.scan.Until)
	if err != nil {
		return err
	}
	_, noLogs := errors.AsType[*scan.NoLogsError](failure)
	switch {
	case c.FailOn == "suspected" && state.Verdict.Alarm(), c.FailOn != "" && state.Verdict == drift.Confirmed:
		return exitStatus(exitRegression)
	case c.FailOn != "" && state.Verdict == "" && !noLogs:
		return failure // a gate that passed here would be false comfort
	case failure != nil && (c.FailOn != "" || isTerminal(e.stderr)):
		e.warn("%v", failure)
	}
	return nil
}

// checkJSON is the output of --json.
type checkJSON struct {
	Schema  int           `json:"schema"`
	Verdict drift.Verdict `json:"verdict"`
	Since   metric.Date   `json:"since"` // of the regression that was told, while it lasts
	News    []check.Item  `json:"news"`
	Lines   []string      `json:"lines"`
	Failure string        `json:"failure,omitempty"`
}

func (c *checkCmd) print(e *env, state *check.State, items []check.Item, until metric.Date) error {
	if c.JSON {
		out := checkJSON{
			Schema: 1, Verdict: cmp.Or(state.Verdict, drift.Inconclusive), Failure: state.Failure,
			News: append([]check.Item{}, items...), Lines: newsLines(catalog.English(), items),
		}
		if state.Open <= until {
			out.Since = state.Open
		}
		return json.NewEncoder(e.stdout).Encode(out)
	}
	if len(items) == 0 {
		return nil
	}
	lines := strings.Join(newsLines(c.Lang.resolve(e), items), "\n")
	if c.Hook {
		return claudesettings.Reply{Event: "SessionStart", ForUser: lines, ForModel: lines}.Write(e.stdout)
	}
	_, err := fmt.Fprintln(e.stdout, lines)
	return err
}

func newsLines(lang *catalog.Language, items []check.Item) []string {
	if len(items) == 0 {
		return []string{}
	}
	happened, next := report.News(items)
	return []string{lang.Say(happened), lang.Say(next)}
}

// standing words where the last check of a scope left things. It reads one small file.
func (c *checkCmd) standing(e *env, s scope) catalog.Message {
	state, err := lastCheck(e, stateName(e, &c.Sources, &s.scan))
	switch {
	case err != nil || state.Failure != "":
		return catalog.New("news.status.failed")
	case state.Open != 0:
		return catalog.New("news.status.open", "date", catalog.ShortDate(state.Open.Time()))
	case state.Verdict == "":
		return catalog.New("news.status.unchecked")
	}
	return catalog.New("news.status", "verdict", report.NewVerdict(state.Verdict).Label)
}
