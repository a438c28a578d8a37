package meta

import (
	"math"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
)

// A panel is everyone's series of one metric.
type panel struct {
	metric.Metric
	members []*member
	budget  float64

	proposals map[float64][]proposal // for each sign, the best trigger of each kind
	widest    proposal               // the date that compares most
	tested    int                    // the most people that any trigger compares
}

// A proposal is a trigger that the search picked.
type proposal struct {
	Trigger
	score float64
	tests func(z float64) float64 // the effective number of triggers that it was picked from
}

// panelsOf returns a panel for each metric that decides and that enough people have.
func panelsOf(people []drift.Evidence, clients *versions) []*panel {
	var panels []*panel
	var others, total float64
	for _, def := range metric.All() {
		p := &panel{Metric: def, budget: drift.BudgetShare(&def)}
		for i := range people {
			if m := newMember(i, &people[i], &def, clients); m != nil {
				p.members = append(p.members, m)
			}
		}
		if drift.RoleOf(&def) != drift.Decides || len(p.members) < MinPeople {
			continue
		}
		panels = append(panels, p)
		total += p.budget
		if p.budget == 0 {
			others++
		}
	}
	for _, p := range panels {
		if p.budget == 0 {
			p.budget = drift.OtherBudget / others
		}
		p.budget *= spent / (total + drift.OtherBudget)
	}
	return panels
}

// search finds the best trigger of each kind in each direction.
func (p *panel) search(kinds [][]Trigger) {
	p.proposals = map[float64][]proposal{}
	for _, triggers := range kinds {
		if p.PerModel && len(triggers) > 0 && triggers[0].Kind == SameModel {
			continue // models differ in it by nature
		}
		for sign, best := range p.best(triggers) {
			p.proposals[sign] = append(p.proposals[sign], best)
		}
	}
}

// best returns, for each sign, the best of some triggers of one kind.
func (p *panel) best(triggers []Trigger) map[float64]proposal {
	var gaps []float64 // one less the correlation of each trigger's statistic with the last one's
	tests := func(z float64) float64 {
		var total float64
		for _, gap := range gaps {
			total += stats.FreshTest(z, gap)
		}
		return max(1, total)
	}
	best := map[float64]proposal{}
	onsets := make([]int, len(p.members))
	last := make([]int, len(p.members)) // the onsets at the trigger before
	var scores []float64
	var lastCount int
	for i := range triggers {
		t := &triggers[i]
		var overlap, breadth float64
		scores = scores[:0]
		for j, m := range p.members {
			z, at := m.quickScore(t)
			onsets[j] = at
			if at == 0 {
				continue
			}
			scores = append(scores, z)
			breadth += math.Sqrt(float64(at * (len(m.days) - at)))
			if last[j] > 0 && t.Kind != SameModel {
				overlap += m.Correlation(at, last[j])
			}
		}
		p.tested = max(p.tested, len(scores))
		if len(scores) < MinPeople {
			continue
		}
		gaps = append(gaps, max(0, 1-overlap/math.Sqrt(float64(len(scores)*max(1, lastCount)))))
		last, onsets = onsets, last
		lastCount = len(scores)
		for _, sign := range []float64{worse, better} {
			if score := stats.WinsorizedStouffer(scores, sign); score > best[sign].score {
				best[sign] = proposal{*t, score, tests}
			}
		}
		if t.Kind == SameDate && breadth > p.widest.score {
			p.widest = proposal{*t, breadth, tests}
		}
	}
	return best
}
