package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/explain"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/scan"
)

type explainCmd struct {
	Metric topic `placeholder:"ID" help:"A metric's id, as in the report's JSON, or corrections. Default: the metrics that got worse, and corrections."`
	Limit  int   `placeholder:"N" default:"10" help:"How many turns to show. Default: 10."`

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
    canary explain --session 3f2b8c1e --metric corrections`
}

// Validate rejects a limit that shows nothing.
func (c *explainCmd) Validate() error {
	if c.Limit < 1 {
		return errors.New("--limit must be at least 1")
	}
	return nil
}

// Run prints the turns behind a figure.
func (c *explainCmd) Run(e *env) error {
	s, err := c.resolve(e, c.window())
	if err != nil {
		return err
	}
	topics := []metric.ID{explain.Corrections}
	if c.Metric != "" {
		topics[0] = metric.ID(c.Metric)
	}
	var index explain.Index
	collectors := collect(&s.scan, topics, &index)
	scanned, err := c.scanAndWarn(e, s.scan)
	if err != nil {
		return err
	}
	session, err := c.session(&index)
	if err != nil {
		return err
	}

	from, until := s.days(&scanned, c.Until)
	worse := slices.DeleteFunc(analyze(&scanned, from, until, 0).Findings, func(f drift.Finding) bool { return f.Direction != drift.Worse })
	if found := metricsOf(worse); c.Metric == "" && len(found) > 0 {
		// Only the first scan could tell which metrics to collect.
		topics = append(found, topics...)
		collectors = append(collect(&s.scan, found, &index), collectors...)
		if _, err := c.Sources.runScan(e, s.scan); err != nil {
			return err
		}
	}

	result := explain.Result{Topics: topics, From: from, Until: until}
	var rankings []explain.Ranking
	for i, collector := range collectors {
		focus := explain.Focus{Session: session}
		if f := slices.IndexFunc(worse, func(f drift.Finding) bool { return f.Metric == topics[i] }); f >= 0 {
			focus.From = worse[f].Date
			focus.End = worse[f].End
		}
		rankings = append(rankings, collector.Rank(focus))
	}
	result.Choose(rankings, c.Limit)
	for _, err := range explain.Quote(result.Turns, scan.ReadLog, s.scan.Zone) {
		e.warn("%v", err)
	}
	if c.JSON {
		return writeJSON(e.stdout, &result)
	}
	lang := c.Lang.resolve(e)
	out := explanation(&result, len(scanned.Days) > 0, lang)
	if result.Found+result.Gone == 0 {
		out += lang.Say(c.hint(&scanned, &s))
	}
	_, err = io.WriteString(e.stdout, strings.TrimSpace(out)+"\n")
	return err
}

// collect has a scan pass its records to the index and to a collector for each topic.
func collect(o *scan.Options, topics []metric.ID, index *explain.Index) []*explain.Collector {
	var collectors []*explain.Collector
	for _, id := range topics {
		collectors = append(collectors, explain.NewCollector(id, o.From, o.Until, o.Zone))
	}
	o.Visit = func(path string, r *record.Record) {
		index.Add(path, r)
		for _, c := range collectors {
			c.Add(path, r)
		}
	}
	return collectors
}

// metricsOf returns the metrics of the first few findings, each once.
func metricsOf(findings []drift.Finding) []metric.ID {
	const most = 3
	var ids []metric.ID
	for _, f := range findings {
		if len(ids) < most && !slices.Contains(ids, f.Metric) {
			ids = append(ids, f.Metric)
		}
	}
	return ids
}
