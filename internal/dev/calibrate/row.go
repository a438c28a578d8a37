package calibrate

import (
	"cmp"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"
)

// An Outcome is something that did or did not happen in one trial.
type Outcome uint8

// The outcomes. Dated and Explained are counted among the trials that
// were flagged.
const (
	Flagged   Outcome = iota // SUSPECTED or CONFIRMED
	Confirmed                // CONFIRMED
	Holding                  // HOLDING
	Dated                    // the split is within two active days of the change
	Explained                // every finding behind the verdict was told as the scenario has it
	Better                   // an improvement was reported
	Alone                    // the first person of a team was flagged by their own logs

	numOutcomes
)

func (o Outcome) String() string {
	return [numOutcomes]string{"Flagged", "CONFIRMED", "HOLDING", "Dated", "Explained", "Better", "Alone"}[o]
}

// A trial is the outcomes of one history.
type trial [numOutcomes]bool

// A Row is one kind of history to try many times.
type Row struct {
	Scenario string
	Source   string
	Show     []Outcome
	Targets  []Target
	most     int // trials, if they are slow; 0 for no limit
	try      func(*rand.Rand) (trial, error)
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
	if o == Dated || o == Explained {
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
func (r *Row) Measure(trials int, seed uint64) (Measurement, error) {
	trials = min(trials, cmp.Or(r.most, trials))
	results := make([]trial, trials)
	errs := make([]error, trials)
	seed ^= xxhash.Sum64String(r.Scenario + r.Source)
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(trials); i = next.Add(1) - 1 {
				results[i], errs[i] = r.try(rand.New(rand.NewPCG(seed, uint64(i))))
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
	return m, cmp.Or(errs...)
}
