package quota

import (
	"math"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
)

// The model of one step is
//
//	rise = rate × Σ class × kind × use  +  background × hours  +  bursts  +  noise
//
// The weights of classes and kinds are the plan's, and unknown. Each day has its own
// rate, so the weights are learnt only from differences within a day, and a change of
// limit can't pass for one of weights. Use elsewhere is the background, if it is steady,
// and else bursts, which only add: a step far above the fit is given no weight. It is
// solved by Gauss-Newton with iteratively reweighted least squares.

// These were set on this package's simulation.
const (
	leastNoise       = 0.25 // in points: a reading is never timed more exactly than to a reply
	outlier          = 3.0  // standard deviations above the fit, at which a step keeps a quarter of its weight
	weightSpread     = 1.0  // the prior: a weight may well be none, or twice its API price
	backgroundSpread = 0.25 // the prior, as a share of all use: without one, even work would say nothing
	idleSpread       = 0.3  // use elsewhere in a pause, as a share of the working pace
	vagueDay         = 0.4  // a day with a larger standard error is left out
	mostElsewhere    = 0.7  // and so is one with a larger share of use elsewhere
	mostNoise        = 1.0  // in points: with more, the meter isn't following these logs at all
	rounds           = 6
)

// A use is tokens by class and kind, in dollars at the first guess of their weights.
type use [][len(kinds)]float64

// weights has one weight for each kind of token, and then one for each class.
// 1 is as the API prices it.
type weights []float64

// of returns a use's weighted sum.
func (w weights) of(u use) (sum float64) {
	for c := range u {
		for k, dollars := range u[c] {
			sum += w[k] * w[len(kinds)+c] * dollars
		}
	}
	return sum
}

// gradient returns the derivatives of [weights.of], times a factor.
func (w weights) gradient(u use, factor float64) []float64 {
	g := make([]float64, len(w))
	for c := range u {
		for k, dollars := range u[c] {
			g[k] += factor * w[len(kinds)+c] * dollars
			g[len(kinds)+c] += factor * w[k] * dollars
		}
	}
	return g
}

// A level is what one day says of a limit's size.
type level struct {
	date      metric.Date
	log       float64   // of the weighted dollars that fit in the limit
	variance  float64   // of log
	gradient  []float64 // how log would move with each weight
	stepHours float64   // the mean length of its steps
	elsewhere float64   // the share of the day's rise that was put down to use elsewhere
}

// A fit is the model, fitted to one meter.
type fit struct {
	weights   weights
	precision matrix  // of the weights
	noise     float64 // the standard deviation of a step's rise
	levels    []level // oldest first
}

// fit fits the model to one meter. Whether a reading takes in the reply that it came with
// is the service's secret, so the readings are tried both ways.
func (e *estimator) fit(all []run) fit {
	if len(all) == 0 {
		return fit{}
	}
	last := all[len(all)-1]
	total := e.useOf(e.between(all[0][0].Seconds, last[len(last)-1].Seconds))
	with := e.fitDays(e.steps(all), total)
	without := e.fitDays(e.steps(e.beforeReplies(all)), total)
	if without.noise < with.noise {
		return without
	}
	return with
}

// fitDays fits the model to some days. total is all the use in them.
func (e *estimator) fitDays(days []*dayFit, total use) fit {
	w := slices.Clone(e.guess)
	f := fit{weights: w}
	for _, d := range days {
		d.start(w)
	}
	scale := w.of(total)
	for round := range rounds {
		f.noise = noiseOf(days, w)
		f.precision = newMatrix(len(w) + 1)
		for i := range w {
			f.precision.prior(i, e.guess[i]-w[i], weightSpread)
		}
		// The days' rates would make up for any scale of the weights, so it is held at the guess's.
		f.precision.observe(append(w.gradient(total, 1/scale), 1-w.of(total)/scale), 1e4)
		for _, d := range days {
			d.solve(w, max(leastNoise, f.noise))
			f.precision.add(d.solved, weightColumns, 0)
		}
		if round == rounds-1 {
			break // The days' rates and the precision are those of the weights as they stand.
		}
		f.precision.sweep(0, len(w))
		for i := range w {
			w[i] += f.precision[i][len(w)]
		}
	}
	for _, d := range days {
		l := d.level(w)
		// A rate that is not above 0 has no logarithm.
		if d.rate > 0 && l.variance > 0 && l.variance < vagueDay*vagueDay && math.Abs(l.elsewhere) < mostElsewhere && f.noise < mostNoise {
			f.levels = append(f.levels, l)
		}
	}
	return f
}

