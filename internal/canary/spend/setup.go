package spend

import "sort"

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

	// Clear says that chance does not explain the difference, even allowing for
	// all the intervals of the summary (Bonferroni's correction).
	Clear bool `json:"clear"`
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

	listed := 0
	for listed < min(len(choices), maxSetups) && totals[choices[listed]].turns >= leastListed {
		listed++
	}
	setups := []Setup{}
	for i, c := range choices[:listed] {
		all := totals[c]
		setup := Setup{
			Model: c.model, Effort: c.effort, Turns: int(all.turns),
			Cost: all.sums[turnCost] / all.turns, Seconds: all.sums[turnSeconds] / all.turns, Corrected: all.sums[turnCorrected] / all.turns,
		}
		if i > 0 {
			setup.Against = t.comparison([2]choice{choices[0], c}, numOutcomes*(listed-1))
		}
		setups = append(setups, setup)
	}
	return setups
}
