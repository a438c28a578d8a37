package stats

import "math"

// PoissonScore returns how far the count of a part is above its expected share of
// a total, as a normal score: the signed root of the likelihood ratio test for two
// Poisson rates. It assumes that events are independent, which flatters those that
// come in bursts, so it serves as a bound on what so few events can show.
func PoissonScore(count, expected, total float64) float64 {
	deviance := func(seen, expected float64) float64 {
		if seen <= 0 {
			return 0
		}
		return 2 * seen * math.Log(seen/expected)
	}
	z := math.Sqrt(max(0, deviance(count, expected)+deviance(total-count, total-expected)))
	return math.Copysign(z, count-expected)
}

// Poisson returns the [PoissonScore] of the clusters From..To of a span against its others,
// where numerators count events and denominators their opportunities.
func (r *Ratios) Poisson(at Span) float64 {
	events, exposure := r.Sums(at.From, at.To)
	allEvents, allExposure := r.Sums(at.Lo, at.Hi)
	return PoissonScore(events, allEvents*exposure/allExposure, allEvents)
}

// QuasiPoissonTail returns the one-sided p-value of [Ratios.Poisson] in the direction of sign,
// allowing for clusters that differ more than independent events would (overdispersion).
//
// Where most clusters have no event, this has far more power than a [Fit], which takes both
// sides to be equally noisy and all of that noise to be autocorrelated. Here only the excess
// over Poisson's variance can be, and it counts double for that.
func (r *Ratios) QuasiPoissonTail(at Span, sign float64) float64 {
	inEvents, inExposure := r.Sums(at.From, at.To)
	allEvents, allExposure := r.Sums(at.Lo, at.Hi)
	var squares, expectedEvents, clusters float64
	for c := at.Lo; c < at.Hi; c++ {
		rate := (allEvents - inEvents) / (allExposure - inExposure)
		if at.From <= c && c < at.To {
			rate = inEvents / inExposure
		}
		if events, exposure := r.Sums(c, c+1); exposure > 0 {
			squares += (events - rate*exposure) * (events - rate*exposure)
			expectedEvents += rate * exposure
			clusters++
		}
	}
	df := clusters - 2
	if df < 1 || !(expectedEvents > 0) {
		return 1
	}
	// A ratio of sums, since Pearson's statistic is erratic where a cluster expects next to nothing.
	excess := max(0, squares/expectedEvents*clusters/df-1)
	return StudentTail(sign*r.Poisson(at)/math.Sqrt(1+2*excess), df)
}

// BinomialTail returns the chance of at least so many successes in independent trials
// that each succeed at a rate between 0 and 1.
func BinomialTail(successes, trials int, rate float64) float64 {
	// The terms are kept in logs, as the first underflows where trials are many.
	fewer := 0.0
	term := float64(trials) * math.Log(1-rate)
	for k := range successes {
		fewer += math.Exp(term)
		term += math.Log(float64(trials-k) / float64(k+1) * rate / (1 - rate))
	}
	return 1 - fewer
}
