package drift

import "cc-canary/internal/canary/metric"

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
