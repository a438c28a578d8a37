package incident

import (
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
)

// An Exposure is what one incident meant for one person.
type Exposure struct {
	Incident

	// Days are the window's active days with work in the incident's scope, and PossibleDays
	// the further ones with work that may have been. First and Last span the former, or
	// without any the latter.
	Days, PossibleDays int
	First, Last        metric.Date

	Result
}

// A Result is the test of an incident's traces, on all days that are known.
type Result struct {
	Outcome Outcome

	// Start is the person's first affected day, and End their first day after it, or 0.
	// They are set if the incident was seen.
	Start, End metric.Date

	Changes []Change // of the rates that could be compared
}

// A Change is a rate on the exposed days, over the same on the days around them.
type Change struct {
	Trace Trace
	drift.Estimate
}

// An Outcome says whether the logs show an incident.
type Outcome string

// The outcomes. With all but the first two, the logs can't tell.
const (
	Seen    Outcome = "seen"
	Absent  Outcome = "absent"   // the state is not there, or a large change in the rate is ruled out
	Unclear Outcome = "unclear"  // the days were compared, and allow for either
	NoEdge  Outcome = "no-edge"  // too few days with it, or without it, to compare
	NoTrace Outcome = "no-trace" // it leaves nothing that is counted
)

// Exposures returns the incidents that the days of a window were exposed to, oldest first.
// The earlier days serve the tests alone. Both are active days, oldest first.
func Exposures(earlier, window []metric.Day) []Exposure {
	var exposures []Exposure
	all := All()
	known := slices.Concat(earlier, window)
	for _, incident := range all {
		sure := datesIn(incident.Scopes, window)
		either := datesIn(slices.Concat(incident.Scopes, incident.Possible), window)
		if len(either) == 0 {
			continue
		}
		shown := sure
		if len(sure) == 0 {
			shown = either
		}
		exposures = append(exposures, Exposure{
			Incident: incident, Days: len(sure), PossibleDays: len(either) - len(sure),
			First: shown[0], Last: shown[len(shown)-1], Result: incident.Test(known, all),
		})
	}
	return exposures
}

// datesIn returns the dates of the days that have work in any of the scopes.
func datesIn(scopes []Scope, days []metric.Day) []metric.Date {
	var dates []metric.Date
	for d := range days {
		for c := range days[d].Cells {
			if covered(scopes, days[d].Date, &days[d].Cells[c]) {
				dates = append(dates, days[d].Date)
				break
			}
		}
	}
	return dates
}

// Test looks for the incident's traces at the person's own edges: where their exposure began,
// and where it ended. Work that one of the others left the same trace on is no baseline.
func (in *Incident) Test(days []metric.Day, others []Incident) Result {
	switch {
	case len(in.Traces) == 0:
		return Result{Outcome: NoTrace}
	case in.Traces[0].IsState():
		return in.testState(days)
	default:
		return in.testRates(days, others)
	}
}
