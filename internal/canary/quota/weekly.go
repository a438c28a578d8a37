package quota

import (
	"math"
	"sort"

	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/spend"
)

// weekly turns the five-hour limit's fit into the weekly one's, by the ratio of the two
// meters' rises on each day. Both count the same tokens from anywhere, so neither habits
// nor use elsewhere move that. The weekly meter is too slow for steps of its own to tell
// use elsewhere from this computer's.
func (f fit) weekly(weekly, fiveHour []run, o spend.Options) fit {
	ratios := map[metric.Date]ratio{}
	for _, five := range fiveHour {
		date := o.Date(five[len(five)-1].Seconds)
		sum := ratios[date]
		for _, week := range weekly {
			sum.add(week, five)
		}
		ratios[date] = sum
	}
	var levels []level
	for _, l := range f.levels {
		r := ratios[l.date]
		if r.weekly > 0 {
			l.log += math.Log(r.fiveHour / r.weekly)
			l.variance += r.rounding / square(r.weekly)
			levels = append(levels, l)
		}
	}
	f.levels = levels
	return f
}

// A ratio is how far the two meters rose in the same spans.
type ratio struct {
	weekly, fiveHour float64 // in points
	rounding         float64 // the variance of weekly that comes of whole percentages
}

// add adds the span that two runs share. Its ends are readings at which the weekly meter
// has just moved on, as its rounding is then known. So a run's first reading is none.
func (r *ratio) add(week, five run) {
	week = week[week.upTo(five[0].Seconds):week.upTo(five[len(five)-1].Seconds)]
	if len(week) < 2 {
		return
	}
	// The weekly limit holds at least two five-hour ones, so its meter has jumped where it
	// outruns that: as it does at the moment when the limit is changed.
	for i, to := range week[1:] {
		if to.Percent-week[i].Percent > 1+five.move(to)/2 {
			return
		}
	}
	first, last := week[0], week[len(week)-1]
	weekRise := last.Percent - first.Percent
	fiveRise := five[five.upTo(last.Seconds)-1].Percent - five[five.upTo(first.Seconds)-1].Percent
	if weekRise >= fiveRise {
		return
	}
	// The weekly meter's last move at each end, as the five-hour one shows it.
	from, to := min(1, five.move(first)*weekRise/fiveRise), min(1, five.move(last)*weekRise/fiveRise)
	r.weekly += unrounded(last.Percent, to) - unrounded(first.Percent, from)
	r.fiveHour += fiveRise
	r.rounding += (from*from + to*to) / 12 // of a uniform distribution
}

// move returns the most that a meter can have risen, rounding and all, between its last
// two readings up to the time of another.
func (r run) move(at history.Reading) float64 {
	i := r.upTo(at.Seconds) - 1
	return 1 + r[i].Percent - r[max(0, i-1)].Percent
}

// upTo returns how many of the readings are no later than a time.
func (r run) upTo(seconds int64) int {
	return sort.Search(len(r), func(i int) bool { return r[i].Seconds > seconds })
}
