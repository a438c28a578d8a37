package spend

import (
	"math"
	"sort"

	"cc-canary/internal/canary/stats"
)

// A Setup is a model at an effort, and how the user's turns with it went.
type Setup struct {
	Model  string `json:"model"`
	Effort string `json:"effort"` // empty where the client does not log it
	Turns  int    `json:"turns"`

	// The means of all its turns, whatever the work was.
	Cost      float64 `json:"usd_per_turn"`
	Seconds   float64 `json:"seconds_per_turn"`
	Corrected float64 `json:"corrected_share"` // interrupted, or corrected in the next prompt

	// Against is nil for the most used setup, and where too little work is comparable.
	Against *Comparison `json:"against_most_used"`
}

// A Comparison sets a setup against the most used one, on comparable work: turns
// in one project, after one kind of prompt, at a like size of context.
//
// The user chose which setup got which task, so harder tasks within a stratum
// still count against the setup that got them.
type Comparison struct {
	Turns     int       `json:"turns"`     // of this setup, that were comparable
	Cost      *Interval `json:"cost"`      // a ratio: 1 is the same
	Time      *Interval `json:"time"`      // a ratio; nil if the logs' times tell nothing
	Corrected *Interval `json:"corrected"` // a difference of shares; nil if there were too few corrections
}

// An Interval is an estimate with its 95% confidence interval.
type Interval struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// What it takes to list and to compare setups.
const (
	maxSetups      = 6
	leastListed    = 5  // turns
	leastTurns     = 20 // comparable ones, on each side
	leastSessions  = 4  // on each side; the interval comes from their differences
	leastCorrected = 5  // turns, on both sides together
)

// compare returns the setups, each set against the most used one.
func (t *turnSums) compare() []Setup {
	totals := map[choice]*sample{}
	var choices []choice
	for _, cells := range t.sessions {
		for i := range cells {
			c := &cells[i]
			if totals[c.choice] == nil {
				totals[c.choice] = &sample{}
				choices = append(choices, c.choice)
			}
			totals[c.choice].add(&c.sample, 1)
		}
	}
	sort.SliceStable(choices, func(i, j int) bool { return totals[choices[i]].turns > totals[choices[j]].turns })

	setups := []Setup{}
	for i, c := range choices[:min(len(choices), maxSetups)] {
		all := totals[c]
		if all.turns < leastListed {
			break
		}
		setup := Setup{
			Model: c.model, Effort: c.effort, Turns: int(all.turns),
			Cost: all.sums[turnCost] / all.turns, Seconds: all.sums[turnSeconds] / all.turns, Corrected: all.sums[turnCorrected] / all.turns,
		}
		if i > 0 {
			setup.Against = t.comparison([2]choice{choices[0], c})
		}
		setups = append(setups, setup)
	}
	return setups
}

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

// comparison sets the second choice against the first, or returns nil.
func (t *turnSums) comparison(sides [2]choice) *Comparison {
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

	var comparable pair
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
			comparable[side].add(s, 1)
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
	if fewest < leastSessions || min(comparable[0].turns, comparable[1].turns) < leastTurns {
		return nil
	}

	c := &Comparison{
		Turns: int(comparable[1].turns),
		Cost:  jackknife(&whole, leftOut, turnCost, fewest-1),
		Time:  jackknife(&whole, leftOut, turnSeconds, fewest-1),
	}
	if comparable[0].sums[turnCorrected]+comparable[1].sums[turnCorrected] >= leastCorrected {
		c.Corrected = jackknife(&whole, leftOut, turnCorrected, fewest-1)
	}
	return c
}

// jackknife returns an effect's interval, or nil if it has none.
//
// The turns of one session are alike, so sessions are the independent units, and
// each is left out in turn. The jackknife assumes nothing of the shape of costs,
// which have a long tail, and unlike a bootstrap it draws no random numbers. The
// degrees of freedom are those of the side with fewer sessions, which errs wide.
func jackknife(whole *standardized, leftOut []standardized, outcome, freedom int) *Interval {
	effect := whole.effect(outcome)
	var squares float64
	for i := range leftOut {
		deviation := leftOut[i].effect(outcome) - effect
		squares += float64(deviation * deviation)
	}
	n := float64(len(leftOut))
	margin := float64(stats.StudentScore(0.025, float64(freedom)) * math.Sqrt(squares*(n-1)/n))
	if math.IsNaN(margin) || math.IsInf(margin, 0) {
		return nil
	}
	// Four decimals are more than the data holds, and the same on every processor.
	shown := func(x float64) float64 {
		if outcome != turnCorrected {
			x = math.Exp(min(x, 20))
		}
		return math.Round(x*1e4) / 1e4
	}
	return &Interval{Value: shown(effect), Low: shown(effect - margin), High: shown(effect + margin)}
}
