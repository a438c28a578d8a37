package spend

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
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

	// Clear says that chance does not explain the difference, even allowing for
	// all the intervals of the summary (Bonferroni's correction).
	Clear bool `json:"clear"`
}

// A Split compares like work before a day and from it on: turns in one project,
// after one kind of prompt. The model and the size of the context are not held
// fixed, as a change of habit may be one of those.
type Split struct {
	Date   metric.Date `json:"date"`
	Before Side        `json:"before"`
	After  Side        `json:"after"`

	// Ratios of after to before; nil where too little work is alike.
	PerTurn  *Interval `json:"cost_per_turn"`
	PerReply *Interval `json:"cost_per_reply"`
}

// A Side is the means of all the turns on one side of a [Split].
type Side struct {
	Turns    int     `json:"turns"`
	Model    string  `json:"model"` // the one that cost most
	PerTurn  float64 `json:"usd_per_turn"`
	PerReply float64 `json:"usd_per_reply"`
}

// What it takes to list and to compare setups.
const (
	maxSetups      = 6
	leastListed    = 5  // turns
	leastTurns     = 20 // comparable ones, on each side
	leastCorrected = 5  // turns, on both sides together
)

// sessionSpread is how much the cost of a turn is taken to differ between sessions, in
// logs. With it, the sessions of eight public histories, split at random, differ beyond
// chance in 0 to 6% of trials; with the verdict's spread between days, in up to 10%.
const sessionSpread = 0.6

// setups returns the setups, each set against the most used one.
func (l turnList) setups() []Setup {
	byChoice := groupBy(l, func(t *turn) choice { return t.choice })
	maps.DeleteFunc(byChoice, func(_ choice, own turnList) bool { return len(own) < leastListed })
	choices := slices.SortedFunc(maps.Keys(byChoice), func(a, b choice) int {
		return cmp.Or(len(byChoice[b])-len(byChoice[a]), cmp.Compare(a.model, b.model), cmp.Compare(a.effort, b.effort))
	})
	choices = choices[:min(len(choices), maxSetups)]

	setups := []Setup{}
	for i, c := range choices {
		own := byChoice[c]
		n := own.sum(turns)
		setup := Setup{
			Model: c.model, Effort: c.effort, Turns: len(own),
			Cost: own.sum(spent) / float64(Dollar) / n, Seconds: own.sum(seconds) / n, Corrected: own.sum(corrected) / n,
		}
		if i > 0 {
			setup.Against = alike(byChoice[choices[0]], own).comparison(len(choices) - 1)
		}
		setups = append(setups, setup)
	}
	return setups
}

// comparison returns that of two setups, which is one of so many, or nil.
func (p likeWork) comparison(comparisons int) *Comparison {
	tests := 3 * comparisons
	c := &Comparison{Turns: len(p.pair[1]), Cost: p.ratio(spent, turns, tests), Time: p.ratio(seconds, turns, tests)}
	if c.Cost == nil {
		return nil
	}
	base := p.pair[0].sum(corrected)
	ratio := p.ratio(corrected, turns, tests)
	if ratio != nil && base > 0 && base+p.pair[1].sum(corrected) >= leastCorrected {
		share := base / p.pair[0].sum(turns)
		difference := func(factor float64) float64 { return shown(min(1, share*factor) - share) }
		c.Corrected = &Interval{difference(ratio.Value), difference(ratio.Low), difference(ratio.High), ratio.Clear}
	}
	return c
}

// split compares the turns before a day with the others. They lose their sizes of context.
func (l turnList) split(date metric.Date) *Split {
	for _, t := range l {
		t.stratum.context = 0
	}
	sides := groupBy(l, func(t *turn) bool { return t.date < date })
	before, after := sides[true], sides[false]
	p := alike(before, after)
	return &Split{date, before.side(), after.side(), p.ratio(spent, turns, 1), p.ratio(spent, replies, 1)}
}

func (l turnList) side() Side {
	byModel := Costs[string]{"": 0}
	for _, t := range l {
		byModel[t.choice.model] += Money(t.outcomes[spent])
	}
	usd := l.sum(spent) / float64(Dollar)
	return Side{len(l), byModel.DearestFirst()[0], usd / max(1, l.sum(turns)), usd / max(1, l.sum(replies))}
}

// A pair is the two sides of a comparison.
type pair [2]turnList

// level returns the mean of the two sides' rates of one outcome for each of another.
func (p pair) level(num, den outcome) float64 {
	return (p[0].sum(num)/p[0].sum(den) + p[1].sum(num)/p[1].sum(den)) / 2
}

// likeWork is the turns of two lists in the strata that are in both.
type likeWork struct {
	pair
	strata map[stratum]pair
}

func alike(a, b turnList) likeWork {
	stratumOf := func(t *turn) stratum { return t.stratum }
	others := groupBy(b, stratumOf)
	strata := map[stratum]pair{}
	for key, own := range groupBy(a, stratumOf) {
		if others[key] != nil {
			strata[key] = pair{own, others[key]}
		}
	}
	shared := func(t *turn) bool { return strata[t.stratum][0] != nil }
	return likeWork{pair{where(a, shared), where(b, shared)}, strata}
}

// ratio compares such a rate by the verdict's own test, or returns nil. tests is how
// many intervals could have given the same news.
//
// The turns of one session are alike whatever their strata, so the session is the
// unit. Each stratum is first scaled to the level of all (it is standardized), so
// that the mix of work can't make a difference.
func (p likeWork) ratio(num, den outcome, tests int) *Interval {
	if min(len(p.pair[0]), len(p.pair[1])) < leastTurns {
		return nil
	}
	all := p.level(num, den)
	levels := map[stratum]float64{}
	for key, own := range p.strata {
		levels[key] = own.level(num, den)
	}
	var sides [2]stats.Series
	for side, list := range p.pair {
		for _, t := range list {
			level := levels[t.stratum]
			if level > 0 {
				sides[side].Add(t.session, "", t.outcomes[num]*all/level, t.outcomes[den])
			}
		}
	}
	test := drift.Test()
	test.Day = sessionSpread
	change := test.Compare(&stats.Series{Scale: stats.Ratio}, sides[0].Points, sides[1].Points)
	if !change.Testable() {
		return nil
	}
	e := change.Estimate()
	return &Interval{shown(e.Factor), shown(e.Low), shown(e.High), math.Abs(change.Z()) > stats.Quantile(0.025/float64(tests))}
}

// shown rounds to four decimals: more than the data holds, and the same on every processor.
func shown(x float64) float64 { return math.Round(x*1e4) / 1e4 }
