// Package price turns a model, its token usage and a date into US dollars at
// API list prices. It knows nothing of logs or reports.
package price

import "time"

// A Request is one API request, or the sum of several that agree in Model, Day,
// Fast, Regional and the [Tier] of Context.
type Request struct {
	Model    string    // canonical, as from [Normalize]
	Day      time.Time // when it was made
	Fast     bool      // served in fast mode
	Regional bool      // pinned to a region, by endpoint or by inference_geo
	Context  int64     // input and cache tokens of a single request

	Input, Output, CacheRead, CacheWrite5m, CacheWrite1h, WebSearches int64
}

// USD returns what r costs. It is linear in the token and search counts.
// For a model without a price, known is false and the cost is unknown, not zero.
func USD(r Request) (usd float64, known bool) {
	m, known := table[r.Model]
	if !known {
		return 0, false
	}
	p := m.ratesFor(r)
	input := float64(r.Input) + float64(write5mFactor*float64(r.CacheWrite5m)) + float64(write1hFactor*float64(r.CacheWrite1h))
	// The conversions forbid fused multiply-add, so that every processor rounds alike.
	usd = (float64(input*p.input) + float64(float64(r.Output)*p.output) + float64(float64(r.CacheRead)*p.cacheRead)) / 1e6
	if r.Regional && !m.flat {
		usd = float64(usd * regionalFactor)
	}
	return usd + float64(float64(r.WebSearches)*webSearchUSD), true
}

func (m model) ratesFor(r Request) rates {
	switch {
	case r.Fast && m.fast != rates{}:
		return m.fast
	case m.longAbove > 0 && r.Context > m.longAbove:
		return m.long
	case r.Day.Before(m.changed):
		return m.earlier
	}
	return m.rates
}

// Tier rounds a context size down to the smallest size that every price rule
// treats the same way, so that requests can be summed before they are priced.
func Tier(context int64) int64 {
	for _, above := range thresholds {
		if context > above {
			return above + 1
		}
	}
	return 0
}
