package drift

import "cc-canary/internal/canary/metric"

// The chances of error that are allowed, each over all dates and metrics.
const (
	suspectLevel    = 0.05
	confirmLevel    = 0.01
	borderlineLevel = 0.10
)

// The error budget. Each noisy metric in the test costs power, so the steady
// ones that real incidents moved get most of it. A metric that is not named
// here shares otherBudget, or informBudget if it doesn't decide.
var budgets = map[metric.ID]float64{
	metric.ThinkingLength: 0.38,
	metric.ReadShare:      0.32,
	metric.ReadEdit:       0.06,
	metric.ThinkingShare:  0.04,
}

const (
	jointBudget  = 0.10
	otherBudget  = 0.10
	informBudget = 0.40 // on top of the rest: these findings raise no alarm

	// spent is how much of the budget is handed out. A fit's chances are right on
	// average over memories; this makes them hold for someone whose days have an
	// autocorrelation of 0.5 too.
	spent = 0.3

	// givenBonus returns some of the rest where a date is given: only a search
	// seeks out the slow swings that a long memory makes.
	givenBonus = 1.8

	// dipBudget is the part of each metric's budget that goes to changes that
	// end, rather than last. A dip is often too short for one metric to show, so
	// the joint test keeps more for them.
	dipBudget      = 0.15
	jointDipBudget = 0.6
)

// leads reports whether Holding has to rule out a large change in the metric.
func leads(m *metric.Metric) bool { return budgets[m.ID] >= 0.25 }

func roleOf(m *metric.Metric) Role {
	switch {
	case !m.Scored():
		return Shown
	case m.Weak || m.Signal == metric.Volume:
		return Informs
	default:
		return Decides
	}
}

// The least factors of change that matter. The larger is for rates of rare
// events, which swing more, and for anything that tasks or a new tokenizer's 30%
// can move.
const (
	smallChange = 1.25
	largeChange = 1.5
)

func leastChange(m *metric.Metric) float64 {
	if m.Worse == metric.Higher || m.Weak {
		return largeChange
	}
	return smallChange
}

// Holding must rule out that a leading metric fell by holdingFactor, and must
// have been able to flag one that fell by incidentFactor.
const (
	holdingFactor  = 2.0
	incidentFactor = 4.0
)

// A change in a rate for each call stands if what it counts moved with a chance
// dilutionOdds times smaller than the other calls did, or at the level
// dilutionProof, which is about what a search of all dates asks of a metric.
const (
	dilutionOdds  = 5
	dilutionProof = 0.001
)

// nearby is how many active days apart two things may be and still coincide.
const nearby = 2

// supportBudget is the channel's part of a second budget, for the date of a change
// that is established. It raises no alarm, so it is shared more evenly.
func (c *channel) supportBudget() float64 {
	const even = 0.05
	return (c.budget/spent + even) / 2
}

// allot divides the error budget among the channels that can be tested. What a
// metric without data would have had goes to the others.
func allot(channels []*channel, joint *channel) {
	cover := map[metric.ID]float64{}
	var others, informers float64
	for _, c := range channels {
		if c.series == nil {
			continue
		}
		if _, seen := cover[c.ID]; !seen && budgets[c.ID] == 0 {
			if c.role == Decides {
				others++
			} else {
				informers++
			}
		}
		cover[c.ID] += c.merit
	}
	total := jointBudget
	for _, c := range channels {
		if c.series == nil {
			continue
		}
		part := c.merit / cover[c.ID]
		switch {
		case c.role == Informs:
			c.budget = part * informBudget * spent / informers
			continue
		case budgets[c.ID] > 0:
			c.budget = part * budgets[c.ID]
		default:
			c.budget = part * otherBudget / others
		}
		total += c.budget
	}
	for _, c := range channels {
		if c.role == Decides {
			c.budget *= spent / total
		}
	}
	joint.budget = jointBudget * spent / total
}
