package drift

import (
	"math"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
)

// A measure is one way to turn a metric into a daily series. Most metrics have one, and
// thinking length has several.
//
// The unit is the day, never the event, because the calls of one session are not
// independent. Values are logs, so that a shift is a factor, and are signed so that higher
// is worse.
type measure struct {
	metric.Metric
	stats.Ratios // an observation for each cell, and a cluster for each day

	data        *dataset
	role        Role
	basis       metric.Basis // of thinking length
	byProject   bool         // its series holds the mix of projects fixed
	occurrences bool         // it counts the metric's Events among its Trials
	ownScale    bool         // even its unit differs between models

	least  float64 // the log of the least factor that matters
	claim  float64 // on its metric's budget, against the metric's other measures
	budget float64 // its share of the chance of a false alarm

	raw    *stats.Series
	series *stats.Series // raw, winsorized; nil if it can't be tested

	parts   *parts     // made on demand
	looking *research  // likewise
	primary []*measure // of the joint measure: those with most weight in it
}

// measuresOf returns a metric's measures.
func measuresOf(data *dataset, def metric.Metric) []*measure {
	if def.ID == metric.ThinkingLength {
		return lengthMeasures(data, def)
	}
	m := newMeasure(data, def)
	m.buildRates()
	if def.Events == nil {
		return []*measure{m}
	}
	// A few huge events say little by their size, so they are counted too.
	counted := def
	counted.Num = def.Events
	counted.Den = def.Trials
	events := newMeasure(data, counted)
	events.Metric = def
	events.occurrences = true
	events.claim = occurrencesClaim
	events.buildRates()
	return []*measure{m, events}
}

// derived returns the measure of another ratio, to check a change in this one against.
func (m *measure) derived(num, den []float64, worse metric.Direction) *measure {
	d := &measure{Metric: m.Metric, data: m.data, budget: m.budget, least: m.least}
	d.Ratios = stats.Ratios{Numerators: num, Denominators: den, First: m.First}
	d.Worse = worse
	d.Unit = metric.Plain
	d.buildRates()
	if d.series != nil && m.byProject {
		d.series = d.raw.Winsorize(d.projectShares()...)
	}
	return d
}

// newMeasure returns a measure that has its sums, and no series yet.
func newMeasure(data *dataset, def metric.Metric) *measure {
	m := &measure{Metric: def, data: data, role: RoleOf(&def), least: math.Log(LeastChange(&def)), claim: 1}
	m.Ratios = stats.Ratios{
		Numerators:   make([]float64, len(data.cells)),
		Denominators: make([]float64, len(data.cells)),
		First:        data.first,
		Rare:         !IsPrimary(&def),
	}
	for i, c := range data.cells {
		r := def.Of(c.Cell)
		m.Numerators[i] = float64(r.Num)
		m.Denominators[i] = float64(r.Den)
	}
	return m
}

// isJoint reports whether the measure is that of all metrics together.
func (m *measure) isJoint() bool { return m.ID == "" }

// volumes returns each name's part of the denominator over the days lo..hi.
func (m *measure) volumes(lo, hi int, name circumstance) amounts {
	volumes := amounts{}
	// Neighbouring cells mostly have the same name, and a map is slow.
	var current string
	var run float64
	for i := m.First[lo]; i < m.First[hi]; i++ {
		if m.Denominators[i] <= 0 {
			continue
		}
		if next := name(m.data.cells[i].Cell); next != current {
			volumes.add(current, run)
			current = next
			run = 0
		}
		run += m.Denominators[i]
	}
	volumes.add(current, run)
	return volumes
}

// models returns those with data in the days lo..hi, the most used first.
func (m *measure) models(lo, hi int) []string { return m.volumes(lo, hi, modelOf).ranked() }

// harm turns a change in the metric into one where higher is worse, or back.
func (m *measure) harm(change float64) float64 { return float64(m.Worse) * change }

// weigh returns the days with data and their weights, which are those of a random-effects
// model. A weight grows with the day's volume while chance within the day dominates, up
// to about knee, and then levels off: a long day is still one day's work.
func (m *measure) weigh(knee float64) (days []int, weights []float64) {
	m.Weights = make([]float64, len(m.data.days))
	var volumes []float64
	for d := range m.data.days {
		if _, den := m.Sums(d, d+1); den > 0 {
			days = append(days, d)
			volumes = append(volumes, den)
		}
	}
	if len(days) == 0 {
		return nil, nil
	}
	typical := stats.Median(volumes)
	knee = stats.Clamp(knee, lowestKnee*typical, highestKnee*typical)
	for i, d := range days {
		m.Weights[d] = 1 / (volumes[i] + knee)
		weights = append(weights, volumes[i]*m.Weights[d])
	}
	return days, weights
}

