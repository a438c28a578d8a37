package main

import (
	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/explain"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/quota"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/report/document"
	"cc-canary/internal/canary/report/markdown"
	"cc-canary/internal/canary/spend"
)

type quotaCmd struct {
	Window window `arg:"" optional:"" default:"60d" help:"Whole days, ending today: 7d, 30d, 60d (the default), any other number, or all."`
	JSON   bool   `help:"Print JSON."`

	scopeFlags `embed:""`
}

// Help returns the long help.
func (*quotaCmd) Help() string {
	return `Hits come from the logs. A limit's size needs readings of its meter, which canary setup --status-line records. The output names projects; for figures to share, use report.

Examples:

    canary quota                      did my limit shrink?
    canary quota 7d                   why did I hit it this week?
    canary quota --json | jq .limits`
}

// Run prints the hits, and what is known of the limits.
func (c *quotaCmd) Run(e *env) error {
	s, err := c.resolve(e, c.Window)
	if err != nil {
		return err
	}
	lang := c.Lang.resolve(e)
	var usage quota.Usage
	var costs spend.Timeline
	s.scan.VisitAll = func(r *record.Record) {
		usage.Add(r)
		costs.Add(r)
	}
	s.scan.RevealModels = true
	s.scan.Project, s.scan.Exclude = "", nil
	scanned, err := c.Sources.runScan(e, s.scan)
	if err != nil {
		return err
	}
	e.warnOfTroubles(lang, &scanned.Input)
	if s.filtered {
		e.warn("%s", lang.Say(catalog.New("quota.all_projects")))
	}
	summary := usage.Summarize(scanned.Readings, spendOptions(&s.scan), &costs)
	name := func(folder string) string { return explain.Safe(lastPart(folder)) }
	if c.JSON {
		summary.NameProjects(name)
		return writeJSON(e.stdout, summary)
	}
	from, until := s.days(&scanned, c.Until)
	n := len(summary.Hits)
	if n > 0 { // a day with only a refusal is no active day
		from = min(from, metric.DateOf(summary.Hits[0].Time))
		until = max(until, metric.DateOf(summary.Hits[n-1].Time))
	}
	section := report.Quota(summary, document.Window{From: from, Until: until}, len(summary.Hits),
		func(folder string) catalog.Message { return document.Logged(name(folder)) })
	section.Title = catalog.New("quota.title", "window", document.Dates(from, until, document.NumericDate))
	if len(scanned.Days) == 0 && len(summary.Hits) == 0 {
		section.Slot.Text = s.hint(&scanned)
	}
	return markdown.Terminal(e.stdout, []document.Section{section}, lang)
}
