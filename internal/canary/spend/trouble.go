package spend

import (
	"cmp"
	"math"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// RecurringSessions is in how many sessions a failure must come to be worth a note.
const RecurringSessions = 3

// recurringHookFailures is how often a hook must fail to need repair, even in one session.
const recurringHookFailures = 10

// Failures is the calls and hooks that failed in the same way again and again.
type Failures struct {
	Calls Recurrences `json:"calls"`
	Hooks Recurrences `json:"hooks"`

	// All has every failure that named its error, recurring or not, most sessions first.
	All []Failure `json:"-"`
}

// Recurrences sums some recurring failures.
type Recurrences struct {
	Errors  int         `json:"errors"` // how many different ones
	Count   int64       `json:"count"`
	Replies int64       `json:"replies"`
	Cost    Money       `json:"usd"`
	Last    metric.Date `json:"last,omitempty"`
}

// A Failure is all the times that calls or hooks failed with one error.
type Failure struct {
	Key      uint64      `json:"-"` // as in [record.Origin]
	Hook     bool        `json:"hook"`
	Sessions int         `json:"sessions"`
	Count    int64       `json:"count"`
	Replies  int64       `json:"replies"` // those that had to answer it; a hook's failure takes none
	Cost     Money       `json:"usd"`     // of those replies
	Last     metric.Date `json:"last"`
}

type failureGroups map[uint64]*Failure

// addSession charges a failed call with the next reply of its thread. That is the
// least that it cost, as a way round often takes several.
func (f failureGroups) addSession(steps []*step) {
	seen := map[uint64]bool{}
	for _, s := range steps {
		if s.since.failure != 0 && seen[s.since.failure] {
			f[s.since.failure].Replies++
			f[s.since.failure].Cost += s.cost - s.rebuildCost()
		}
		if s.failure == 0 {
			continue
		}
		failure := cmp.Or(f[s.failure], &Failure{Key: s.failure})
		f[s.failure] = failure
		failure.Count++
		failure.Last = max(failure.Last, s.bill.date)
		failure.Hook = failure.Hook || s.has(record.HookFailures)
		if !seen[s.failure] {
			seen[s.failure] = true
			failure.Sessions++
		}
	}
}

func (f failureGroups) summary() Failures {
	var result Failures
	for _, failure := range f {
		result.All = append(result.All, *failure)
		if failure.Sessions < RecurringSessions && (!failure.Hook || failure.Count < recurringHookFailures) {
			continue
		}
		sum := &result.Calls
		if failure.Hook {
			sum = &result.Hooks
		}
		sum.Errors++
		sum.Count += failure.Count
		sum.Replies += failure.Replies
		sum.Cost += failure.Cost
		sum.Last = max(sum.Last, failure.Last)
	}
	slices.SortFunc(result.All, func(a, b Failure) int {
		return cmp.Or(cmp.Compare(b.Sessions, a.Sessions), cmp.Compare(b.Count, a.Count), cmp.Compare(a.Key, b.Key))
	})
	return result
}

// A BadDay is a day on which something went wrong far more often than usual. It
// is a place to look, not a finding.
type BadDay struct {
	Date    metric.Date `json:"date"`
	Trouble metric.ID   `json:"metric"` // as `canary explain --metric` takes it
	Count   int64       `json:"count"`
	Usual   float64     `json:"usual"` // for as much work, at the rate of the other days
}

// troubles says how each is counted, and in how many chances.
var troubles = [...]struct {
	id              metric.ID
	events, chances record.Counter
}{
	{"corrections", record.Corrections, record.Turns},
	{metric.InterruptRate, record.Interrupts, record.Turns},
	{metric.ToolErrorShare, record.ToolErrors, record.ToolCalls},
}

// worstDays returns the few days on which the main thread was furthest above the
// usual rate of a trouble.
func (b bills) worstDays() []BadDay {
	const (
		mostDays    = 3
		leastExcess = 2 // standard deviations: less is an ordinary day
	)
	main := where(b, func(one *bill) bool { return one.ordered && !one.agent })
	days := main.byDay()
	var bad []BadDay
	for _, t := range troubles {
		events, chances := main.count(t.events), main.count(t.chances)
		for _, day := range days {
			count, own := day.count(t.events), day.count(t.chances)
			// A day that is most of the work has no usual rate to stand out from.
			if chances > 2*own {
				usual := float64(events-count) * float64(own) / float64(chances-own)
				bad = append(bad, BadDay{day[0].date, t.id, count, math.Round(10*usual) / 10})
			}
		}
	}
	slices.SortStableFunc(bad, func(a, b BadDay) int {
		return cmp.Or(cmp.Compare(b.excess(), a.excess()), cmp.Compare(b.Date, a.Date))
	})
	worst := []BadDay{}
	for _, day := range bad {
		listed := slices.ContainsFunc(worst, func(other BadDay) bool { return other.Date == day.Date })
		if !listed && len(worst) < mostDays && day.excess() >= leastExcess {
			worst = append(worst, day)
		}
	}
	return worst
}

// excess is the count's distance from the usual one, in standard deviations. The
// square root makes the variance of a Poisson count a quarter, whatever its mean.
func (b BadDay) excess() float64 {
	const anscombe = 3.0 / 8
	return 2 * (math.Sqrt(float64(b.Count)+anscombe) - math.Sqrt(b.Usual+anscombe))
}
