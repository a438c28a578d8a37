package drift

import (
	"math"
	"slices"

	"cc-canary/internal/canary/metric"
)

// A channel is one way to measure a metric. Most metrics have one, and thinking
// length has several.
type channel struct {
	metric.Metric
	work *work
	role Role

	num, den []float64 // for each cell
	pull     []float64 // for each day: its weight for each unit of den

	basis    metric.Basis
	logged   bool // num is a sum of logs, so that the ratio is the log of a geometric mean
	perModel bool // each model has a scale of its own

	least  float64 // the log of the least factor that matters
	merit  float64 // its claim on its metric's budget
	budget float64

	series, untamed *series // nil if it can't be tested

	parts   *parts     // nil until split is called
	leaders []*channel // of the joint channel: those with most say in it
}

// channelsOf returns every metric's channels, in the order of the metrics.
func channelsOf(w *work, metrics []metric.Metric) []*channel {
	var channels []*channel
	for _, m := range metrics {
		if m.ID == metric.ThinkingLength {
			channels = append(channels, thinkingChannels(w, m)...)
			continue
		}
		c := newChannel(w, m)
		c.buildRates()
		channels = append(channels, c)
	}
	return channels
}

func newChannel(w *work, m metric.Metric) *channel {
	c := &channel{
		Metric: m, work: w, role: roleOf(&m), least: math.Log(leastChange(&m)), merit: 1,
		num: make([]float64, len(w.cells)), den: make([]float64, len(w.cells)),
	}
	for i, cell := range w.cells {
		r := m.Of(cell.Cell)
		c.num[i], c.den[i] = float64(r.Num), float64(r.Den)
	}
	return c
}

// joint reports whether the channel is that of all metrics together.
func (c *channel) joint() bool { return c.ID == "" }

// sums returns the numerator and denominator of the active days lo..hi.
func (c *channel) sums(lo, hi int) (num, den float64) {
	a, b := c.work.first[lo], c.work.first[hi]
	return sum(c.num[a:b]), sum(c.den[a:b])
}

// volumes returns each name's part of the denominator over the days lo..hi.
func (c *channel) volumes(lo, hi int, name func(*metric.Cell) string) tally {
	t := tally{}
	for i := c.work.first[lo]; i < c.work.first[hi]; i++ {
		if c.den[i] > 0 {
			t[name(c.work.cells[i].Cell)] += c.den[i]
		}
	}
	return t
}

// harm turns a change in the metric into one where higher is worse, or back.
func (c *channel) harm(change float64) float64 { return float64(c.Worse) * change }

// weigh returns the days with data and their weights. A weight grows with the
// day's volume while chance within the day dominates, which is up to about knee,
// and then levels off: a long day is still one day's work.
func (c *channel) weigh(knee float64) (days []int, weights []float64) {
	c.pull = make([]float64, len(c.work.days))
	var volumes []float64
	for d := range c.work.days {
		if _, den := c.sums(d, d+1); den > 0 {
			days, volumes = append(days, d), append(volumes, den)
		}
	}
	if len(days) == 0 {
		return nil, nil
	}
	typical := median(volumes)
	knee = clamp(knee, 0.3*typical, 2*typical)
	for i, d := range days {
		c.pull[d] = 1 / (volumes[i] + knee)
		weights = append(weights, volumes[i]*c.pull[d])
	}
	return days, weights
}

// buildRates makes the series of a ratio of counts: the log of each day's count
// over what its volume would lead one to expect.
func (c *channel) buildRates() {
	const kneeEvents = 20
	num, den := c.sums(0, len(c.work.days))
	if num <= 0 || den <= 0 {
		c.weigh(0)
		return
	}
	rate := num / den
	days, weights := c.weigh(kneeEvents / rate)
	if c.role == Shown || len(days) < 2 {
		return
	}
	y := make([]float64, len(days))
	for i, d := range days {
		num, den := c.sums(d, d+1)
		// The half keeps a day without events finite. The last term removes the
		// log's bias on thin days, which would make less work look like a change.
		expected := rate*den + 0.5
		y[i] = c.harm(math.Log((num+0.5)/expected) + (expected-0.5)/(2*expected*expected))
	}
	c.untamed = newSeries(days, y, weights)
	c.series = c.untamed.tamed(nil)
}

// counted reports whether the metric counts events that can be rare enough for
// their number, rather than the spread of the days, to limit what is known.
func (c *channel) counted() bool {
	return !c.joint() && !c.logged && !leads(&c.Metric)
}

// tail returns the chance of a fitted shift at a date fixed beforehand. It is
// never less than if every event were independent.
func (c *channel) tail(f *fit, at span, sign float64) float64 {
	p := f.tail(sign)
	if !c.counted() {
		return p
	}
	in, inside := c.sums(at.from, at.to)
	all, volume := c.sums(at.lo, at.hi)
	expected := all * inside / volume
	deviance := func(seen, expected float64) float64 {
		if seen <= 0 {
			return 0
		}
		return 2 * seen * math.Log(seen/expected)
	}
	z := math.Sqrt(max(0, deviance(in, expected)+deviance(all-in, all-expected)))
	return max(p, normalTail(math.Copysign(z, sign*c.harm(in-expected))))
}

// matters reports whether the change over a span is large enough to report, and
// is a change in what the metric counts rather than in what it is divided by.
func (c *channel) matters(at span, sign float64) bool {
	if c.joint() {
		// It has no size of its own, and is void where other calls moved a leader.
		return !slices.ContainsFunc(c.leaders, func(l *channel) bool { return l.crowded(at, sign) })
	}
	e, ok := c.contrast(c.loosest(), c.work.sides(at))
	return ok && sign*c.harm(e.change) >= c.leastOver(at) && !c.diluted(at, sign)
}

// leastOver returns the least change that matters, from the level before a span.
func (c *channel) leastOver(at span) float64 { return c.damped(c.least, at) }

// damped returns the change in the metric when what it counts falls by the given
// log factor. A leading share falls by less, as its denominator shrinks too.
func (c *channel) damped(fall float64, at span) float64 {
	num, den := c.sums(at.lo, at.from)
	if c.Unit != metric.Share || !leads(&c.Metric) || den == 0 {
		return fall
	}
	share := min(num/den, 0.6)
	return fall + math.Log(1-share+share*math.Exp(-fall))
}

// loosest returns the coarsest grouping within which values can be compared.
func (c *channel) loosest() grouping {
	if c.perModel {
		return byModel
	}
	return together
}

// sameWork returns the grouping that holds projects and tasks fixed.
func (c *channel) sameWork() grouping {
	if c.perModel {
		return byMixModel
	}
	return byMix
}
