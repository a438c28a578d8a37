package stats

import (
	"cmp"
	"math"
	"slices"
)

// A Test is a model of how a rate varies when nothing has changed. Spreads are standard
// deviations in logs, so 0.2 is about 20%.
type Test struct {
	Span, Least int // days on each side of a date: at most, and at least

	Clump  float64 // overdispersion within a day: events come in runs
	Day    float64 // the spread between days, however busy they are
	Wander float64 // the spread between weeks, which more days don't average away

	PriorDays float64 // how many days the noise above counts for, beside the series' own
	Cap       float64 // the most that one day counts for, as a multiple of the pooled rate
}

// Compare estimates the change from one set of a series' points to another. Each set is
// in order of days, and they may share days.
//
// It is a weighted mean of the changes within strata, in logs. A day's weight is the
// inverse of its variance under the test's model, and the error is scaled by how much the
// days really scatter, shrunk towards that model (an empirical Bayes variance): a few days
// say little about their own noise.
func (t Test) Compare(s *Series, before, after []Point) Change {
	if min(len(before), len(after)) < t.Least {
		return Change{}
	}
	strata := stratify(before, after)
	for side, points := range [][]Point{before, after} {
		for _, p := range points {
			st := strata.of(p.Stratum)
			st.sides[side].add(t.deviation(s.Scale, p, st.num/st.den))
		}
	}
	scatter := t.Scatter(strata.residuals())
	sum, information := strata.within(s.Scale)
	bridgeSum, bridge := strata.between(s, scatter)

	// Each side needs enough days in strata that are on both, or that their usual levels bridge.
	shared := func(p Point) bool { return strata.of(p.Stratum).shared() }
	bridged := func(p Point) bool {
		_, known := s.Usual[p.Stratum]
		return shared(p) || known && bridge > 0 && strata.of(p.Stratum).weight() > 0
	}
	alone := t.enough(before, shared) && t.enough(after, shared)
	if information+bridge == 0 || !alone && (!t.enough(before, bridged) || !t.enough(after, bridged)) {
		return Change{}
	}
	change := (sum + bridgeSum) / (information + bridge)
	variance := scatter / (information + bridge)
	if s.Scale != Logs && change != 0 {
		// The weights hold for days near the pooled rate, and the logarithm of a rate far below
		// that is noisier. This makes the score that of the difference over the two rates' mean,
		// which hardly differs for a halving, and keeps a rare event's burst from scoring high.
		stretch := change / 2 / math.Tanh(change/2)
		variance *= stretch * stretch
	}
	return Change{Log: change, SE: math.Sqrt(variance + t.Wander*t.Wander), Bridged: !alone || bridge > information}
}

// Scatter returns by what factor a variance exceeds the model's, given the weighted squares of
// some residuals and their degrees of freedom.
func (t Test) Scatter(squares, freedom float64) float64 {
	return (t.PriorDays + squares) / (t.PriorDays + freedom)
}

// enough reports whether the points that count have trials on Least days.
func (t Test) enough(points []Point, counts func(Point) bool) bool {
	days, last := 0, 0
	for _, p := range points {
		if days < t.Least && p.Den > 0 && (days == 0 || p.Day != last) && counts(p) {
			days++
			last = p.Day
		}
	}
	return days == t.Least
}

// Levels returns how far each of the days 0 to days-1 is from the rates of its strata over
// the whole series, in logs, and the day's weight. That is 0 for a day without trials.
func (t Test) Levels(s *Series, days int) (levels, weights []float64) {
	strata := stratify(s.Points)
	for day := range days {
		var m moments
		for _, p := range s.In(Span{day, day + 1}) {
			st := strata.of(p.Stratum)
			m.add(t.deviation(s.Scale, p, st.num/st.den))
		}
		levels = append(levels, m.level(s.Scale))
		weights = append(weights, m.weight)
	}
	return levels, weights
}

// deviation returns how far a day is from a usual rate, and the day's weight. For [Logs] it
// is a difference, and else a fraction of the rate: -0.5 is half. Counts are not put in logs
// day by day, since a day may have none.
func (t Test) deviation(scale Scale, p Point, usual float64) (value, weight float64) {
	if p.Den <= 0 || scale != Logs && usual <= 0 {
		return 0, 0
	}
	rate := p.Num / p.Den
	chance := 1.0 // the variance of one trial, relative to the rate
	switch scale {
	case Logs:
		value = rate - usual
	case Share:
		value = min(rate/usual, t.Cap) - 1
		chance = max(0, 1-usual) / usual
	case Ratio:
		value = min(rate/usual, t.Cap) - 1
		chance = (1 + usual) / usual
	}
	return value, 1 / (t.Clump*chance/p.Den + t.Day*t.Day)
}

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
