package incident

import (
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
)

// testState looks for a run of exposed days in the incident's state. The client sets a state,
// so it needs no statistics, only a contrast: a day out of it just before the run, or where
// the logs begin with the run, some days out of it afterwards. Someone who was always in the
// state, as an API key is with the short cache, shows no incident.
func (in *Incident) testState(days []metric.Day) Result {
	m := in.Traces[0].Metric()
	var s sample
	for _, d := range in.sample(days, &m, func(metric.Date, *metric.Cell, bool) bool { return true }) {
		if d.sum.Den >= fewestCases {
			s = append(s, d)
		}
	}
	r := Result{Outcome: Absent}
	switch {
	case s.exposed() == 0:
		r.Outcome = NoEdge
	case s.partlyInState():
		r.Outcome = Unclear
	}
	for from := 0; from < len(s); from++ {
		to := from
		for to < len(s) && s[to].share() >= allBut {
			to++
		}
		run := s[from:to]
		switch {
		case run.exposed() == 0:
		case run.exposed() < drift.MinSide:
			// A day or two happen by themselves, as when a plan's quota runs out.
			if to == len(s) && r.Outcome == Absent {
				r.Outcome = NoEdge // but this one may go on
			}
		case !in.beginsWith(s, from, to):
			r.Outcome = Unclear
			if len(run) == len(s) {
				r.Outcome = NoEdge
			}
		default:
			return Result{Outcome: Seen, Start: run[0].date, End: s.endOfState()}
		}
		from = to
	}
	return r
}

// beginsWith reports whether the run from..to began with the incident, and has its contrast.
func (in *Incident) beginsWith(s sample, from, to int) bool {
	if !s[from].exposed || !in.Staggered && s[:from].exposed() > drift.Nearby {
		return false
	}
	if from == 0 {
		return len(s)-to >= drift.MinSide && s[to:to+drift.MinSide].outOfState()
	}
	return s[max(0, from-drift.MinSide):from].outOfState()
}

func (d *sampleDay) share() float64 { return float64(d.sum.Num) / float64(d.sum.Den) }

// endOfState returns the day after the last run in the state, or 0 if that goes on. A state
// can come and go, and an odd day or two do not prolong it.
func (s sample) endOfState() metric.Date {
	var end metric.Date
	run := 0
	for i := range s {
		if s[i].share() >= allBut {
			run++
			continue
		}
		if run >= drift.MinSide {
			end = s[i].date
		}
		run = 0
	}
	if run >= drift.MinSide {
		return 0
	}
	return end
}

// partlyInState reports whether some exposed days, close together, have too much of the state
// for it to be called absent.
func (s sample) partlyInState() bool {
	var partly []int
	for i := range s {
		if !s[i].exposed || s[i].share() < partlyIn {
			continue
		}
		partly = append(partly, i)
		if first := len(partly) - drift.MinSide; first >= 0 && i-partly[first] < drift.MinSide+drift.Nearby {
			return true
		}
	}
	return false
}

// outOfState reports whether the days, taken alike, are clearly out of the state.
func (s sample) outOfState() bool {
	var shares float64
	for i := range s {
		shares += s[i].share()
	}
	return shares < clearlyOut*float64(len(s))
}
