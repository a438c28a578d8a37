package drift

import (
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// A Period is a stretch of days with one visibility of thinking.
type Period struct {
	Visibility     Visibility
	From, Until    metric.Date // both included
	Days           int         // with thinking
	Blocks, Hidden int64
}

// Visibility says whether the logs hold the text of thinking.
type Visibility string

// The visibilities. Each occurs at most once in a result.
const (
	Visible    Visibility = "visible"    // at most a tenth of the blocks are hidden
	Transition Visibility = "transition" // a mixture
	Hidden     Visibility = "hidden"     // at least nine tenths are
)

// visibility divides the days with thinking into a first and a last run of one
// visibility each, and the transition between them.
func (ds *dataset) visibility() []Period {
	var days []Period
	for d, total := range ds.totals {
		if blocks := total[record.ThinkingBlocks]; blocks > 0 {
			date := ds.days[d].Date
			days = append(days, merge([]Period{{From: date, Until: date, Days: 1, Blocks: blocks, Hidden: total[record.HiddenBlocks]}}))
		}
	}
	if len(days) == 0 {
		return nil
	}
	run := func(days []Period) int {
		if days[0].Visibility == Transition {
			return 0
		}
		if n := slices.IndexFunc(days, func(p Period) bool { return p.Visibility != days[0].Visibility }); n >= 0 {
			return n
		}
		return len(days)
	}
	reversed := slices.Clone(days)
	slices.Reverse(reversed)
	first, last := run(days), run(reversed)
	if days[0].Visibility == reversed[0].Visibility {
		switch all := merge(days); {
		case all.Visibility == days[0].Visibility:
			return []Period{all}
		case first > last:
			last = 0
		default:
			first = 0
		}
	}
	var periods []Period
	for i, part := range [][]Period{days[:first], days[first : len(days)-last], days[len(days)-last:]} {
		if len(part) == 0 {
			continue
		}
		period := merge(part)
		if i == 1 {
			period.Visibility = Transition
		}
		periods = append(periods, period)
	}
	return periods
}

// merge joins periods, and gives the whole its visibility.
func merge(periods []Period) Period {
	all := Period{Visibility: Transition, From: periods[0].From, Until: periods[len(periods)-1].Until}
	for _, p := range periods {
		all.Days += p.Days
		all.Blocks += p.Blocks
		all.Hidden += p.Hidden
	}
	switch {
	case strayBlocks*all.Hidden <= all.Blocks:
		all.Visibility = Visible
	case strayBlocks*(all.Blocks-all.Hidden) <= all.Blocks:
		all.Visibility = Hidden
	}
	return all
}
