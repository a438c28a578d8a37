package spend

import (
	"math"

	"cc-canary/internal/canary/stats"
)

// A pair is one stratum's samples of the most used setup and of another.
type pair [2]sample

// standardized is the weighted sums of the strata's means, for each side.
type standardized struct {
	weight float64
	sums   [2][numOutcomes]float64
}

// add adds a stratum, or with a sign of -1 takes it away. Both sides get the same
// weight, that of Mantel and Haenszel, so the mix of work can't make a difference.
func (s *standardized) add(p *pair, sign float64) {
	if p[0].turns == 0 || p[1].turns == 0 {
		return
	}
	weight := sign * p[0].turns * p[1].turns / (p[0].turns + p[1].turns)
	s.weight += weight
	for side := range p {
		for outcome, sum := range p[side].sums {
			s.sums[side][outcome] += float64(weight * (sum / p[side].turns))
		}
	}
}

// effect returns a difference of shares for corrections, and else the logarithm
// of a ratio of means. It is of means, not medians, as the dear turns are the bill.
func (s *standardized) effect(outcome int) float64 {
	if outcome == turnCorrected {
		return (s.sums[1][outcome] - s.sums[0][outcome]) / s.weight
	}
	return math.Log(s.sums[1][outcome] / s.sums[0][outcome])
}

// comparison sets the second choice against the first, or returns nil. tests is
// the number of intervals in the summary.
func (t *turnSums) comparison(sides [2]choice, tests int) *Comparison {
	strata := map[stratum]*pair{}
	var pairs []*pair // in a fixed order, for the sums of floats
	each := func(cells []cell, visit func(p *pair, side int, s *sample)) {
		for i := range cells {
			c := &cells[i]
			for side := range sides {
				if c.choice != sides[side] {
					continue
				}
				if strata[c.stratum] == nil {
					strata[c.stratum] = &pair{}
					pairs = append(pairs, strata[c.stratum])
				}
				visit(strata[c.stratum], side, &c.sample)
			}
		}
	}
	for _, cells := range t.sessions {
		each(cells, func(p *pair, side int, s *sample) { p[side].add(s, 1) })
	}
	var whole standardized
	for _, p := range pairs {
		whole.add(p, 1)
	}

	var alike pair // the comparable turns
	var sessions [2]int
	var leftOut []standardized // the whole without each session that has a part in it
	for _, cells := range t.sessions {
		var took [2]bool
		without := map[*pair]*pair{}
		rest := whole
		each(cells, func(p *pair, side int, s *sample) {
			if p[0].turns == 0 || p[1].turns == 0 {
				return
			}
			took[side] = true
			alike[side].add(s, 1)
			if without[p] == nil {
				without[p] = new(*p)
			}
			rest.add(without[p], -1)
			without[p][side].add(s, -1)
			rest.add(without[p], 1)
		})
		for side := range took {
			if took[side] {
				sessions[side]++
			}
		}
		if len(without) > 0 {
			leftOut = append(leftOut, rest)
		}
	}
	fewest := min(sessions[0], sessions[1])
	if fewest < leastSessions || min(alike[0].turns, alike[1].turns) < leastTurns {
		return nil
	}

	j := jackknife{whole: whole, leftOut: leftOut, freedom: float64(fewest - 1), tests: tests}
	c := &Comparison{Turns: int(alike[1].turns), Cost: j.interval(turnCost), Time: j.interval(turnSeconds)}
	if alike[0].sums[turnCorrected]+alike[1].sums[turnCorrected] >= leastCorrected {
		c.Corrected = j.interval(turnCorrected)
	}
	return c
}

// A jackknife tells how uncertain the effects of a comparison are.
//
// The turns of one session are alike, so sessions are the independent units, and
// each is left out in turn. The jackknife assumes nothing of the shape of costs,
// which have a long tail, and unlike a bootstrap it draws no random numbers.
type jackknife struct {
	whole   standardized
	leftOut []standardized
	freedom float64 // the degrees of the side with fewer sessions, which errs wide
	tests   int
}

// interval returns an outcome's interval, or nil if it has none.
func (j *jackknife) interval(outcome int) *Interval {
	effect := j.whole.effect(outcome)
	var squares float64
	for i := range j.leftOut {
		deviation := j.leftOut[i].effect(outcome) - effect
		squares += float64(deviation * deviation)
	}
	n := float64(len(j.leftOut))
	standardError := math.Sqrt(squares * (n - 1) / n)
	if math.IsNaN(standardError) || math.IsInf(standardError, 0) {
		return nil
	}
	// Four decimals are more than the data holds, and the same on every processor.
	shown := func(x float64) float64 {
		if outcome != turnCorrected {
			x = math.Exp(min(x, 20))
		}
		return math.Round(x*1e4) / 1e4
	}
	margin := float64(stats.StudentScore(stats.IntervalTail, j.freedom) * standardError)
	strictMargin := stats.StudentScore(stats.IntervalTail/float64(j.tests), j.freedom) * standardError
	return &Interval{
		Value: shown(effect), Low: shown(effect - margin), High: shown(effect + margin),
		Clear: math.Abs(effect) > max(strictMargin, 1e-4),
	}
}
