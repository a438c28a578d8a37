package drift

import (
	"cmp"
	"math"
	"slices"

	"cc-canary/internal/canary/metric"
)

// judge sets the verdict and what goes with it.
func (a *analysis) judge(r *Result) {
	r.P = a.nearMiss.p
	r.Sensitivity = sharpest(r)
	for i := range a.episodes {
		e := &a.episodes[i]
		found := slices.DeleteFunc(slices.Clone(e.findings), func(f Finding) bool { return !f.Decisive })
		if !e.lead.alarming() || len(found) == 0 {
			continue
		}
		r.P = min(r.P, e.lead.p)
		r.Ongoing = r.Ongoing || slices.ContainsFunc(found, func(f Finding) bool { return f.Ongoing() })
		if unmet := e.unmet(found); r.Verdict == "" || len(unmet) < len(r.Unmet) {
			r.Verdict = Suspected
			r.Unmet = unmet
			r.Signals = signalsOf(found)
		}
	}
	if r.Verdict == Suspected {
		if len(r.Unmet) == 0 {
			r.Verdict = Confirmed
		}
		return
	}
	r.Verdict = Holding
	r.Bounds, r.Shortfall = a.shortfall()
	if r.Shortfall != nil {
		r.Verdict = Inconclusive
		return
	}
	r.Sensitivity = cmp.Or(weakestHeld(r), r.Sensitivity)
}

// weakestHeld gives the rows of the metrics that held their bounds, and returns the sensitivity
// of the one in which most could hide.
func weakestHeld(r *Result) *Sensitivity {
	var weakest *Sensitivity
	for _, b := range r.Bounds {
		s := r.Metrics[slices.IndexFunc(r.Metrics, func(row MetricResult) bool { return row.Metric.ID == b.Metric })].Sensitivity
		if b.Outcome != Held || s == nil {
			continue
		}
		s.RuledOut = b.RuledOut
		if weakest == nil || s.RuledOut < weakest.RuledOut {
			weakest = s
		}
	}
	return weakest
}

// sharpest returns the sensitivity of the primary metric in which least could hide.
func sharpest(r *Result) *Sensitivity {
	var best *Sensitivity
	for i := range r.Metrics {
		s := r.Metrics[i].Sensitivity
		if s == nil || !IsPrimary(&r.Metrics[i].Metric) {
			continue
		}
		if best == nil || s.blindness(r.Findings) < best.blindness(r.Findings) {
			best = s
		}
	}
	return best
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
		{StrongEvidence, func(f Finding) bool { return e.lead.p > ConfirmLevel || !e.strong(e.find(f.Metric)) }},
		{WithinProjects, func(f Finding) bool { return slices.Contains(f.Unmet, WithinProjects) }},
		{NotOwnSetting, func(f Finding) bool { return slices.Contains(f.Unmet, NotOwnSetting) }},
		{NotLogging, func(f Finding) bool { return slices.Contains(f.Unmet, NotLogging) }},
	} {
		left := slices.DeleteFunc(slices.Clone(found), test.fails)
		if len(signalsOf(left)) < need {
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
