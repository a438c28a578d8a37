package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/demo"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/instructions"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/quota"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/report/brief"
	jsonreport "cc-canary/internal/canary/report/json"
	"cc-canary/internal/canary/scan"
	"cc-canary/internal/canary/spend"
)

type reportCmd struct {
	Window window `arg:"" optional:"" default:"60d" help:"Whole days, ending today: 7d, 30d, 60d (the default), any other number, or all."`

	Format *format  `placeholder:"md|html|json" enum:"md,html,json" help:"Default: by the extension of --out, else md. JSON goes to stdout."`
	Out    string   `placeholder:"PATH" help:"A file to write or replace, a folder, or - for stdout. Default: a new ./cc-canary-YYYY-MM-DD.md or .html."`
	Split  splitDay `placeholder:"YYYY-MM-DD" help:"Test only this date, the first day after a change that you know of. Also takes yesterday, or claude-md for the last change of CLAUDE.md."`

	scopeFlags `embed:""`

	IncludeAgents bool `help:"Count subagents, and sessions that a program ran, in the behaviour metrics too."`
	NoOpen        bool `help:"Don't open an HTML report in the browser."`
	Demo          bool `help:"Report on generated logs with a regression in them."`
}

// Help returns the long help.
func (*reportCmd) Help() string {
	return `Exits with 0 whenever a report is written, whatever its verdict.

Examples:

    canary report 30d --format html       a page, opened in the browser
    canary report --split 2026-03-10      did anything change on that day?
    canary report all --project billing   all that is known of one project
    canary report --format json | jq .verdict`
}

// Validate rejects flags that contradict each other.
func (c *reportCmd) Validate() error {
	if c.Demo && len(c.Sources.Logs) > 0 {
		return errors.New("--demo makes its own logs, so it can't be used with --logs")
	}
	return nil
}

// Run makes the report.
func (c *reportCmd) Run(e *env) error {
	s, err := c.resolve(e, c.Window)
	if err != nil {
		return err
	}
	opts := s.scan
	opts.IncludeAgents = c.IncludeAgents
	var timeline spend.Timeline
	var loaded instructions.Log
	opts.Visit = func(_ string, r *record.Record) {
		timeline.Add(r)
		loaded.Add(r)
	}
	var usage quota.Usage
	// A limit is the whole account's, so its hits need the costs of every project.
	account := &timeline
	if s.filtered {
		account = &spend.Timeline{}
	}
	opts.VisitAll = func(r *record.Record) {
		usage.Add(r)
		if s.filtered {
			account.Add(r)
		}
	}
	scanned, err := c.scan(e, opts)
	if err != nil {
		return err
	}

	split, err := c.Split.resolve(&s, &loaded)
	if err != nil {
		return err
	}

	from, until := s.days(&scanned, c.Until)
	in := &report.Input{
		Scan: scanned, From: from, Until: until, Zone: s.zoneName,
		Instructions: loaded.Changes(0, until, opts.Zone),
		Demo:         c.Demo, Filtered: s.filtered, IncludeAgents: c.IncludeAgents, Version: version,
	}
	var spending sync.WaitGroup
	spending.Go(func() {
		in.Spend = timeline.Summarize(spendOptions(&opts))
		in.Quota = usage.Summarize(scanned.Readings, spendOptions(&opts), account)
	})
	in.Analysis = analyze(&scanned, split)
	spending.Wait()
	return c.deliver(e, report.NewStory(in), "cc-canary-"+s.today.String())
}

// analyze tests the days of a scan. Every command that needs findings goes through it.
func analyze(scanned *scan.Result, split metric.Date) drift.Result {
	return drift.Analyze(scanned.Days, drift.Options{Split: split, Earlier: scanned.Earlier})
}

func (c *reportCmd) scan(e *env, opts scan.Options) (scan.Result, error) {
	if c.Demo {
		dir, err := os.MkdirTemp(e.tempDir, "cc-canary-demo-")
		if err != nil {
			return scan.Result{}, fmt.Errorf("can't make a folder for the demo's logs: %w; set TMPDIR to a writable folder", err)
		}
		defer os.RemoveAll(dir) //nolint:errcheck // the system clears its temporary folder in time
		year, month, day := opts.Until.Time().Date()
		err = demo.Write(dir, time.Date(year, month, day, 12, 0, 0, 0, opts.Zone))
		if err != nil {
			return scan.Result{}, fmt.Errorf("can't write the demo's logs: %w", err)
		}
		opts.Roots = []string{dir}
		opts.History = history.Store{}
	}
	return c.Sources.runScan(e, opts)
}

// deliverJSON writes the story for programs, to stdout unless a place was named.
func (c *reportCmd) deliverJSON(e *env, story *report.Story, stem string) error {
	lang := c.Lang.resolve(e)
	e.warnOfTroubles(lang, &story.Input.Scan.Input)
	if c.Out == "" || c.Out == "-" {
		return jsonreport.Render(e.stdout, story)
	}
	var rendered bytes.Buffer
	err := jsonreport.Render(&rendered, story)
	if err != nil {
		return err
	}
	path, err := save(c.Out, stem, formatJSON, rendered.Bytes())
	if err == nil {
		e.warn("%s", lang.Say(catalog.New("brief.wrote", "path", path)))
	}
	return err
}

// deliver renders the report, puts it where it was asked for, and says so.
func (c *reportCmd) deliver(e *env, story *report.Story, stem string) error {
	kind := formatOf(c.Format, c.Out)
	if kind == formatJSON {
		return c.deliverJSON(e, story, stem)
	}
	in := story.Input
	doc := report.Build(story)
	lang := c.Lang.resolve(e)
	rendered, err := render(doc, kind, lang)
	if err != nil {
		return err
	}
	if !c.Demo {
		notePrivateNames(e, string(rendered), &in.Scan)
	}
	if c.Out == "-" {
		e.warnOfTroubles(lang, &in.Scan.Input)
		_, err = e.stdout.Write(rendered)
		return err
	}
	path, err := save(c.Out, stem, kind, rendered)
	if err != nil {
		return err
	}
	told := brief.Brief{Story: story, Document: doc, Path: path, Language: lang, Selection: c.selection(), Private: troubles(&in.Scan.Input)}
	if !c.Demo {
		told.Private = slices.Concat(brief.Projects(story), byName(in.Scan.Models), told.Private)
	}
	if !isTerminal(e.stdout) {
		_, err = io.WriteString(e.stdout, told.ForModel())
		return err
	}
	_, err = io.WriteString(e.stdout, told.ForPerson())
	if kind == formatHTML && !c.NoOpen {
		open(e, path, lang)
	}
	return err
}
