package drift

import "math"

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
