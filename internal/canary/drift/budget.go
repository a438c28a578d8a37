package drift

import (
	"math"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
)

// divideBudget divides the error budget among the measures that can be tested. What a
// metric without data would have had goes to the others. The division depends on how
// much data there is, and never on what a test finds.
func divideBudget(measures []*measure, joint *measure) {
	claims := map[metric.ID]float64{}
	sharing := map[Role]float64{} // metrics without a share of their own
	for _, m := range measures {
		if m.series == nil {
			continue
		}
		if _, seen := claims[m.ID]; !seen && BudgetShare(&m.Metric) == 0 {
			sharing[m.role]++
		}
		claims[m.ID] += m.claim
	}
	total := jointBudget
	for _, m := range measures {
		if m.series == nil {
			continue
		}
		part := m.claim / claims[m.ID]
		switch own := BudgetShare(&m.Metric); {
		case m.role == Informs:
			m.budget = part * informBudget * spent / sharing[Informs]
			continue
		case own > 0:
			m.budget = part * own
		default:
			m.budget = part * OtherBudget / sharing[Decides]
		}
		total += m.budget
	}
	for _, m := range measures {
		if m.role == Decides {
			m.budget *= spent / total
		}
	}
	joint.budget = jointBudget * spent / total
}

// supportBudget returns the measure's part of the budget for an established date.
func (m *measure) supportBudget() float64 { return (m.budget/spent + evenBudget) / 2 }

// focused returns the budget for one change of a primary metric, given its size in logs and
// its fit. A weighted test has most power where its budget is, so that goes to what matters
// most and chance least often gives: a lasting change of about a halving, with a week or
// more on each side, in days that are not wildly unlike. Small changes pay for it.
//
// No change gets more than the whole level, so no p-value is smaller than its metric's alone.
func (m *measure) focused(budget, size float64, f *stats.Fit, at stats.Span) float64 {
	if m.isJoint() || !IsPrimary(&m.Metric) || at.Ends() {
		return budget
	}
	halving := m.damped(math.Log(HoldingFactor), at)
	large := stats.Clamp((size/halving-focusFrom)/(1-focusFrom), 0, 1)
	at = m.narrowed(at)
	side := min(m.series.Index(at.From)-m.series.Index(at.Lo), m.series.Index(at.To)-m.series.Index(at.From))
	long := min(1, float64(side)/focusDays)
	steady := min(1, focusError*halving/m.errorBetweenDays(f, at))
	gain := max(leastGain, (1+(focusGain(&m.Metric)-1)*long*long)*math.Pow(steady, focusSteepness))
	return min(1, budget*(unfocused+(gain-unfocused)*large))
}

// errorBetweenDays returns the part of a fit's standard error that is not the chance of counting
// few events. Only that part can come in the slow swings that pass for a change.
func (m *measure) errorBetweenDays(f *stats.Fit, at stats.Span) float64 {
	if m.Unit != metric.Share {
		return f.SE
	}
	variance := f.SE * f.SE
	for _, side := range []stats.Run{{From: at.Lo, To: at.From}, {From: at.From, To: at.To}} {
		events, trials := m.Sums(side.From, side.To)
		variance -= max(0, 1-events/trials) / (events + 1) // of the log of a binomial share
	}
	return math.Sqrt(max(variance, f.SE*f.SE/4))
}
