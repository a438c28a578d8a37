package drift

import (
	"math"
	"slices"

	"cc-canary/internal/canary/metric"
)

// judge sets the verdict and what goes with it.
func (a *analysis) judge(r *Result) {
	r.P = a.worst.p
	for i := range r.Metrics {
		s := r.Metrics[i].Sensitivity
		if s == nil || !leads(&r.Metrics[i].Metric) {
			continue
		}
		if r.Sensitivity == nil || s.blindness(r.Findings) < r.Sensitivity.blindness(r.Findings) {
			r.Sensitivity = s
		}
	}
	for i := range a.episodes {
		e := &a.episodes[i]
		found := slices.DeleteFunc(slices.Clone(e.findings), func(f Finding) bool { return !f.Decisive })
		if !e.lead.alarming() || len(found) == 0 {
			continue
		}
		r.P, r.Ongoing = min(r.P, e.lead.p), r.Ongoing || found[0].Ongoing()
		if unmet := e.unmet(found); r.Verdict == "" || len(unmet) < len(r.Unmet) {
			r.Verdict, r.Unmet, r.Signals = Suspected, unmet, signalsOf(found)
		}
	}
	switch {
	case r.Verdict == Suspected && len(r.Unmet) == 0:
		r.Verdict = Confirmed
	case r.Verdict == "":
		r.Verdict = Holding
		if r.Shortfall = a.shortfall(); r.Shortfall != nil {
			r.Verdict = Inconclusive
		}
	}
}

// blindness orders sensitivities by the size of change that could have hidden.
func (s *Sensitivity) blindness(findings []Finding) float64 {
	blindness := math.Abs(math.Log(s.Detectable))
	if slices.ContainsFunc(findings, func(f Finding) bool { return f.Metric == s.Metric }) {
		return blindness
	}
	return max(blindness, math.Abs(math.Log(s.RuledOut)))
}

// unmet returns what an episode's findings lack to confirm a regression. Each
// criterion in turn must leave two signals standing, or all that there were.
func (e *episode) unmet(found []Finding) []Criterion {
	var unmet []Criterion
	need := min(2, len(signalsOf(found)))
	if need < 2 {
		unmet = append(unmet, TwoSignals)
	}
	for _, test := range []struct {
		criterion Criterion
		fails     func(Finding) bool
	}{
		{StrongEvidence, func(f Finding) bool { return e.lead.p > confirmLevel || !e.strong(e.find(f.Metric)) }},
		{WithinProjects, func(f Finding) bool { return f.Cause == CauseMix || f.Cause == CauseProject }},
		{NotOwnSetting, func(f Finding) bool {
			return f.Class != ModelSide && (f.Cause == CauseEffort || f.Cause == CauseModel)
		}},
		{NotLogging, func(f Finding) bool { return f.Cause == CauseLogging }},
	} {
		if left := slices.DeleteFunc(slices.Clone(found), test.fails); len(signalsOf(left)) < need {
			unmet = append(unmet, test.criterion)
		} else {
			found = left
		}
	}
	return unmet
}

func signalsOf(findings []Finding) []metric.Signal {
	var signals []metric.Signal
	for _, f := range findings {
		if !slices.Contains(signals, f.Signal) {
			signals = append(signals, f.Signal)
		}
	}
	return signals
}
