package quota

import (
	"cmp"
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

	prices []float64 // of an input token in each class, on the window's last day: a change of list prices is none of the limit
	guess  weights   // the first
}

func newEstimator(u *Usage, o spend.Options) *estimator {
	e := &estimator{Usage: u, Options: o, guess: slices.Repeat(weights{1}, len(kinds)+len(u.classes))}
	for i, c := range u.classes {
		// Any guess will do for a model without a price, as its weight is fitted.
		cost, _ := o.Prices.Cost(price.Request{Model: c.model, Day: o.Until.Time(), Input: 1})
		e.prices = append(e.prices, cmp.Or(cost.USD(), 5e-6))
		if c.offPlan {
			e.guess[len(kinds)+i] = 0
		}
	}
	return e
}

// useOf adds up requests.
func (e *estimator) useOf(requests []request) use {
	sum := make(use, len(e.prices))
	for _, r := range requests {
		for k, n := range r.tokens {
			sum[r.class][k] += float64(n) * kinds[k].price * e.prices[r.class]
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
	exchange := e.exchange(f.weights, recent[0].date, recent[len(recent)-1].date)
	if exchange == 0 {
		return
	}
	size := stats.Change{Log: math.Log(exchange) + mean.log, SE: math.Sqrt(mean.variance + bias*bias)}.Estimate()
	limit.USD = &size.Factor
	limit.Low = &size.Low
	limit.High = &size.High
	for _, l := range window {
		limit.Days = append(limit.Days, Day{l.date, exchange * math.Exp(l.log), math.Sqrt(l.variance)})
	}
}

// exchange returns the API dollars in a weighted dollar, at the mix of some days, or 0 if
// none of their work on the plan has a price.
func (e *estimator) exchange(w weights, first, last metric.Date) float64 {
	var dollars float64
	var priced []request
	for _, r := range e.between(first.Time().Unix()-day/2, (last+1).Time().Unix()+day/2) { // whatever the zone
		c := e.classes[r.class]
		cost, known := e.Prices.Cost(price.Request{
			Model: c.model, Day: last.Time(), Context: c.tier, Input: int64(r.tokens[0]), Output: int64(r.tokens[1]),
			CacheRead: int64(r.tokens[2]), CacheWrite5m: int64(r.tokens[3]), CacheWrite1h: int64(r.tokens[4]),
		})
		if known && !c.offPlan {
			dollars += cost.USD()
			priced = append(priced, r)
		}
	}
	weighted := w.of(e.useOf(priced))
	if weighted <= 0 {
		return 0
	}
	return dollars / weighted
}
