package meta

import (
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
)

// firstVersionRun returns the oldest client version that the more affected half of a sample
// moved to. Any version between two that a person ran divides their days alike, so the search
// may have picked one that only somebody unaffected had.
func (s *sample) firstVersionRun(sign float64) string {
	middle := sign * stats.Median(s.scores)
	var run []string
	for i, m := range s.members {
		if sign*s.scores[i] >= middle {
			run = append(run, m.versions.names[m.newest[s.onsets[i]]])
		}
	}
	return slices.MinFunc(run, metric.CompareClients)
}

// blame returns what the best candidate goes with, and the triggers of other kinds that fit
// about as well. Where people changed model at a date or a version, the model comes first, as
// it does in one person's breakdown.
func blame(best *candidate, candidates []candidate, sign float64) (Trigger, []Trigger) {
	triggers := best.explanations(sign)
	for i := range candidates {
		c := &candidates[i]
		if c == best || c.score <= best.score-rivalry {
			continue
		}
		for _, t := range c.explanations(sign) {
			if !slices.ContainsFunc(triggers, func(o Trigger) bool { return o.Kind == t.Kind }) {
				triggers = append(triggers, t)
			}
		}
	}
	return triggers[0], triggers[1:]
}

// explanations returns the triggers that could be behind a sample's shift, the likeliest
// first: its own, the change of model that came with it, or both if they can't be told apart.
func (s *sample) explanations(sign float64) []Trigger {
	model, changed := s.modelChange()
	if s.Kind == SameModel || !changed {
		return []Trigger{s.Trigger}
	}
	fits, scores := s.withModelFixed()
	if len(fits) < MinPeople {
		return []Trigger{model, s.Trigger}
	}
	whole, _ := stats.MeanShift(s.fits)
	left, se := stats.MeanShift(fits)
	z, _ := stats.Stouffer(scores, sign, maxScore)
	switch least := modelFixedKept * sign * whole; {
	case sign*left >= least && stats.NormalTail(z) <= modelFixedLevel:
		return []Trigger{s.Trigger}
	case sign*left+stats.NormalScore(modelFixedLevel)*se < least:
		return []Trigger{model}
	default:
		return []Trigger{model, s.Trigger}
	}
}

// modelChange returns the change of model that came with a sample's trigger, if most of its
// people had one. It names the models that most of them had.
func (s *sample) modelChange() (Trigger, bool) {
	from := map[string]int{}
	to := map[string]int{}
	changed := 0
	for i, m := range s.members {
		before := m.usualModel(0, s.onsets[i])
		after := m.usualModel(s.onsets[i], len(m.days))
		if before != after {
			from[before]++
			to[after]++
			changed++
		}
	}
	ofMost := func(counts map[string]int) string {
		if name := commonest(counts); 2*counts[name] > len(s.members) {
			return name
		}
		return ""
	}
	return Trigger{Kind: SameModel, Date: s.Date, Value: ofMost(to), From: ofMost(from)}, 2*changed > len(s.members)
}

// withModelFixed fits the sample's shift again within each model, for those who used one on
// both sides.
func (s *sample) withModelFixed() (fits []stats.Fit, scores []float64) {
	for i, m := range s.members {
		series := *m.Series
		series.Covariates = m.modelColumns()
		x, _ := m.exposure(&s.Trigger, s.onsets[i])
		if f, ok := series.Regress(x); ok {
			fits = append(fits, f)
			scores = append(scores, stats.NormalScore(f.Tail(worse)))
		}
	}
	return fits, scores
}
