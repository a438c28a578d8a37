package quota

import (
	"math"
	"slices"

	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/spend"
	"cc-canary/internal/canary/stats"
	"cc-canary/internal/price"
)

// A State says whether a limit's size has changed in the window.
type State string

// The states.
const (
	Smaller State = "smaller"
	Larger  State = "larger"
	Same    State = "same" // a cut of a quarter is ruled out
	Unknown State = "unknown"
)

// A Reason says why a state is [Unknown].
type Reason string

// The reasons.
const (
	NoReadings Reason = "no_readings"
	FewDays    Reason = "few_days"
	NewMix     Reason = "new_mix"   // the models or kinds of token changed, and their weights aren't known
	Elsewhere  Reason = "elsewhere" // use that isn't in these logs
	Noisy      Reason = "noisy"
	TooRecent  Reason = "too_recent" // the last few days look smaller
)

// A Limit is what the readings say of one limit.
type Limit struct {
	Name   string          `json:"limit"`
	State  State           `json:"state"`
	Reason Reason          `json:"reason,omitempty"`
	Date   *metric.Date    `json:"date"`   // the first day after the latest change
	Change *stats.Estimate `json:"change"` // that change; without one, the comparison at the window's middle

	// USD is what now fits in the limit, at API prices and the user's recent mix, with its 95% interval.
	USD  *float64 `json:"usd"`
	Low  *float64 `json:"usd_low"`
	High *float64 `json:"usd_high"`

	Checked   []metric.Date `json:"checked,omitempty"` // for [Same], the first and last day on which a cut is ruled out
	Elsewhere float64       `json:"elsewhere"`         // the share of the meter's rise that these logs don't account for
	Changes   []Change      `json:"changes"`           // all in the window, oldest first
	Earlier   *Change       `json:"earlier,omitempty"` // the last change in the weeks before it
	Days      []Day         `json:"days"`              // the window's days with readings
}

// A Change is a dated change of a limit's size.
type Change struct {
	stats.Estimate

	Limit    string      `json:"-"`
	Date     metric.Date `json:"date"`
	Earliest metric.Date `json:"earliest"` // the likely range of Date
	Latest   metric.Date `json:"latest"`
}

// A Day is the size that one day's readings show, at the same mix as [Limit.USD].
type Day struct {
	Date  metric.Date `json:"date"`
	USD   float64     `json:"usd"`
	Error float64     `json:"error"` // its standard error, as a share
}

// An estimator measures the limits in one window.
type estimator struct {
	*Usage
	spend.Options

	rates  use     // of one token, on the window's last day: a change of list prices is none of the limit
	priced []bool  // for each class: it is on the plan, and its API price is known
	guess  weights // the first
}

func newEstimator(u *Usage, o spend.Options) *estimator {
	e := &estimator{Usage: u, Options: o, guess: slices.Repeat(weights{1}, len(kinds)+len(u.classes))}
	for i, c := range u.classes {
		cost, _ := o.Prices.Cost(price.Request{Model: c.model, Day: o.Until.Time(), Context: c.tier, Input: 1, Output: 1, CacheRead: 1, CacheWrite5m: 1, CacheWrite1h: 1})
		known := min(cost.Input, cost.Output, cost.CacheRead) > 0 // No weight could make up for a price of 0.
		if !known {
			// Any guess will do, as its weight is fitted.
			cost = price.Cost{Input: 5e-6, Output: 25e-6, CacheRead: 0.5e-6, CacheWrite5m: 6.25e-6, CacheWrite1h: 10e-6}
		}
		e.rates = append(e.rates, [...]float64{cost.Input, cost.Output, cost.CacheRead, cost.CacheWrite5m, cost.CacheWrite1h})
		e.priced = append(e.priced, known && !c.offPlan)
		if c.offPlan {
			e.guess[len(kinds)+i] = 0
		}
	}
	return e
}

// requestsOn returns the requests of some days, and of half a day more at each end, whatever the zone.
func (e *estimator) requestsOn(first, last metric.Date) []request {
	return e.requests[e.upTo(first.Time().Unix()-day/2):e.upTo((last+1).Time().Unix()+day/2)]
}

