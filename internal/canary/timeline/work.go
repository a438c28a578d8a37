package timeline

import (
	"cmp"
	"maps"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// Count returns one counter's sum over some days.
func Count(days []metric.Day, counter record.Counter) int64 {
	var sum int64
	for c := range metric.Cells(days) {
		sum += c.Counts[counter]
	}
	return sum
}

// MedianDay returns the day that best halves the replies, other than the first.
func MedianDay(days []metric.Day) int {
	day := min(1, len(days))
	for day < len(days)-1 && Count(days[:day], record.Replies) < Count(days[day+1:], record.Replies) {
		day++
	}
	return day
}

// A Circumstance names something that work was done under. It is empty where that is unknown.
type Circumstance func(*metric.Cell) string

// ModelOf returns the model that replied.
func ModelOf(c *metric.Cell) string { return c.Model }

// ClientOf returns the client's version.
func ClientOf(c *metric.Cell) string { return c.Client }

// EffortOf returns the effort setting.
func EffortOf(c *metric.Cell) string { return c.Effort }

// ProjectOf returns the project's folder, which is private.
func ProjectOf(c *metric.Cell) string { return c.Project }

// TaskOf returns the kind of task.
func TaskOf(c *metric.Cell) string { return c.Task.String() }

// A Tally is an amount for each of some names.
type Tally map[string]int64

// Replies returns the replies under each known value of a circumstance.
func Replies(days []metric.Day, name Circumstance) Tally {
	t := Tally{}
	for c := range metric.Cells(days) {
		n := c.Counts[record.Replies]
		if n > 0 && name(c) != "" {
			t[name(c)] += n
		}
	}
	return t
}

// Ranked returns the names with a positive amount, the largest first.
func (t Tally) Ranked() []string {
	names := slices.DeleteFunc(slices.Collect(maps.Keys(t)), func(name string) bool { return t[name] <= 0 })
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(cmp.Compare(t[b], t[a]), cmp.Compare(a, b)) })
	return names
}

// Top returns the name with the largest amount, or "" if none has any.
func (t Tally) Top() string {
	names := t.Ranked()
	if len(names) > 0 {
		return names[0]
	}
	return ""
}

// Total returns the sum of the amounts.
func (t Tally) Total() int64 {
	var sum int64
	for _, n := range t {
		sum += n
	}
	return sum
}

// ModelUse is how much one model was used.
type ModelUse struct {
	Model   string      `json:"model"`
	First   metric.Date `json:"first"`
	Last    metric.Date `json:"last"`
	Days    int         `json:"days"`
	Replies int64       `json:"replies"`
}

// Models returns how much each model was used, in order of first use.
func Models(days []metric.Day) []ModelUse {
	var uses []ModelUse
	for d := range days {
		used := Replies(days[d:d+1], ModelOf)
		for _, model := range used.Ranked() {
			i := slices.IndexFunc(uses, func(u ModelUse) bool { return u.Model == model })
			if i < 0 {
				i = len(uses)
				uses = append(uses, ModelUse{Model: model, First: days[d].Date})
			}
			uses[i].Last = days[d].Date
			uses[i].Days++
			uses[i].Replies += used[model]
		}
	}
	return uses
}

// A Period is a stretch of days with one visibility of thinking.
type Period struct {
	Visibility Visibility  `json:"visibility"`
	From       metric.Date `json:"from"`
	Until      metric.Date `json:"until"` // included
	Days       int         `json:"days"`  // with thinking
	Blocks     int64       `json:"blocks"`
	Hidden     int64       `json:"hidden"`
}

// Visibility says whether the logs hold the text of thinking.
type Visibility string

// The visibilities.
const (
	Visible    Visibility = "visible"    // at most a tenth of the blocks are hidden
	Transition Visibility = "transition" // a mixture
	Hidden     Visibility = "hidden"     // at least nine tenths are
)

// Visibilities divides the days with thinking into a first and a last run of one visibility
// each, and what lies between them.
func Visibilities(days []metric.Day) []Period {
	var runs []Period
	for d, day := range days {
		blocks, hidden := Count(days[d:d+1], record.ThinkingBlocks), Count(days[d:d+1], record.HiddenBlocks)
		if blocks > 0 {
			runs = extend(runs, merge(Period{From: day.Date, Until: day.Date, Days: 1, Blocks: blocks, Hidden: hidden}))
		}
	}
	last := len(runs) - 1
	if last > 2 {
		return extend(extend([]Period{runs[0]}, merge(runs[1:last]...)), runs[last])
	}
	return runs
}

// extend adds a period to some runs: to the last, if that has the same visibility.
func extend(runs []Period, p Period) []Period {
	last := len(runs) - 1
	if last >= 0 && runs[last].Visibility == p.Visibility {
		return append(runs[:last], merge(runs[last], p))
	}
	return append(runs, p)
}

// merge joins periods, and gives the whole its visibility.
func merge(periods ...Period) Period {
	all := Period{Visibility: Transition, From: periods[0].From, Until: periods[len(periods)-1].Until}
	for _, p := range periods {
		all.Days += p.Days
		all.Blocks += p.Blocks
		all.Hidden += p.Hidden
	}
	switch {
	case 10*all.Hidden <= all.Blocks:
		all.Visibility = Visible
	case 10*all.Hidden >= 9*all.Blocks:
		all.Visibility = Hidden
	}
	return all
}
