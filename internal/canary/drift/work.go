package drift

import (
	"cmp"
	"maps"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// A grouping is a way to sort cells into strata of like work.
type grouping uint8

// The groupings. From byMix on, each divides the one before.
const (
	together grouping = iota
	byModel
	byMix // project and kind of task
	byMixModel
	byMixEffort
	byMixClient

	numGroupings
)

// work is a window's days, with their cells in one list.
type work struct {
	days   []metric.Day
	totals []metric.Counts
	cells  []cell
	first  []int // each day's first cell, and then the number of cells
	strata [numGroupings]int

	// What did most of each day's work.
	project, model, client, effort []string
}

type cell struct {
	*metric.Cell
	day     int
	stratum [numGroupings]int32
}

func newWork(days []metric.Day) *work {
	w := &work{days: days, totals: make([]metric.Counts, len(days))}
	var ids [numGroupings]map[record.Context]int32
	for g := range ids {
		ids[g] = map[record.Context]int32{}
	}
	known := map[record.Context][numGroupings]int32{}
	for d := range days {
		w.first = append(w.first, len(w.cells))
		w.totals[d] = days[d].Total()
		for i := range days[d].Cells {
			c := cell{Cell: &days[d].Cells[i], day: d}
			var ok bool
			if c.stratum, ok = known[c.Context]; !ok {
				for g, key := range strataOf(c.Context) {
					if _, ok := ids[g][key]; !ok {
						ids[g][key] = int32(len(ids[g]))
					}
					c.stratum[g] = ids[g][key]
				}
				known[c.Context] = c.stratum
			}
			w.cells = append(w.cells, c)
		}
	}
	w.first = append(w.first, len(w.cells))
	for g := range ids {
		w.strata[g] = len(ids[g])
	}
	for d := range days {
		w.project = append(w.project, w.shares(d, d+1, projectOf).top())
		w.model = append(w.model, w.shares(d, d+1, modelOf).top())
		w.client = append(w.client, w.shares(d, d+1, clientOf).top())
		w.effort = append(w.effort, w.shares(d, d+1, effortOf).top())
	}
	return w
}

func strataOf(c record.Context) [numGroupings]record.Context {
	return [numGroupings]record.Context{
		byModel:     {Model: c.Model},
		byMix:       {Project: c.Project, Task: c.Task},
		byMixModel:  {Project: c.Project, Task: c.Task, Model: c.Model},
		byMixEffort: {Project: c.Project, Task: c.Task, Model: c.Model, Effort: c.Effort},
		byMixClient: c,
	}
}

func projectOf(c *metric.Cell) string { return c.Project }
func modelOf(c *metric.Cell) string   { return c.Model }
func clientOf(c *metric.Cell) string  { return c.Client }
func effortOf(c *metric.Cell) string  { return c.Effort }

// between returns the cells of the active days lo..hi.
func (w *work) between(lo, hi int) []cell { return w.cells[w.first[lo]:w.first[hi]] }

// count returns the sum of a counter over those of the days lo..hi that exist.
func (w *work) count(lo, hi int, counter record.Counter) int64 {
	var n int64
	for d := max(lo, 0); d < min(hi, len(w.days)); d++ {
		n += w.totals[d][counter]
	}
	return n
}

// indexOf returns the first active day on or after a date.
func (w *work) indexOf(date metric.Date) int {
	d := 0
	for d < len(w.days) && w.days[d].Date < date {
		d++
	}
	return d
}

// dates returns the first changed day of a span, and the first day after it or 0.
func (w *work) dates(at span) (from, end metric.Date) {
	if at.recovered() {
		end = w.days[at.to].Date
	}
	return w.days[at.from].Date, end
}

// A tally is an amount for each of some names.
type tally map[string]float64

// shares returns each name's share of the replies of the days lo..hi.
func (w *work) shares(lo, hi int, name func(*metric.Cell) string) tally {
	t, total := tally{}, float64(w.count(lo, hi, record.Replies))
	for _, c := range w.between(lo, hi) {
		if n := c.Counts[record.Replies]; n > 0 {
			t[name(c.Cell)] += float64(n) / total
		}
	}
	return t
}

// top returns the name with the most, if any has more than nothing.
func (t tally) top() string {
	var top string
	most := 0.0
	for name, n := range t {
		if n > most || n == most && n > 0 && name > top {
			top, most = name, n
		}
	}
	return top
}

// ranked returns the names, the one with the most first.
func (t tally) ranked() []string {
	return slices.SortedFunc(maps.Keys(t), func(a, b string) int {
		return cmp.Or(cmp.Compare(t[b], t[a]), cmp.Compare(a, b))
	})
}

// swap returns the names whose shares fell and rose most over a span, and the rise.
func (w *work) swap(at span, name func(*metric.Cell) string) (from, to string, rise float64) {
	before, after := w.shares(at.lo, at.from, name), w.shares(at.from, at.to, name)
	falls, rises := tally{}, tally{}
	for name, share := range before {
		falls[name] = share - after[name]
	}
	for name, share := range after {
		rises[name] = share - before[name]
	}
	to = rises.top()
	return falls.top(), to, rises[to]
}
