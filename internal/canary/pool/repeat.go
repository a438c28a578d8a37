package pool

import (
	"cmp"
	"math"
	"reflect"
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
)

const (
	// leastShared is how many workdays two reports on the same logs have in common.
	leastShared = 3

	// maxWorkers bounds the reports remembered for one workday. A day that more
	// share identifies nobody, and comparing them all would take quadratic time.
	maxWorkers = 8
)

// A workday is a day's work, in enough detail that two people rarely share one.
type workday struct {
	date           metric.Date
	replies, cents int64
}

// Originals returns, for each report, the index of the one that stands for its
// person. That is its own index unless it is a repeat: a copy of another, or
// the same logs reported again on a later day or over another window. Counting
// those twice would pass one person's bad week off as agreement.
//
// Of a person's reports, the one with most days stands, and then the latest.
func Originals(people []*Person) []int {
	preferred := func(i, j int) int {
		a, b := people[i], people[j]
		return cmp.Or(len(b.Days)-len(a.Days), cmp.Compare(b.last(), a.last()), cmp.Compare(b.Totals.Replies, a.Totals.Replies), i-j)
	}
	var originals []int
	workers := map[workday][]int{}
	for i, p := range people {
		shared := map[int][]metric.Date{}
		for _, d := range p.Days {
			day := workday{d.Date, d.Replies, int64(math.Round(100 * *cmp.Or(d.CostUSD, new(0.0))))}
			for _, other := range workers[day] {
				shared[other] = append(shared[other], d.Date)
			}
			if len(workers[day]) < maxWorkers {
				workers[day] = append(workers[day], i)
			}
		}
		// Two reports without a day in common are one person's if a third overlaps both.
		same := []int{i}
		for j, other := range people[:i] {
			if slices.Contains(same, originals[j]) {
				continue
			}
			copied := p.Totals.Replies == other.Totals.Replies && reflect.DeepEqual(p, other)
			if copied || len(shared[j]) >= leastShared && inStep(&p.Evidence, &other.Evidence, shared[j]) {
				same = append(same, originals[j])
			}
		}
		originals = append(originals, i)
		for j, original := range originals {
			if slices.Contains(same, original) {
				originals[j] = slices.MinFunc(same, preferred)
			}
		}
	}
	return originals
}

// inStep reports whether two reports' scores rise and fall together from each of
// the dates to the next. Equal workdays alone don't prove that the logs are the
// same, as two machines can run one schedule. Nor would a correlation, which a
// large shared regression gives to different people. Between strangers, half of
// the moves go the same way. Between one person's reports a few still differ: a
// score is adjusted for the models and the changes in logging in its own window.
func inStep(a, b *drift.Evidence, dates []metric.Date) bool {
	const least = 0.2 // a smaller move can turn round when the window changes
	var moves, apart int
	for _, id := range a.Metrics {
		x, y := scores(a, id), scores(b, id)
		both := slices.DeleteFunc(slices.Clone(dates), func(d metric.Date) bool { return x[d] == nil || y[d] == nil })
		for i := 1; i < len(both); i++ {
			dx, dy := *x[both[i]]-*x[both[i-1]], *y[both[i]]-*y[both[i-1]]
			if max(math.Abs(dx), math.Abs(dy)) < least {
				continue
			}
			moves++
			if dx*dy <= 0 {
				apart++
			}
		}
	}
	return moves > 0 && apart <= moves/5
}

// scores returns a metric's score on each date that has one.
func scores(e *drift.Evidence, id metric.ID) map[metric.Date]*float64 {
	byDate := map[metric.Date]*float64{}
	column := slices.Index(e.Metrics, id)
	for _, day := range e.Days {
		if column >= 0 && day.Weights[column] > 0 {
			byDate[day.Date] = &day.Scores[column]
		}
	}
	return byDate
}
