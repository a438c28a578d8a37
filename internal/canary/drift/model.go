package drift

import (
	"slices"

	"cc-canary/internal/canary/stats"
)

// Models differ by nature in some metrics: one thinks in a fifth of its replies, the next in
// half. Such a metric is compared within each model, so a change in it is known only of the
// models that worked on both sides of its date, and only for as long as they are used.

// modelIndex returns the number of each cell's model, and how many there are. Unless models
// differ by nature, all count as one.
func (m *measure) modelIndex() (model []int, models int) {
	model = make([]int, len(m.data.cells))
	if !m.PerModel {
		return model, 1
	}
	names := m.models(0, len(m.data.days))
	for i, c := range m.data.cells {
		model[i] = max(0, slices.Index(names, c.Model))
	}
	return model, len(names)
}

// dropRareModels leaves out the least used models, past those that a fit can hold fixed.
func (m *measure) dropRareModels() {
	if models := m.models(0, len(m.data.days)); len(models) > MaxCovariates {
		m.drop(func(c cell) bool { return !slices.Contains(models[:MaxCovariates], c.Model) })
	}
}

// fit returns the shift over a span, on the days of the models that can show it. The days of
// other models would only lend it their noise, which is not the same.
func (m *measure) fit(at stats.Span) (stats.Fit, bool) { return m.series.Fit(m.narrowed(at)) }

// narrowed returns the part of a span from the first to the last day of the models that worked
// on both sides of its date.
func (m *measure) narrowed(at stats.Span) stats.Span {
	if !m.PerModel || len(m.raw.Covariates) == 1 {
		return at
	}
	s := m.raw.Within(at.Lo, at.Hi)
	from, to := s.Index(at.From), s.Index(at.To)
	shared := make([]float64, len(s.Covariates)) // each model's days on the side where it has fewer
	for k, shares := range s.Covariates {
		shared[k] = min(stats.Sum(shares[:from]), stats.Sum(shares[from:to]))
	}
	least := minorModel * slices.Max(shared)
	if least == 0 {
		return at
	}
	first, last := s.Len(), 0
	for k, shares := range s.Covariates {
		for i, share := range shares {
			if share > 0 && shared[k] >= least {
				first = min(first, i)
				last = max(last, i)
			}
		}
	}
	at.Lo = s.Times[first]
	if last < s.Len()-1 {
		at.Hi = s.Times[last] + 1
		at.To = min(at.To, at.Hi)
	}
	return at
}

// end returns the first day without a change: the day it recovered, or the first after its
// models were given up. It returns false if the change lasts.
func (m *measure) end(at stats.Span) (day int, ok bool) {
	if at.Ends() {
		return at.To, true
	}
	if !m.PerModel || m.series == nil {
		return 0, false
	}
	all := stats.Step(at.Lo, at.From, len(m.data.days))
	day = m.narrowed(all).Hi
	return day, m.series.Len()-m.series.Index(day) >= MinSide
}
