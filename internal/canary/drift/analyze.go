package drift

import (
	"slices"
	"sync"

	"cc-canary/internal/canary/metric"
)

// Analyze tests days, which are the active days of a window, oldest first.
func Analyze(days []metric.Day, opts Options) Result {
	a := &analysis{work: newWork(days), opts: opts, metrics: metric.All()}
	a.channels = withinProjects(channelsOf(a.work, a.metrics), a.yardstick().at)
	for _, m := range a.metrics {
		a.plain = append(a.plain, plainest(a.channelsFor(m.ID), a.yardstick().at))
	}
	a.shareMemory()
	joint := a.jointChannel()
	allot(a.channels, joint)

	// The channels are only read from here on, and what describes the days does
	// not depend on the test.
	var r Result
	var healthSeries *series
	var describing sync.WaitGroup
	describing.Go(func() {
		r.Health, healthSeries = a.health()
		r.Timeline, r.Models, r.Visibility, r.Evidence = a.timeline(), a.modelUses(), a.visibility(), a.evidence()
		r.Comparisons = a.comparisons(r.Models)
	})
	a.test(append(slices.Clone(a.channels), joint))
	describing.Wait()

	r.Findings = a.findings(r.Timeline)
	at := a.split(&r, healthSeries)
	r.Metrics = a.table(at, r.Findings, r.Timeline)
	a.judge(&r)
	r.Advice = a.advise(&r)
	return r
}

// An analysis is the state of one call of Analyze.
type analysis struct {
	*work
	opts     Options
	metrics  []metric.Metric
	channels []*channel
	plain    []*channel // for each metric, the one that sensitivity and health use

	strongest map[metric.ID]change // each metric's likeliest change, significant or not
	worst     change               // the likeliest regression that falls short of significance
	episodes  []episode            // those that raise an alarm first
}

// given returns the span of the date that the user named, if any.
func (a *analysis) given() (span, bool) {
	return step(0, a.indexOf(a.opts.Split), len(a.days)), a.opts.Split != 0
}

// test looks for changes in every channel, at the given date or at any.
func (a *analysis) test(channels []*channel) {
	at, given := a.given()
	a.strongest, a.worst = map[metric.ID]change{}, change{p: 1}
	var significant []change
	for _, c := range channels {
		if c.series == nil {
			continue
		}
		var candidates []change
		if !given {
			candidates = c.candidates(0, len(a.days), c.budget)
			significant = append(significant, c.search(candidates)...)
		} else if found, ok := c.testAt(at, c.budget*givenBonus); ok {
			candidates = []change{found}
			if found.p <= suspectLevel {
				significant = append(significant, found)
			}
		}
		if len(candidates) == 0 {
			continue
		}
		best := candidates[0]
		if old, ok := a.strongest[c.ID]; !ok || best.p < old.p {
			a.strongest[c.ID] = best
		}
		if best.alarming() && best.p > suspectLevel && best.p < a.worst.p && !c.joint() {
			a.worst = best
		}
	}
	a.episodes = episodes(significant, a.channels, !given)
}

// channelsFor returns a metric's channels.
func (a *analysis) channelsFor(id metric.ID) []*channel {
	return slices.DeleteFunc(slices.Clone(a.channels), func(c *channel) bool { return c.ID != id })
}

// deciding returns the series of each metric that can raise the verdict.
func (a *analysis) deciding() []*channel {
	return slices.DeleteFunc(slices.Clone(a.plain), func(c *channel) bool { return c.role != Decides || c.series == nil })
}
