package drift

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
)

// Analyze reports on days, which are the active days of a window, oldest first.
func Analyze(days []metric.Day, opts Options) Result {
	all := days
	if len(days) > 0 {
		all = slices.Concat(opts.Earlier, days)
	}
	a := newAnalysis(newDataset(all), metric.All(), opts)
	a.start = len(all) - len(days)

	// What describes the days only reads the measures' sums and series, which the test leaves alone.
	var r Result
	var health *stats.Series
	var timeline []Event
	var describing sync.WaitGroup
	describing.Go(func() {
		window := a.dataset
		if a.start > 0 {
			window = newDataset(days)
		}
		r.Health, health = a.health()
		r.Models = window.modelUses()
		r.Visibility = window.visibility()
		r.Evidence = a.evidence()
		timeline = a.timeline()
	})
	a.test()
	describing.Wait()

	r.Timeline = slices.DeleteFunc(slices.Clone(timeline), func(e Event) bool { return a.indexOf(e.Date) < a.start })
	r.Past = a.past
	r.Findings = a.findings(timeline)
	r.Comparisons = a.comparisons(r.Models, r.Findings)
	at := a.split(&r, health)
	r.Metrics = a.table(at, &r)
	a.judge(&r)
	r.Advice = a.advise(&r)
	return r
}

// An analysis is the state of one call of Analyze.
type analysis struct {
	*dataset     // the earlier days, and then the window's
	start    int // the window's first day
	opts     Options
	metrics  []metric.Metric
	measures []*measure
	main     []*measure // for each metric, the one that power and health go by
	joint    *measure

	strongest map[metric.ID]change    // each metric's likeliest change in the window, significant or not
	nearMiss  change                  // the likeliest recent regression that falls short of significance
	episodes  []episode               // those that raise an alarm first
	dips      map[*measure]stats.Span // the worst of each that decides, significant or not
	past      []PastAlarm
	shown     map[metric.ID]change // behind each metric's first finding
}

// newAnalysis makes the series, and divides the budget among them.
func newAnalysis(data *dataset, metrics []metric.Metric, opts Options) *analysis {
	a := &analysis{
		dataset: data, opts: opts, metrics: metrics,
		strongest: map[metric.ID]change{}, nearMiss: change{p: 1}, dips: map[*measure]stats.Span{}, shown: map[metric.ID]change{},
	}
	at := a.reference().at
	byMetric := make([][]*measure, len(metrics))
	a.main = make([]*measure, len(metrics))
	inParallel(len(metrics), func(i int) {
		byMetric[i] = withinProjects(measuresOf(data, metrics[i]), at)
		a.main[i] = mainMeasure(byMetric[i], at)
	})
	a.measures = slices.Concat(byMetric...)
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

// test sets the episodes, at the given date or at any.
func (a *analysis) test() {
	if at, given := a.given(); given {
		a.episodes = episodes(a.testGiven(at), a.measures, false)
		return
	}
	changes := a.search()
	a.episodes = episodes(changes, a.measures, true)
	if standing := a.revisit(); len(standing) > 0 {
		a.episodes = episodes(append(changes, standing...), a.measures, true)
	}
	a.dropEarlier()
}

// testable returns the measures that have a series, the joint one last.
func (a *analysis) testable() []*measure {
	return slices.DeleteFunc(append(slices.Clone(a.measures), a.joint), func(m *measure) bool { return m.series == nil })
}

// search returns the changes, at any date, that chance does not explain.
func (a *analysis) search() []change {
	measures := a.testable()
	candidates := make([][]change, len(measures))
	significant := make([][]change, len(measures))
	search := func(i int) {
		candidates[i] = measures[i].candidates(0, len(a.days), measures[i].budget)
		significant[i] = measures[i].segment(candidates[i])
	}
	// The joint measure uses the primary ones' parts, which are made on demand, so it waits.
	single := len(measures)
	if a.joint.series != nil {
		single--
	}
	inParallel(single, search)
	if single < len(measures) {
		search(single)
	}
	for _, c := range slices.Concat(candidates...) {
		a.note(c)
	}
	return slices.Concat(significant...)
}

// testGiven returns the changes at one date that chance does not explain.
func (a *analysis) testGiven(at stats.Span) []change {
	var significant []change
	for _, m := range a.testable() {
		found, ok := m.testAt(at, m.budget, true)
		if !ok {
			continue
		}
		a.note(found)
		if found.p <= SuspectLevel {
			significant = append(significant, found)
		}
	}
	return significant
}

// note keeps a change if it is its metric's strongest, the nearest miss, or a dip that an
// earlier report may have raised.
func (a *analysis) note(c change) {
	old, ok := a.strongest[c.ID]
	if (!ok || c.p < old.p) && (a.opts.Split != 0 || a.inWindow(&c, c.at)) {
		a.strongest[c.ID] = c
	}
	end, ended := c.end(c.at)
	recent := !ended || end > len(a.days)-recentDays
	if c.alarming() && recent && c.p > SuspectLevel && c.p < a.nearMiss.p && !c.isJoint() {
		a.nearMiss = c
	}
	if c.alarming() && c.at.Ends() {
		a.dips[c.measure] = c.at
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

// inParallel calls do for each of 0..n on all cores, and waits for all.
func inParallel(n int, do func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
				do(int(i))
			}
		})
	}
	workers.Wait()
}
