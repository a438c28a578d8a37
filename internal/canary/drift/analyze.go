package drift

import (
	"slices"
	"sync"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
)

// Analyze tests days, which are the active days of a window, oldest first.
func Analyze(days []metric.Day, opts Options) Result {
	a := newAnalysis(days, opts)

	// What describes the days only reads the measures, and does not depend on the test.
	var r Result
	var health *stats.Series
	var describing sync.WaitGroup
	describing.Go(func() {
		r.Health, health = a.health()
		r.Timeline = a.timeline()
		r.Models = a.modelUses()
		r.Comparisons = a.comparisons(r.Models)
		r.Visibility = a.visibility()
		r.Evidence = a.evidence()
	})
	a.test()
	describing.Wait()

	r.Findings = a.findings(r.Timeline)
	at := a.split(&r, health)
	r.Metrics = a.table(at, &r)
	a.judge(&r)
	r.Advice = a.advise(&r)
	return r
}

// An analysis is the state of one call of Analyze.
type analysis struct {
	*dataset
	opts     Options
	metrics  []metric.Metric
	measures []*measure
	main     []*measure // for each metric, the one that power and health go by
	joint    *measure

	strongest map[metric.ID]change // each metric's likeliest change, significant or not
	nearMiss  change               // the likeliest regression that falls short of significance
	episodes  []episode            // those that raise an alarm first
}

// newAnalysis makes the series, and divides the budget among them.
func newAnalysis(days []metric.Day, opts Options) *analysis {
	a := &analysis{dataset: newDataset(days), opts: opts, metrics: metric.All()}
	at := a.reference().at
	for _, m := range a.metrics {
		measures := withinProjects(measuresOf(a.dataset, m), at)
		a.measures = append(a.measures, measures...)
		a.main = append(a.main, mainMeasure(measures, at))
	}
	a.shareAutocorrelation()
	a.joint = a.jointMeasure()
	divideBudget(a.measures, a.joint)
	return a
}

// shareAutocorrelation lets each primary metric shift the prior of the other signals.
// Work that comes in long stretches makes every metric autocorrelated, and not knowing
// by how much is what costs a short history most of its power.
func (a *analysis) shareAutocorrelation() {
	// All are fitted before any borrows, or a series would get its own evidence back.
	var signals []metric.Signal
	var fits []stats.Fit
	for _, m := range a.primary() {
		f, ok := m.series.Fit(a.midway())
		if ok && !f.Noiseless() {
			signals = append(signals, m.Signal)
			fits = append(fits, f)
		}
	}
	for i := range fits {
		for _, m := range a.measures {
			if m.series != nil && m.Signal != signals[i] {
				m.series.Borrowed.Borrow(&fits[i])
			}
		}
	}
}

// given returns the span of the date that the user named, if any.
func (a *analysis) given() (stats.Span, bool) {
	return stats.Step(0, a.indexOf(a.opts.Split), len(a.days)), a.opts.Split != 0
}

// test looks for changes in every measure, at the given date or at any.
func (a *analysis) test() {
	at, given := a.given()
	a.strongest = map[metric.ID]change{}
	a.nearMiss = change{p: 1}
	var significant []change
	for _, m := range append(slices.Clone(a.measures), a.joint) {
		if m.series == nil {
			continue
		}
		var candidates []change
		if !given {
			candidates = m.candidates(0, len(a.days), m.budget)
			significant = append(significant, m.segment(candidates)...)
		} else if found, ok := m.testAt(at, m.budget*givenBonus); ok {
			candidates = []change{found}
			if found.p <= SuspectLevel {
				significant = append(significant, found)
			}
		}
		if len(candidates) > 0 {
			a.note(candidates[0])
		}
	}
	a.episodes = episodes(significant, a.measures, !given)
}

// note keeps a measure's best change if it is its metric's strongest, or the nearest miss.
func (a *analysis) note(best change) {
	if old, ok := a.strongest[best.ID]; !ok || best.p < old.p {
		a.strongest[best.ID] = best
	}
	if best.alarming() && best.p > SuspectLevel && best.p < a.nearMiss.p && !best.isJoint() {
		a.nearMiss = best
	}
}

// measuresFor returns a metric's measures.
func (a *analysis) measuresFor(id metric.ID) []*measure {
	return slices.DeleteFunc(slices.Clone(a.measures), func(m *measure) bool { return m.ID != id })
}

// deciding returns the main measure of each metric that can raise the verdict.
func (a *analysis) deciding() []*measure {
	return slices.DeleteFunc(slices.Clone(a.main), func(m *measure) bool { return m.role != Decides || m.series == nil })
}

// primary returns the main measure of each primary metric with data.
func (a *analysis) primary() []*measure {
	return slices.DeleteFunc(a.deciding(), func(m *measure) bool { return !IsPrimary(&m.Metric) })
}
