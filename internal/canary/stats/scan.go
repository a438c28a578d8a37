package stats

import (
	"cmp"
	"slices"
)

// Around returns the days that are compared at a date, out of so many days in all: up to
// Span before it, and up to Span from it on. So a date's evidence is final Span days later.
func (t Test) Around(date, days int) (before, after Span) {
	return Span{max(0, date-t.Span), date}, Span{date, min(days, date+t.Span)}
}

// Between compares two spans of a series.
func (t Test) Between(s *Series, before, after Span) Change {
	return t.Compare(s, s.In(before), s.In(after))
}

// Peaks returns the dates whose score reaches a level and is the largest within Span days,
// the strongest first. Dates nearer than that share days, and so see the same change.
func (t Test) Peaks(scores []float64, level float64) []int {
	var peaks []int
	for date, score := range scores {
		near := t.near(date, len(scores))
		if score >= level && near.From+slices.Index(scores[near.From:near.To], slices.Max(scores[near.From:near.To])) == date {
			peaks = append(peaks, date)
		}
	}
	slices.SortStableFunc(peaks, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return peaks
}

// Likely returns the dates around a peak whose score is within drop of it: a likelihood
// interval for the date of the change.
func (t Test) Likely(scores []float64, peak int, drop float64) Span {
	likely := Span{peak, peak + 1}
	near := t.near(peak, len(scores))
	for date := near.From; date < near.To; date++ {
		if scores[date] > 0 && scores[date] >= scores[peak]-drop {
			likely = Span{min(likely.From, date), max(likely.To, date+1)}
		}
	}
	return likely
}

func (t Test) near(date, days int) Span { return Span{max(0, date-t.Span+1), min(days, date+t.Span)} }

// RestsOnOneDay reports whether leaving out a single day takes half of a change away.
func (t Test) RestsOnOneDay(s *Series, before, after Span) bool {
	whole := t.Between(s, before, after)
	both := &Series{Points: s.In(Span{before.From, after.To})}
	t.Least--
	for day := before.From; day < after.To; day++ {
		others := both.Where(func(p Point) bool { return p.Day != day })
		if t.Compare(s, others.In(before), others.In(after)).Log/whole.Log < 0.5 {
			return true
		}
	}
	return false
}