// useOf adds up requests.
func (e *estimator) useOf(requests []request) use {
	sum := make(use, len(e.rates))
	for _, r := range requests {
		for k, n := range r.tokens {
			sum[r.class][k] += float64(n) * e.rates[r.class][k]
		}
	}
	return sum
}

// limits returns what is known of the two metered limits.
func (e *estimator) limits(readings []history.Reading) []Limit {
	// The days before the window are what its first days are compared with.
	const lookBack = 45
	readings = slices.DeleteFunc(slices.Clone(readings), func(r history.Reading) bool {
		return e.Date(r.Seconds) > e.Until || e.Date(r.Seconds) < e.From-lookBack
	})
	fiveHourRuns, weeklyRuns := runs(readings, FiveHour), runs(readings, SevenDay)
	fiveHour := e.fit(fiveHourRuns)
	weekly := fiveHour.weekly(weeklyRuns, fiveHourRuns, e.Options)
	if len(fiveHourRuns) == 0 {
		weekly = e.fit(weeklyRuns)
	}
	limits := []Limit{e.limit(FiveHour, fiveHour), e.limit(SevenDay, weekly)}
	for i, l := range limits {
		if !slices.ContainsFunc(readings, func(r history.Reading) bool { return r.Limit == l.Name && e.Date(r.Seconds) >= e.From }) {
			limits[i].Reason = NoReadings
		}
	}
	return limits
}

// limit tests each of the window's days for a change.
func (e *estimator) limit(name string, f fit) Limit {
	limit := Limit{Name: name, State: Unknown, Reason: FewDays, Changes: []Change{}, Days: []Day{}}
	window := f.levels[f.before(e.From):]
	if len(window) == 0 {
		return limit
	}
	for _, c := range f.changes(name) {
		f.levels = f.levels[f.before(c.Date):] // The days before a change say nothing of the limit as it is.
		if c.Date < e.From {
			limit.Earlier = &c
			continue
		}
		limit.Changes = append(limit.Changes, c)
		limit.State = Larger
		if c.Factor < 1 {
			limit.State = Smaller
		}
		limit.Reason = ""
		limit.Date = &c.Date
		limit.Change = &c.Estimate
	}
	e.measure(&limit, f, window)
	days := len(f.levels)
	if len(limit.Changes) > 0 || days < 2*leastDays {
		return limit
	}
	first := min(max(f.before(e.From), leastDays), days-leastDays)
	limit.Change = new(f.at(min((first+days)/2, days-leastDays)).Estimate())
	limit.Reason = f.doubt(first)
	if limit.Reason == "" {
		limit.State = Same
		limit.Checked = []metric.Date{f.levels[first].date, f.levels[days-1].date}
	}
	return limit
}

// measure gives a limit its size, from a fit's last days, and that of each day of the window.
func (e *estimator) measure(limit *Limit, f fit, window []level) {
	// Readings that come with large replies overstate the size by up to about this much.
	// It is alike on both sides of a date, so a change's error leaves it out.
	const bias = 0.06

	recent := f.levels[max(0, len(f.levels)-test.Span):]
	mean := average(recent)
	limit.Elsewhere = max(mean.elsewhere, 0)
	requests := e.requestsOn(recent[0].date, recent[len(recent)-1].date)
	mix := e.useOf(slices.DeleteFunc(slices.Clone(requests), func(r request) bool { return !e.priced[r.class] }))
	if f.weights.of(mix) <= 0 {
		return
	}
	exchange := e.guess.of(mix) / f.weights.of(mix) // the API dollars in a weighted one
	size := exchange * math.Exp(mean.log)
	margin := stats.Change{SE: math.Sqrt(mean.variance + bias*bias)}.Estimate()
	limit.USD = &size
	limit.Low = new(size * margin.Low)
	limit.High = new(size * margin.High)
	for _, l := range window {
		limit.Days = append(limit.Days, Day{l.date, exchange * math.Exp(l.log), math.Sqrt(l.variance)})
	}
}
