package stats

import "math"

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

// A stratum is one stratum's part in a comparison.
type stratum struct {
	name     string
	num, den float64 // over both sides
	sides    [2]moments
}

// moments are the weighted sums of one side's days.
type moments struct{ days, weight, sum, sumSquares float64 }

func (m *moments) add(value, weight float64) {
	if weight > 0 {
		m.days++
		m.weight += weight
		m.sum += weight * value
		m.sumSquares += weight * value * value
	}
}

// level returns the logarithm of the days' rate over the one that they deviate from. One unit
// of weight at that rate keeps days without events finite.
func (m *moments) level(scale Scale) float64 {
	switch {
	case m.weight == 0:
		return 0
	case scale == Logs:
		return m.sum / m.weight
	default:
		return math.Log1p(m.sum / (m.weight + 1))
	}
}

// squares returns the weighted sum of squares about the mean.
func (m *moments) squares() float64 {
	if m.weight == 0 {
		return 0
	}
	return max(0, m.sumSquares-m.sum*m.sum/m.weight)
}

type strata []stratum

// stratify sums some sets of points by stratum.
func stratify(sets ...[]Point) strata {
	all := make(strata, 0, 4)
	for _, points := range sets {
		for _, p := range points {
			st := all.of(p.Stratum)
			if st == nil {
				all = append(all, stratum{name: p.Stratum})
				st = &all[len(all)-1]
			}
			st.num += p.Num
			st.den += p.Den
		}
	}
	return all
}

// of returns the stratum with a name, or nil. There are too few for a map to pay.
func (all strata) of(name string) *stratum {
	for i := range all {
		if all[i].name == name {
			return &all[i]
		}
	}
	return nil
}

func (st *stratum) shared() bool    { return st.sides[0].weight > 0 && st.sides[1].weight > 0 }
func (st *stratum) weight() float64 { return st.sides[0].weight + st.sides[1].weight }

// residuals returns the days' weighted squares about the mean of their stratum and side, and
// their degrees of freedom.
func (all strata) residuals() (squares, freedom float64) {
	for _, st := range all {
		for _, m := range st.sides {
			squares += m.squares()
			freedom += max(m.days-1, 0)
		}
	}
	return squares, freedom
}

// within returns the changes of the strata that are on both sides: their sum, each
// weighted by its information, and the sum of that information.
func (all strata) within(scale Scale) (sum, information float64) {
	for _, st := range all {
		if st.shared() {
			u := st.sides[0].weight * st.sides[1].weight / st.weight()
			sum += u * (st.sides[1].level(scale) - st.sides[0].level(scale))
			information += u
		}
	}
	return sum, information
}

// between returns the same for what the strata say against each other, as far as their
// usual levels are known. It is Yates's recovery of inter-block information: a regression
// of each stratum's distance from its usual level on the share of it that came after.
func (all strata) between(s *Series, scatter float64) (sum, information float64) {
	var w, x, y, xx, xy float64
	known := 0
	for _, st := range all {
		usual, ok := s.Usual[st.name]
		if !ok || st.weight() == 0 {
			continue
		}
		pooled := st.num / st.den
		if s.Scale != Logs {
			pooled = math.Log(pooled)
		}
		after := st.sides[1].weight / st.weight()
		distance := pooled + (1-after)*st.sides[0].level(s.Scale) + after*st.sides[1].level(s.Scale) - usual
		weight := 1 / (1/st.weight() + s.Spread*s.Spread/scatter)
		known++
		w += weight
		x += weight * after
		y += weight * distance
		xx += weight * after * after
		xy += weight * after * distance
	}
	if known < 2 {
		return 0, 0
	}
	return xy - x*y/w, max(0, xx-x*x/w)
}