// buildRates makes the series of a ratio of counts: the log of each day's count over what
// its volume would lead one to expect. Where models differ by nature, that is the
// standardised ratio, with each model at its own rate and its share of the day held fixed.
func (m *measure) buildRates() {
	if m.PerModel {
		m.dropRareModels()
	}
	num, den := m.Sums(0, len(m.data.days))
	if num <= 0 || den <= 0 {
		m.weigh(0)
		return
	}
	days, weights := m.weigh(kneeEvents * den / num)
	if m.role == Shown || len(days) < 2 {
		return
	}
	model, models := m.modelIndex()
	expect := m.expected(model)
	values := make([]float64, len(days))
	shares := columns(models, len(days))
	for i, d := range days {
		num, den := m.Sums(d, d+1)
		// The half keeps a day without events finite. The last term removes the log's
		// bias on thin days, which would make less work look like a change.
		expected := stats.Sum(expect[m.First[d]:m.First[d+1]]) + 0.5
		values[i] = m.harm(math.Log((num+0.5)/expected) + (expected-0.5)/(2*expected*expected))
		for j := m.First[d]; j < m.First[d+1]; j++ {
			shares[model[j]][i] += m.Denominators[j] / den
		}
	}
	m.raw = stats.NewSeries(days, values, weights)
	m.raw.Covariates = shares
	m.series = m.raw.Winsorize()
}

// expected returns each cell's count if it had the overall rate of its model.
func (m *measure) expected(model []int) []float64 {
	var num, den [MaxCovariates]float64
	for i, k := range model {
		num[k] += m.Numerators[i]
		den[k] += m.Denominators[i]
	}
	expected := make([]float64, len(model))
	for i, k := range model {
		if den[k] > 0 {
			expected[i] = num[k] / den[k] * m.Denominators[i]
		}
	}
	return expected
}

// drop leaves out the cells that match.
func (m *measure) drop(match func(cell) bool) {
	for i, c := range m.data.cells {
		if match(c) {
			m.Numerators[i] = 0
			m.Denominators[i] = 0
		}
	}
}

// columns returns n columns of zeros.
func columns(n, length int) [][]float64 {
	all := make([][]float64, n)
	for i := range all {
		all[i] = make([]float64, length)
	}
	return all
}

// tail returns the p-value of a fitted shift at a date fixed beforehand. For rare events
// it is never less than if each of them were independent.
func (m *measure) tail(f *stats.Fit, at stats.Span, sign float64) float64 {
	p := f.Tail(sign)
	switch {
	case m.occurrences:
		return m.QuasiPoissonTail(at, m.harm(sign))
	case m.Rare:
		return max(p, stats.NormalTail(sign*m.harm(m.Poisson(at))))
	default:
		return p
	}
}

// matters reports whether the change over a span is large enough to report, and is a
// change in what the metric counts rather than in what it is divided by.
func (m *measure) matters(at stats.Span, sign float64) bool {
	if m.isJoint() {
		// It has no size of its own, and is void where other calls moved a primary metric.
		for _, p := range m.primary {
			if p.clearlyDiluted(at, sign) || p.replaced(at, sign) {
				return false
			}
		}
		return true
	}
	return sign*m.size(at) >= m.leastOver(at) && !m.diluted(at, sign) && !m.replaced(at, sign)
}

// size returns the log change over a span, where higher is worse, or 0 if there is nothing to
// compare. A fit's shift understates it, as the series is winsorized.
func (m *measure) size(at stats.Span) float64 {
	if m.isJoint() {
		return 0
	}
	c, _ := m.contrast(m.coarsest(), m.data.groups(at))
	return m.harm(c.Change)
}

// leastOver returns the least change that matters, from the level before a span.
func (m *measure) leastOver(at stats.Span) float64 { return m.damped(m.least, at) }

// damped returns the change in the metric when what it counts falls by the given log
// factor. A primary share of calls falls by less, as its denominator shrinks too.
func (m *measure) damped(fall float64, at stats.Span) float64 {
	num, den := m.Sums(at.Lo, at.From)
	if m.Unit != metric.Share || !IsPrimary(&m.Metric) || m.perReply() || den == 0 {
		return fall
	}
	share := min(num/den, maxShare)
	return fall + math.Log(1-share+share*math.Exp(-fall))
}
