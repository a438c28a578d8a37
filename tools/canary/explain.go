package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/explain"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

type explainCmd struct {
	Metric topic `placeholder:"ID" help:"A metric's id, as in the report's JSON; corrections; or failures, for failed calls and hooks grouped by their error. Default: the metrics that got worse, and corrections."`
	Limit  int   `placeholder:"N" default:"10" help:"How many turns or errors to show. Default: 10."`

	sessionFlags `embed:""`
}

// A topic is an id that can be explained, or empty unless it was given.
type topic metric.ID

// UnmarshalText implements encoding.TextUnmarshaler.
func (t *topic) UnmarshalText(given []byte) error {
	*t = topic(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(string(given))), "-", "_"))
	if !slices.Contains(explain.Topics(), metric.ID(*t)) {
		return fmt.Errorf("%q is no metric: use one of %s", given, strings.Trim(fmt.Sprint(explain.Topics()), "[]"))
	}
	return nil
}

// Help returns the long help.
func (*explainCmd) Help() string {
	return `The output quotes your conversations, with secrets masked. It is printed and never saved.

Examples:

    canary explain                          what to read first
    canary explain 14d --metric tool_errors
    canary explain --metric failures        what keeps failing
    canary explain yesterday --metric interrupts
    canary explain --session 3f2b8c1e --metric corrections`
}

// Validate rejects a limit that shows nothing.
func (c *explainCmd) Validate() error {
	if c.Limit < 1 {
		return errors.New("--limit must be at least 1")
	}
	return nil
}

// Run prints the turns behind a figure, or the failures.
func (c *explainCmd) Run(e *env) error {
	var r sessionScan
	asked := cmp.Or(metric.ID(c.Metric), explain.Corrections)
	collector := explain.NewCollector(asked, &r.options)
	lacksFailures := false // Some day of the window is from a release that kept no failures.
	err := c.read(e, &r, func(path string, rec *record.Record) {
		lacksFailures = lacksFailures || !rec.Origin.KeepsTroubles() && r.options.Date(rec.Seconds) >= r.options.From
		collector.Add(path, rec)
	})
	if err != nil {
		return err
	}
	lang := c.Lang.resolve(e)
	result := explain.Result{Topics: []metric.ID{asked}, Since: r.options.Since, Turns: []*explain.Turn{}}
	result.From, result.Until = r.days(&r.scanned, c.Until)
	if asked == explain.Failures {
		result.AddGroups(r.timeline.Summarize(r.options).Failures.All, r.index, c.Limit)
	} else {
		err = c.addTurns(e, &r, &result, collector)
	}
	if err != nil {
		return err
	}
	if asked == explain.Failures && lacksFailures {
		e.warn("%s", lang.Say(catalog.New("explain.failures.unkept")))
	}
	for _, unread := range r.index.Unread {
		e.warn("%v", unread)
	}
	if c.JSON {
		return writeJSON(e.stdout, &result)
	}
	_, err = fmt.Fprintln(e.stdout, explanation(&result, r.hint(&r.scanned), lang))
	return err
}

// addTurns picks the turns to show. Unless a metric was asked for, those of the first
// few that got worse come first, which takes a second scan: only the first finds them.
func (c *explainCmd) addTurns(e *env, r *sessionScan, result *explain.Result, asked *explain.Collector) (err error) {
	const most = 3
	worse := slices.DeleteFunc(analyze(&r.scanned, 0).Findings, func(f drift.Finding) bool { return f.Direction != drift.Worse })
	var collectors []*explain.Collector
	for _, f := range worse {
		if c.Metric == "" && len(collectors) < most && !slices.Contains(result.Topics, f.Metric) {
			result.Topics = slices.Insert(result.Topics, len(collectors), f.Metric)
			collectors = append(collectors, explain.NewCollector(f.Metric, &r.options))
		}
	}
	if len(collectors) > 0 {
		r.scan.Visit = func(path string, rec *record.Record) {
			for _, collector := range collectors {
				collector.Add(path, rec)
			}
		}
		_, err = c.Sources.runScan(e, r.scan)
	}
	result.AddTurns(append(collectors, asked), worse, r.index, c.Limit)
	return err
}
