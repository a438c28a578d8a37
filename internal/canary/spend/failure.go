package spend

import (
	"cmp"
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
