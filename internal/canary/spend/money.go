package spend

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/price"
)

// Money is a sum in ten-billionths of a US dollar, in which the price of one token is
// a whole number. So parts come to their total exactly, in any order. In JSON it is in dollars.
type Money int64

// Dollar is one US dollar.
const Dollar Money = 1e10

// USD returns the sum in dollars.
func (m Money) USD() float64 { return float64(m) / float64(Dollar) }

// Share returns m as a fraction of a total, or 0 if that is 0.
func (m Money) Share(total Money) float64 {
	if total == 0 {
		return 0
	}
	return float64(m) / float64(total)
}

// MarshalJSON implements json.Marshaler.
func (m Money) MarshalJSON() ([]byte, error) {
	return strconv.AppendFloat(nil, m.USD(), 'f', -1, 64), nil
}

func round(units float64) Money { return Money(math.Round(units)) }

// Costs divides a sum by some key.
type Costs[K cmp.Ordered] map[K]Money

// Sum returns the whole.
func (c Costs[K]) Sum() Money {
	var sum Money
	for _, cost := range c {
		sum += cost
	}
	return sum
}

// DearestFirst returns the keys, in falling order of cost.
func (c Costs[K]) DearestFirst() []K {
	return slices.SortedFunc(maps.Keys(c), func(a, b K) int { return cmp.Or(cmp.Compare(c[b], c[a]), cmp.Compare(a, b)) })
}

// The kinds of thing that a request is billed for. Those of its context come first,
// in the order that they stand in it: what was cached before, what is cached for an
// hour, what for five minutes, and the rest.
const (
	cacheRead = iota
	write1h
	write5m
	input
	output
	webSearch

	numKinds
)

// A usage is a count of each kind.
type usage [numKinds]int64

// cached returns the tokens that are in the cache after the request.
func (u usage) cached() int64 { return u[cacheRead] + u[write1h] + u[write5m] }

// context returns the tokens that the request sent.
func (u usage) context() int64 { return u.cached() + u[input] }

// readAgain returns the usage of a request that had read some of the tokens that it
// wrote. A request's lasting cache comes before its brief one, and so does old context.
func (u usage) readAgain(tokens int64) usage {
	lasting := min(tokens, u[write1h])
	u[write1h] -= lasting
	u[write5m] -= tokens - lasting
	u[cacheRead] += tokens
	return u
}

// moved returns the usage with all that was of one kind being of another.
func (u usage) moved(from, to int) usage {
	u[to] += u[from]
	u[from] = 0
	return u
}

// writeKind returns the kind of cache that the request wrote to.
func (u usage) writeKind() int {
	if u[write1h] > 0 {
		return write1h
	}
	return write5m
}

// rates are the prices of one of each kind. They are zero for a model without a price.
type rates [numKinds]Money

// ratesOn returns what the origin's requests cost on a day.
func (o origin) ratesOn(day metric.Date, prices price.Table) (r rates) {
	c, _ := prices.Cost(price.Request{
		Model: o.model, Day: day.Time(), Context: o.tier, Fast: o.fast, Regional: o.regional,
		CacheRead: 1, CacheWrite1h: 1, CacheWrite5m: 1, Input: 1, Output: 1, WebSearches: 1,
	})
	for kind, usd := range [numKinds]float64{c.CacheRead, c.CacheWrite1h, c.CacheWrite5m, c.Input, c.Output, c.WebSearches} {
		r[kind] = round(usd * float64(Dollar))
	}
	return r
}

func (r *rates) cost(u usage) Money {
	var sum Money
	for kind, n := range u {
		sum += r[kind] * Money(n)
	}
	return sum
}
