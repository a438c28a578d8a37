package calibrate

import (
	"cmp"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"cc-canary/internal/canary/demo"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/scan"
)

// A scenario is what happens halfway through a history.
type scenario struct {
	name          string
	before, after Treatment
	stray         float64 // the chance that a day has the other half's treatment
	lasts         int     // active days; 0 for good
	recent        int     // if set, the change is this many active days from the end, not halfway
	given         bool    // the date is named, as with --split
	explained     func(drift.Finding) bool
	show          []Outcome
	targets       []Target
}

func (s *scenario) onset(days int) int {
	if s.recent > 0 {
		return days - s.recent
	}
	return days / 2
}

func (s *scenario) plan(rng *rand.Rand, _ metric.Date, day, days int) Treatment {
	since := day - s.onset(days)
	if changed := since >= 0 && since < cmp.Or(s.lasts, days); changed != (rng.Float64() < s.stray) {
		return s.after
	}
	return s.before
}

// on returns the row of the scenario on a source.
func (s scenario) on(name string, source Source, more ...Target) Row {
	return Row{
		Scenario: s.name, Source: name, Show: s.show, Targets: slices.Concat(s.targets, more),
		try: func(rng *rand.Rand) (trial, error) {
			days := source.Draw(rng, s.plan)
			return s.judge(days, s.onset(len(days))), nil
		},
	}
}

// judge analyses days that changed at the given one.
func (s *scenario) judge(days []metric.Day, change int) trial {
	var opts drift.Options
	if s.given {
		opts.Split = days[change].Date
	}
	r := drift.Analyze(days, opts)
	flagged := r.Verdict.Alarm()
	miss := r.Split.DaysBefore - change
	return trial{
		Flagged: flagged, Confirmed: r.Verdict == drift.Confirmed, Holding: r.Verdict == drift.Holding,
		Dated: flagged && max(miss, -miss) <= 2,
		Explained: flagged && s.explained != nil &&
			!slices.ContainsFunc(r.Findings, func(f drift.Finding) bool { return f.Decisive && !s.explained(f) }),
		Better: slices.ContainsFunc(r.Findings, func(f drift.Finding) bool { return f.Direction == drift.Better }),
	}
}

// onLogs returns the row of the scenario on log files that package demo writes
// and package scan reads, so that nothing between a line and a verdict is skipped.
func (s scenario) onLogs(story demo.Scenario, more ...Target) Row {
	row := s.on("generated log files", nil, more...)
	row.most = 200
	row.try = func(rng *rand.Rand) (trial, error) {
		dir, err := os.MkdirTemp("", "calibrate")
		if err != nil {
			return trial{}, err
		}
		o := demo.Options{Scenario: story, Seed: rng.Uint64()}
		days, err := scanDemo(dir, o)
		err = cmp.Or(err, os.RemoveAll(dir))
		if err != nil {
			return trial{}, err
		}
		change := metric.DateOf(o.Change(start.Time()))
		return s.judge(days, slices.IndexFunc(days, func(d metric.Day) bool { return d.Date >= change })), nil
	}
	return row
}

func scanDemo(dir string, o demo.Options) ([]metric.Day, error) {
	if err := o.Write(dir, start.Time()); err != nil {
		return nil, err
	}
	found, err := scan.Run(scan.Options{Roots: []string{dir}, Zone: time.UTC})
	return found.Days, err
}