// The columns of a day's equations. The weights' come last, before the outcome.
const (
	rateColumn = iota
	backgroundColumn
	weightColumns
)

// A dayFit is the steps of one day, and its two unknowns.
type dayFit struct {
	date             metric.Date
	steps            []step
	rate, background float64 // in points for a weighted dollar, and for an hour
	pace             float64 // the usual points an hour, of all use
	solved           matrix  // the equations of rate, background and the weights, with the first two swept out
}

// start takes the first rate from the median step, which no burst moves.
func (d *dayFit) start(w weights) {
	var rates, paces []float64
	for _, s := range d.steps {
		rates = append(rates, s.rise/w.of(s.use))
		paces = append(paces, s.rise/s.hours)
	}
	d.rate = stats.Median(rates)
	d.pace = stats.Median(paces)
}

// residual returns how far a step rose above the fit. Errors grow with a step's size,
// so spread is this one's as a multiple of the smallest's.
func (d *dayFit) residual(s step, w weights) (residual, spread float64) {
	expected := d.rate*w.of(s.use) + d.background*s.hours
	return s.rise - expected, math.Sqrt(max(1, expected/stepPoints))
}

// solve sets up the day's equations for a correction of its unknowns and of the weights,
// and corrects its unknowns.
func (d *dayFit) solve(w weights, noise float64) {
	outcome := weightColumns + len(w)
	d.solved = newMatrix(outcome + 1)
	for _, s := range d.steps {
		residual, spread := d.residual(s, w)
		// In a pause, use elsewhere may as well stop as grow.
		deviation := math.Hypot(noise*spread, idleSpread*d.pace*s.idle)
		z := residual / deviation / outlier
		trust := 1 / (1 + z*z/4) // Cauchy
		if z > 0 {
			trust = 1 / square(1+z*z) // Geman-McClure, which falls to nothing
		}
		row := slices.Concat([]float64{w.of(s.use), s.hours}, w.gradient(s.use, d.rate), []float64{residual})
		d.solved.observe(row, trust/square(deviation))
	}
	d.solved.prior(backgroundColumn, -d.background, backgroundSpread*d.pace)
	d.solved.sweep(0, weightColumns)
	d.rate += d.solved[rateColumn][outcome]
	d.background += d.solved[backgroundColumn][outcome]
}

// noiseOf returns the standard deviation of a step's rise. It is taken from the steps below
// the fit, as use elsewhere is among those above.
func noiseOf(days []*dayFit, w weights) float64 {
	const medianToDeviation = 1.48 // of a normal distribution
	var below []float64
	for _, d := range days {
		for _, s := range d.steps {
			residual, spread := d.residual(s, w)
			if residual < 0 {
				below = append(below, -residual/spread)
			}
		}
	}
	return medianToDeviation * stats.Median(below)
}

func (d *dayFit) level(w weights) level {
	var rise, explained, hours float64
	for _, s := range d.steps {
		rise += s.rise
		hours += s.hours
		explained += d.rate * w.of(s.use)
	}
	l := level{
		date: d.date, log: math.Log(100 / d.rate), variance: -d.solved[rateColumn][rateColumn] / square(d.rate),
		stepHours: hours / float64(len(d.steps)), elsewhere: 1 - explained/rise,
	}
	for _, slope := range d.solved[rateColumn][weightColumns:][:len(w)] {
		l.gradient = append(l.gradient, slope/d.rate)
	}
	return l
}
