package meta

import (
	"cmp"
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
)

// A member is one person's series of one metric.
type member struct {
	*stats.Scanner
	person   int
	days     []*drift.EvidenceDay // one for each point
	newest   []int                // the newest client up to each point, as an index into versions
	versions *versions
}

// newMember returns a person's series of a metric, or nil if it can't be tested.
//
// Where models differ in the metric by nature, the series holds the model fixed. Its scores
// may have been centred on each model already, but those of older releases were not, and a
// date on which the model changed can show nothing either way.
func newMember(person int, e *drift.Evidence, def *metric.Metric, v *versions) *member {
	column := slices.Index(e.Metrics, def.ID)
	if column < 0 {
		return nil
	}
	m := &member{person: person, versions: v}
	var values, weights []float64
	var times []int
	newest := 0
	for i := range e.Days {
		d := &e.Days[i]
		newest = max(newest, v.index[d.Client])
		if w := d.Weights[column]; w > 0 {
			times = append(times, len(times))
			values = append(values, -d.Scores[column]*e.Scales[column])
			weights = append(weights, w)
			m.days = append(m.days, d)
			m.newest = append(m.newest, newest)
		}
	}
	if len(times) < 2*stats.MinSide {
		return nil
	}
	series := stats.NewSeries(times, values, weights)
	if def.PerModel {
		series.Covariates = m.modelColumns()
	}
	m.Scanner = stats.NewScanner(series)
	return m
}

// modelColumns returns an indicator of each model's points. Those too many share the last.
func (m *member) modelColumns() [][]float64 {
	var models []string
	var columns [][]float64
	for i, d := range m.days {
		if !slices.Contains(models, d.Model) && len(models) < drift.MaxCovariates {
			models = append(models, d.Model)
			columns = append(columns, make([]float64, len(m.days)))
		}
		k := slices.Index(models, d.Model)
		if k < 0 {
			k = drift.MaxCovariates - 1
		}
		columns[k][i] = 1
	}
	return columns
}

// usualModel returns the model of most of the points from..to.
func (m *member) usualModel(from, to int) string {
	days := map[string]int{}
	for _, d := range m.days[from:to] {
		days[d.Model]++
	}
	return commonest(days)
}

// onset returns the first point after a trigger, or false if either side of it
// has too few.
func (m *member) onset(t *Trigger) (int, bool) {
	n := len(m.days)
	var at int
	switch t.Kind {
	case SameDate:
		at, _ = slices.BinarySearchFunc(m.days, t.Date, func(d *drift.EvidenceDay, date metric.Date) int { return cmp.Compare(d.Date, date) })
	case SameClient:
		at, _ = slices.BinarySearch(m.newest, m.versions.index[t.Value])
	case SameModel:
		at = slices.IndexFunc(m.days, func(d *drift.EvidenceDay) bool { return d.Model == t.Value })
	}
	return at, at >= stats.MinSide && n-at >= stats.MinSide
}

// exposure returns 1 for each point that is after a trigger and 0 for the others,
// or false if too few are after it.
func (m *member) exposure(t *Trigger, onset int) ([]float64, bool) {
	x := make([]float64, len(m.days))
	for i := onset; i < len(x); i++ {
		if t.Kind != SameModel || m.days[i].Model == t.Value {
			x[i] = 1
		}
	}
	return x, stats.Sum(x) >= stats.MinSide
}

// against returns the series to fit a trigger on. For a model, the days of its successors are
// held apart: that a later version is better does not make this one a regression.
func (m *member) against(t *Trigger) *stats.Series {
	if t.Kind != SameModel {
		return m.Series
	}
	later := make([]float64, len(m.days))
	for i, d := range m.days {
		if metric.Succeeds(d.Model, t.Value) {
			later[i] = 1
		}
	}
	series := *m.Series
	series.Covariates = append(slices.Clone(series.Covariates), later)
	return &series
}

// previous returns what a trigger took the place of.
func (m *member) previous(t *Trigger, onset int) string {
	switch t.Kind {
	case SameModel:
		return m.days[onset-1].Model
	case SameClient:
		return m.versions.names[m.newest[onset-1]]
	default:
		return ""
	}
}

// quickScore returns the shift at a trigger in standard errors, ignoring autocorrelation,
// and its first point. That is 0 if the person can't tell.
func (m *member) quickScore(t *Trigger) (z float64, onset int) {
	onset, ok := m.onset(t)
	if !ok {
		return 0, 0
	}
	if t.Kind != SameModel {
		z = m.StepScore(onset)
		if z == 0 && len(m.Covariates) > 1 { // the model changed just then
			return 0, 0
		}
		return z, onset
	}
	x, ok := m.exposure(t, onset)
	if !ok {
		return 0, 0
	}
	return m.Score(x), onset
}
