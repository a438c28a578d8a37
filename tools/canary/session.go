package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/explain"
	"cc-canary/internal/canary/instructions"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/scan"
	"cc-canary/internal/canary/spend"
)

// sessionFlags are those of the commands that work on one session as well as on some days.
type sessionFlags struct {
	Window  *period `arg:"" optional:"" help:"Whole days ending today (7d), hours ending now (5h), today, yesterday or all. Default: 60d, or all of a --session."`
	Session string  `placeholder:"ID" help:"Only this session and its subagents. The start of its id is enough."`
	JSON    bool    `help:"Print JSON."`

	scopeFlags `embed:""`
}

// A period is a [window], or one that only spend and explain take.
type period struct {
	days      window
	hours     time.Duration
	yesterday bool
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *period) UnmarshalText(text []byte) error {
	s := strings.ToLower(strings.TrimSpace(string(text)))
	if s == "today" || s == "yesterday" {
		*p = period{days: 1, yesterday: s == "yesterday"}
		return nil
	}
	hours, err := strconv.ParseUint(strings.TrimSuffix(s, "h"), 10, 16)
	if strings.HasSuffix(s, "h") && err == nil && hours > 0 {
		p.hours = time.Duration(hours) * time.Hour
		return nil
	}
	if p.days.UnmarshalText(text) != nil {
		return fmt.Errorf("%q is not a window: use a number of days (7d) or of hours (5h), today, yesterday or all", text)
	}
	return nil
}

// A sessionScan is what spend and explain make of the logs.
type sessionScan struct {
	scope
	scanned  scan.Result
	options  spend.Options
	timeline spend.Timeline
	index    *explain.Index
}

// read fills r in from the logs that the flags ask for, passes each record to
// visit too, and says on stderr what could not be read.
func (f *sessionFlags) read(e *env, r *sessionScan, visit func(path string, r *record.Record)) (err error) {
	p := period{days: 60}
	switch {
	case f.Window != nil:
		p = *f.Window
	case f.Session != "":
		p.days = 0
	}
	if p.yesterday && f.Until != 0 {
		return errors.New("yesterday can't end on another day: with --until, use the window 1d")
	}
	r.scope, err = f.resolve(e, p.days)
	if err != nil {
		return err
	}
	var since time.Time
	switch {
	case p.yesterday:
		r.scan.From--
		r.scan.Until--
	case p.hours > 0:
		end := e.now.In(r.scan.Zone).Truncate(time.Second)
		if r.scan.Until != r.today {
			year, month, day := r.scan.Until.Time().Date()
			end = time.Date(year, month, day+1, 0, 0, 0, 0, r.scan.Zone)
		}
		since = end.Add(-p.hours)
		r.scan.From = metric.DateOf(since)
	}
	r.options = spendOptions(&r.scan)
	r.options.Since = since
	r.index = explain.NewIndex(scan.ReadLog)
	r.scan.RevealModels = true // These commands name projects too.
	r.scan.Visit = func(path string, rec *record.Record) {
		r.timeline.Add(rec)
		r.index.Add(path, rec)
		visit(path, rec)
	}
	r.scanned, err = f.Sources.runScan(e, r.scan)
	if err != nil {
		return err
	}
	e.warnOfTroubles(f.Lang.resolve(e), &r.scanned.Input)
	if f.Session != "" {
		r.options.Session, err = r.index.FindSession(f.Session)
	}
	return err
}

func spendOptions(o *scan.Options) spend.Options {
	return spend.Options{From: o.From, Until: o.Until, Zone: o.Zone, Prices: o.Prices}
}

// hint says how to get from an empty window to one with logs in it.
func (s *scope) hint(scanned *scan.Result) catalog.Message {
	newest := scanned.Newest
	switch {
	case newest == 0 && s.filtered:
		return catalog.New("empty.filtered")
	case newest == 0:
		return catalog.New("empty.logs")
	case len(scanned.Days) > 0:
		return catalog.Message{}
	default:
		return catalog.New("empty.window", "date", catalog.FullDate(newest.Time()), "until", newest.String())
	}
}

// A splitDay is the first day after a change: a date, or a word that leads to one.
type splitDay string

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *splitDay) UnmarshalText(text []byte) error {
	*d = splitDay(strings.ToLower(strings.TrimSpace(string(text))))
	if *d == "yesterday" || *d == "claude-md" || *d == "claude.md" {
		return nil
	}
	return new(date).UnmarshalText(text)
}

// resolve returns the day, or 0 if none was given.
func (d splitDay) resolve(s *scope, loaded *instructions.Log) (metric.Date, error) {
	switch d {
	case "":
		return 0, nil
	case "yesterday":
		return s.today - 1, nil
	case "claude-md", "claude.md":
		changes := loaded.Changes(s.scan.From, s.scan.Until, s.scan.Zone)
		if len(changes) == 0 {
			return 0, errors.New("the logs of this window show no change of CLAUDE.md.\n" +
				"Try the window all, or give --split its date, which `git log -1 --format=%as CLAUDE.md` prints")
		}
		return changes[len(changes)-1].Date, nil
	}
	return metric.ParseDate(string(d))
}
