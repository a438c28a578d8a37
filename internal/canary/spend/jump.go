package spend

import (
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
)

// A Jump is a lasting rise in what the same work costs: the same replies, with
// the same contexts. More work and longer contexts are no jump.
type Jump struct {
	Date   metric.Date `json:"date"`   // its first day
	Factor float64     `json:"factor"` // 1.5 is half as much again
	Reason Reason      `json:"reason"` // the greatest of Model, Price and Rebuilds
}

// The rule for a jump. It is a rule of thumb for news, not a test: the days since
// the jump are all dearer than nine in ten of those before, and by a size that matters.
//
// On the days of real histories in random order, rebuilds and prices alone bring at
// most 0.2 jumps in two years; with jumpFactor for the fewest days too, up to 0.7.
const (
	jumpFactor     = 1.3
	jumpFactorSoon = 1.5 // while there are only jumpDaysAfter days
	jumpQuantile   = 0.9
	jumpReplies    = 30 // on a lighter day, one rebuild decides the figure
	jumpDaysBefore = 7  // at least
	jumpDaysAfter  = 3  // at least, so that one odd day is no news
	jumpDaysRecent = 10 // at most; an older jump is the usual price by now
)

// Jump returns the jump that the period ends in, or nil.
func (t *Timeline) Jump(o Options) *Jump {
	// Without their rebuilds, the days of an old history would look cheap.
	billed := where(t.bills(o.span(), o), func(b *bill) bool { return b.ordered })
	model := billed.mainModel()

	var dates []metric.Date
	var markups []float64 // each day's cost, over that of its tokens at fixed prices
	for _, day := range billed.byDay() {
		m := day.measure(o.From, o.Until, model, o)
		if m.Replies >= jumpReplies {
			dates = append(dates, day[0].date)
			markups = append(markups, m.Cost.Share(m.amounts[0].fixed+m.amounts[1].fixed))
		}
	}
	// The earliest day that fits is taken, so that tomorrow finds the same one.
	for i := jumpDaysBefore; i <= len(dates)-jumpDaysAfter; i++ {
		before := slices.Sorted(slices.Values(markups[:i]))
		usual := stats.Median(before)
		high := before[int(jumpQuantile*float64(i))]
		least := jumpFactor * usual
		if len(dates)-i == jumpDaysAfter {
			least = jumpFactorSoon * usual
		}
		if usual == 0 || slices.Min(markups[i:]) <= max(least, high) {
			continue
		}
		if len(dates)-i > jumpDaysRecent {
			return nil
		}
		parts := compare(billed.measure(o.From, dates[i]-1, model, o), billed.measure(dates[i], o.Until, model, o)).Parts
		delete(parts, Work)
		delete(parts, Context)
		return &Jump{Date: dates[i], Factor: stats.Median(markups[i:]) / usual, Reason: parts.DearestFirst()[0]}
	}
	return nil
}
