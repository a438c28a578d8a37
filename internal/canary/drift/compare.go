package drift

import (
	"cmp"
	"math"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// ModelUse is how much one model was used.
type ModelUse struct {
	Model       string
	First, Last metric.Date
	Days        int
	Replies     int64
}

// A Comparison sets model B against model A on the projects and kinds of task
// that both worked on. It has no bearing on the verdict.
type Comparison struct {
	A, B string

	// Comparable is false, and Differences empty, when they share too little.
	Comparable bool

	SharedProjects int
	SharedTasks    int // kinds of task
	DaysA, DaysB   int // active days of shared work
	Differences    []Difference
}

// A Difference is one metric in a Comparison. Metrics that lack the data, or
// whose unit depends on the model, are left out.
type Difference struct {
	Metric   metric.ID
	A, B     float64  // ratios of sums on the shared work, in the metric's unit
	Adjusted Estimate // B over A, within projects and kinds of task

	// Direction is set if B differs by more than chance gives among this many
	// metrics, and is otherwise empty.
	Direction Direction
}

// modelUses returns how much each model was used, in order of first use.
func (w *work) modelUses() []ModelUse {
	var uses []ModelUse
	index := map[string]int{}
	for _, c := range w.cells {
		replies, date := c.Counts[record.Replies], w.days[c.day].Date
		if c.Model == "" || replies == 0 {
			continue
		}
		i, ok := index[c.Model]
		if !ok {
			i, index[c.Model] = len(uses), len(uses)
			uses = append(uses, ModelUse{Model: c.Model, First: date, Last: date, Days: 1})
		}
		if uses[i].Last != date {
			uses[i].Last = date
			uses[i].Days++
		}
		uses[i].Replies += replies
	}
	slices.SortStableFunc(uses, func(a, b ModelUse) int {
		return cmp.Or(cmp.Compare(a.First, b.First), cmp.Compare(a.Last, b.Last), cmp.Compare(a.Model, b.Model))
	})
	return uses
}

// comparisons sets each model with a fiftieth of the replies against the one before.
func (a *analysis) comparisons(uses []ModelUse) []Comparison {
	total := a.count(0, len(a.days), record.Replies)
	uses = slices.DeleteFunc(slices.Clone(uses), func(u ModelUse) bool { return 50*u.Replies < total })
	var comparisons []Comparison
	for i := 1; i < len(uses); i++ {
		comparisons = append(comparisons, a.compare(uses[i-1].Model, uses[i].Model))
	}
	return comparisons
}

func (a *analysis) compare(old, next string) Comparison {
	result := Comparison{A: old, B: next}
	sides := a.sharedWork(&result)
	if result.Comparable = min(result.DaysA, result.DaysB) >= MinSide; !result.Comparable {
		return result
	}
	var contrasts []contrast
	var channels []*channel
	for _, m := range a.metrics {
		for _, c := range a.channelsFor(m.ID) {
			if c.perModel || c.Worse == metric.Neither {
				continue
			}
			raw, _ := c.contrast(together, sides)
			if e, ok := c.within(byMix, sides, raw); ok && min(e.days[former], e.days[latter]) >= MinSide {
				contrasts, channels = append(contrasts, e.widened(c.inflationBetween(sides))), append(channels, c)
				break
			}
		}
	}
	for i, c := range channels {
		var sums [2]metric.Ratio
		for j, s := range sides {
			if s != neither {
				sums[s].Add(c.Of(a.cells[j].Cell))
			}
		}
		e := contrasts[i]
		d := Difference{Metric: c.ID, Adjusted: *e.estimate()}
		d.A, _ = c.Value(sums[former])
		d.B, _ = c.Value(sums[latter])
		p := 2 * studentTail(math.Abs(e.change)/e.se, e.df()) * float64(len(channels))
		if c.role != Shown && p <= suspectLevel && math.Abs(e.change) >= c.least {
			d.Direction = directionOf(c.harm(e.change))
		}
		result.Differences = append(result.Differences, d)
	}
	return result
}

func directionOf(harm float64) Direction {
	if harm > 0 {
		return Worse
	}
	return Better
}

// sharedWork returns the cells of the two models in the projects and kinds of
// task that both worked on, and counts those.
func (w *work) sharedWork(result *Comparison) []side {
	sideOf := func(c *cell) side { return side(slices.Index([]string{result.A, result.B}, c.Model)) }
	worked := make([][2]bool, w.strata[byMix])
	for i := range w.cells {
		if c := &w.cells[i]; sideOf(c) != neither && c.Counts[record.Replies] > 0 {
			worked[c.stratum[byMix]][sideOf(c)] = true
		}
	}
	sides := make([]side, len(w.cells))
	projects, tasks := map[string]bool{}, map[record.Task]bool{}
	days := [2]map[int]bool{{}, {}}
	for i := range w.cells {
		c := &w.cells[i]
		if sides[i] = sideOf(c); worked[c.stratum[byMix]] != [2]bool{true, true} {
			sides[i] = neither
		}
		if sides[i] != neither && c.Counts[record.Replies] > 0 {
			projects[c.Project], tasks[c.Task], days[sides[i]][c.day] = true, true, true
		}
	}
	result.SharedProjects, result.SharedTasks = len(projects), len(tasks)
	result.DaysA, result.DaysB = len(days[former]), len(days[latter])
	return sides
}

// inflationBetween is inflation for sides that need not follow the calendar.
func (c *channel) inflationBetween(sides []side) float64 {
	if c.series == nil {
		return 1
	}
	x := make([]float64, len(c.series.day))
	for i, d := range c.series.day {
		_, den := c.sums(d, d+1)
		for j := c.work.first[d]; j < c.work.first[d+1]; j++ {
			if sides[j] == latter {
				x[i] += c.den[j] / den
			}
		}
	}
	if f, ok := c.series.regress(x); ok {
		return f.inflation()
	}
	return 1
}
