package drift

import (
	"math"

	"cc-canary/internal/canary/metric"
)

const (
	// loudest caps one person's say, in standard errors.
	loudest = 3.5

	// withoutLoudest is the level, over all metrics, at which a change must stand
	// when the person with the strongest evidence is left out.
	withoutLoudest = 0.007

	// sharedSpent is spent for a group, whose errors about memory average out.
	sharedSpent = 0.4

	// sharedChange is the least factor worth a shared finding. With enough
	// people any ripple in the calendar is significant.
	sharedChange = 1.08

	// sharedHoldingFactor is the shared fall that Holding has to rule out.
	sharedHoldingFactor = 2.0 / 3
)

// triggerBudgets divides a metric's budget among the kinds of trigger.
var triggerBudgets = map[TriggerKind]float64{SameDate: 0.55, SameClient: 0.3, SameModel: 0.15}

// A group is everyone's series of one metric.
type group struct {
	metric.Metric
	members []*member
	budget  float64

	leads  map[float64][]lead // for each sign, the best trigger of each kind
	widest lead               // the date that compares most
	tested int
}

// A lead is a trigger that the quick scan proposes.
type lead struct {
	Trigger
	score float64
	tries func(z float64) float64
}

func groupsOf(people []Evidence, clients *versions) []*group {
	var groups []*group
	var others, total float64
	for _, m := range metric.All() {
		g := &group{Metric: m, budget: budgets[m.ID]}
		for i := range people {
			if member := newMember(i, &people[i], m.ID, clients); member != nil {
				g.members = append(g.members, member)
			}
		}
		if roleOf(&m) == Decides && len(g.members) >= MinPeople {
			if groups, total = append(groups, g), total+g.budget; g.budget == 0 {
				others++
			}
		}
	}
	for _, g := range groups {
		if g.budget == 0 {
			g.budget = otherBudget / others
		}
		g.budget *= sharedSpent / (total + otherBudget)
	}
	return groups
}

// scan finds the best trigger of each kind in each direction.
func (g *group) scan(kinds [][]Trigger) {
	g.leads = map[float64][]lead{}
	for _, triggers := range kinds {
		var gaps []float64 // one less the correlation of each trigger's statistic with the last one's
		tries := func(z float64) float64 {
			total := 0.0
			for _, gap := range gaps {
				total += freshTries(z, gap)
			}
			return max(1, total)
		}
		best := map[float64]lead{}
		last, onsets := make([]int, len(g.members)), make([]int, len(g.members))
		var scores []float64
		lastCount := 0
		for i := range triggers {
			t := &triggers[i]
			var overlap, breadth float64
			scores = scores[:0]
			for j, m := range g.members {
				z, at := m.quickScore(t)
				if onsets[j] = at; at == 0 {
					continue
				}
				scores, breadth = append(scores, z), breadth+math.Sqrt(float64(at*(len(m.days)-at)))
				if last[j] > 0 && t.Kind != SameModel {
					overlap += m.correlation(at, last[j])
				}
			}
			if g.tested = max(g.tested, len(scores)); len(scores) < MinPeople {
				continue
			}
			gaps = append(gaps, max(0, 1-overlap/math.Sqrt(float64(len(scores)*max(1, lastCount)))))
			last, onsets, lastCount = onsets, last, len(scores)
			for _, sign := range []float64{worse, better} {
				if score := fitness(scores, sign); score > best[sign].score {
					best[sign] = lead{*t, score, tries}
				}
			}
			if t.Kind == SameDate && breadth > g.widest.score {
				g.widest = lead{*t, breadth, tries}
			}
		}
		for sign, l := range best {
			g.leads[sign] = append(g.leads[sign], l)
		}
	}
}

// quickScore returns the shift at a trigger in standard errors, ignoring
// autocorrelation, and its first point. That is 0 if the person can't tell.
func (m *member) quickScore(t *Trigger) (z float64, onset int) {
	onset, ok := m.onset(t)
	if !ok {
		return 0, 0
	}
	n := len(m.days)
	explained := m.score(onset, n)
	if t.Kind == SameModel {
		x, ok := m.exposure(t, onset)
		if !ok {
			return 0, 0
		}
		m.remove(x, m.basis())
		v := m.dot(x, m.y)
		explained = v * math.Abs(v) / m.dot(x, x)
	}
	variance := max((m.squares-math.Abs(explained))/float64(n-2), leastNoise*leastNoise)
	return math.Copysign(math.Sqrt(math.Abs(explained)/variance), explained), onset
}

// fitness says how well a trigger fits people's scores. It has no cap, which would
// make all triggers near a large change tie. Instead the strongest score counts as
// the next does, so that one person can't set the date.
func fitness(scores []float64, sign float64) float64 {
	total, top, next := 0.0, math.Inf(-1), math.Inf(-1)
	for _, z := range scores {
		z *= sign
		total, top, next = total+z, max(top, z), max(next, min(top, z))
	}
	return (total - top + next) / math.Sqrt(float64(len(scores)))
}

// combine returns Stouffer's sum of people's scores in a direction, and the same
// without the strongest. Where people differ more than chance would have them, it
// is their spread that the sums are measured in.
func combine(scores []float64, sign float64) (all, trimmed float64) {
	n := float64(len(scores))
	total, squares, top := 0.0, 0.0, math.Inf(-1)
	for _, z := range scores {
		z = clamp(sign*z, -loudest, loudest)
		total, squares, top = total+z, squares+z*z, max(top, z)
	}
	const priorPeople = 8 // a handful of people say little about their spread
	spread := math.Sqrt(max(1, (squares-total*total/n+priorPeople)/(n-1+priorPeople)))
	return total / math.Sqrt(n) / spread, (total - top) / math.Sqrt(n-1) / spread
}
