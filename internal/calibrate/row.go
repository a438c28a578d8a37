package calibrate

import (
	"cmp"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"cc-canary/internal/drift"
	"cc-canary/internal/metric"
)

// An Outcome is something that did or did not happen in one trial.
type Outcome uint8

// The outcomes. Dated, Explained and Recovered are counted among the trials that
// were flagged.
const (
	Flagged   Outcome = iota // SUSPECTED or CONFIRMED
	Confirmed                // CONFIRMED
	Holding                  // HOLDING
	Dated                    // the split is within two active days of the change
	Explained                // the scenario's cause was given
	Recovered                // the change was said to be over
	Better                   // an improvement was reported
	Alone                    // the first person of a team was flagged by their own logs

	numOutcomes
)

func (o Outcome) String() string {
	return [numOutcomes]string{"Flagged", "CONFIRMED", "HOLDING", "Dated", "Explained", "Recovered", "Better", "Alone"}[o]
}

// A trial is the outcomes of one history.
type trial [numOutcomes]bool

// A Row is one kind of history to try many times.
type Row struct {
	Scenario string
	Source   string
	Show     []Outcome
	Targets  []Target
	try      func(*rand.Rand) trial
}

// A Target bounds how often an outcome may happen.
type Target struct {
	Outcome     Outcome
	Least, Most float64
}

func atLeast(o Outcome, share float64) Target { return Target{o, share, 1} }
func atMost(o Outcome, share float64) Target  { return Target{o, 0, share} }

// A Measurement is how often each outcome happened.
type Measurement struct {
	Trials int
	counts [numOutcomes]int
}

// Rate returns an outcome's share of the trials that it is counted among, and
// their number.
func (m *Measurement) Rate(o Outcome) (share float64, of int) {
	of = m.Trials
	if o == Dated || o == Explained || o == Recovered {
		of = m.counts[Flagged]
	}
	return float64(m.counts[o]) / float64(max(of, 1)), of
}

// Meets reports whether the measurement is within a target.
func (m *Measurement) Meets(t Target) bool {
	share, of := m.Rate(t.Outcome)
	return of == 0 || t.Least <= share && share <= t.Most
}

// Measure runs trials of the row on all cores. Each has a generator of its own, so
// the result depends on the seed alone.
func (r *Row) Measure(trials int, seed uint64) Measurement {
	results := make([]trial, trials)
	seed ^= xxhash.Sum64String(r.Scenario + r.Source)
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(trials); i = next.Add(1) - 1 {
				results[i] = r.try(rand.New(rand.NewPCG(seed, uint64(i))))
			}
		})
	}
	workers.Wait()
	m := Measurement{Trials: trials}
	for _, t := range results {
		for o, happened := range t {
			if happened {
				m.counts[o]++
			}
		}
	}
	return m
}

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
		try: func(rng *rand.Rand) trial {
			days := source.Draw(rng, s.plan)
			return s.judge(days, s.onset(len(days)))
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
		Dated:     flagged && max(miss, -miss) <= 2,
		Recovered: flagged && !r.Ongoing,
		Explained: flagged && s.explained != nil &&
			!slices.ContainsFunc(r.Findings, func(f drift.Finding) bool { return f.Decisive && !s.explained(f) }),
		Better: slices.ContainsFunc(r.Findings, func(f drift.Finding) bool { return f.Direction == drift.Better }),
	}
}
