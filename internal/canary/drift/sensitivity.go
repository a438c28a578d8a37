package drift

import (
	"math"

	"cc-canary/internal/canary/metric"
)

// Sensitivity says what the logs could have shown of a metric. Both figures are
// factors on the metric's worse side: 0.6 is a fall of 40%, 1.5 a rise of 50%.
type Sensitivity struct {
	Metric metric.ID

	// Detectable is the smallest lasting change, midway or at the given date,
	// that would be flagged four times in five.
	Detectable float64

	// RuledOut bounds the change at that date: anything worse is ruled out with
	// 95% confidence. It is 1 if any worsening is.
	RuledOut float64
}

// fourInFive is the normal score that is exceeded one time in five.
const fourInFive = 0.8416

// A yardstick is the date at which sensitivity is stated.
type yardstick struct {
	at       span
	searched bool
}

func (a *analysis) yardstick() yardstick {
	if at, given := a.given(); given {
		return yardstick{at, false}
	}
	return yardstick{step(0, len(a.days)/2, len(a.days)), true}
}

// A reach is what a channel could have shown, in logs where higher is worse.
type reach struct {
	detectable float64
	shift      float64 // as estimated
	margin     float64 // the shift is at most this much more, with 95% confidence
}

// reach returns what the channel could have shown, or false if it has no test.
func (c *channel) reach(y yardstick) (reach, bool) {
	if c.series == nil || y.searched && len(c.series.day) < MinDays {
		return reach{}, false
	}
	f, ok := c.series.fit(y.at)
	if !ok {
		return reach{}, false
	}
	level := suspectLevel * c.budget
	if !y.searched {
		level *= givenBonus
	} else {
		// The number of tries grows slowly with the threshold: a typical one will do.
		level *= (1 - dipBudget) / newScanner(c.series).stepTries(normalScore(level)+1)
	}
	shift, se := f.shift, f.se
	if c.counted() {
		// The series understates changes in a rare event, and so their error.
		if e, ok := c.contrast(together, c.work.sides(y.at)); ok {
			shift, se = c.harm(e.change), max(se, e.se*f.inflation())
		}
	}
	const tamed = 1.08 // taming shrinks a shift a little more than it does the noise
	return reach{
		detectable: max(tamed*solve(f.tailAt, level)*se, c.leastOver(y.at)) + tamed*fourInFive*se,
		shift:      shift,
		margin:     solve(f.tailAt, suspectLevel) * se,
	}, true
}

func (c *channel) sensitivity(y yardstick) *Sensitivity {
	r, ok := c.reach(y)
	if !ok {
		return nil
	}
	return &Sensitivity{
		Metric:     c.ID,
		Detectable: factor(c.harm(r.detectable)),
		RuledOut:   factor(c.harm(math.Max(0, r.shift+r.margin))),
	}
}

// sharpen corrects what is detectable in a metric that did change. Midway, a change
// at another date passes for noise; at its own date, it doesn't.
func (a *analysis) sharpen(s *Sensitivity, c *channel, changed span) {
	alone := *c
	alone.series = c.series.within(0, len(a.days))
	clear(alone.series.hint[:]) // the other signals' hints were taken midway too
	own := alone.sensitivity(yardstick{changed, a.yardstick().searched})
	if own != nil && math.Abs(math.Log(own.Detectable)) < math.Abs(math.Log(s.Detectable)) {
		s.Detectable = own.Detectable
	}
}
