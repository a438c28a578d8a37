package drift

import "math"

// An Estimate is a factor of change with its 95% interval.
type Estimate struct {
	Factor float64 `json:"factor"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
}

// df returns the degrees of freedom of the error, which the shorter side limits.
func (e contrast) df() float64 {
	a, b := float64(e.days[former]), float64(e.days[latter])
	return max(2, min(a+b-2, 2*min(a, b)))
}

// widened returns the contrast with its error multiplied by a factor.
func (e contrast) widened(factor float64) contrast {
	e.se *= factor
	return e
}

func (e contrast) estimate() *Estimate {
	margin := studentScore(0.025, e.df()) * e.se
	return &Estimate{Factor: factor(e.change), Low: factor(e.change - margin), High: factor(e.change + margin)}
}

// factor returns the factor of a log change, within a thousandfold either way.
func factor(change float64) float64 { return clamp(math.Exp(change), 1e-3, 1e3) }

// estimates returns the change over a span, as it is and within the same work.
func (c *channel) estimates(at span) (raw, adjusted contrast, okRaw, okAdjusted bool) {
	sides := c.work.sides(at)
	raw, okRaw = c.contrast(c.loosest(), sides)
	if !okRaw || min(raw.days[former], raw.days[latter]) < 2 {
		return raw, adjusted, false, false
	}
	adjusted, okAdjusted = c.within(c.sameWork(), sides, raw)
	inflation := c.inflation(at)
	return raw.widened(inflation), adjusted.widened(inflation), true, okAdjusted
}

// inflation returns how much autocorrelation widens an error over a span.
func (c *channel) inflation(at span) float64 {
	if c.series != nil {
		if f, ok := c.series.fit(at); ok {
			return f.inflation()
		}
	}
	return 1
}
