package metric

import (
	"math"

	"cc-canary/internal/price"
)

// A billKey holds all that the price of a token depends on.
type billKey struct {
	model                 string
	day                   Date // in UTC, as prices change
	tier                  int64
	fast, regional, agent bool
}

// A bill is the usage under one billKey.
type bill struct {
	replies int64
	usage   price.Request
}

func (b *bill) count(counter Counter, n int64) {
	switch counter {
	case Replies:
		b.replies += n
	case InputTokens:
		b.usage.Input += n
	case OutputTokens:
		b.usage.Output += n
	case CacheReadTokens:
		b.usage.CacheRead += n
	case CacheWrite5mTokens:
		b.usage.CacheWrite5m += n
	case CacheWrite1hTokens:
		b.usage.CacheWrite1h += n
	case WebSearches:
		b.usage.WebSearches += n
	default:
	}
}

// charge prices a day's bills. It sums whole nanodollars, because a sum of
// floats would depend on the map's order.
func (d *Day) charge(bills map[billKey]*bill) {
	const perUSD = 1e9
	var all, agents float64
	for key, b := range bills {
		if key.agent {
			d.AgentReplies += b.replies
		}
		if *b == (bill{}) {
			continue // Prompts only.
		}
		request := b.usage
		request.Model, request.Day, request.Context = key.model, key.day.Time(), key.tier
		request.Fast, request.Regional = key.fast, key.regional
		usd, known := price.USD(request)
		if !known {
			if d.Unpriced == nil {
				d.Unpriced = map[string]int64{}
			}
			d.Unpriced[key.model] += b.replies
			continue
		}
		all += math.Round(usd * perUSD)
		if key.agent {
			agents += math.Round(usd * perUSD)
		}
	}
	d.CostUSD, d.AgentCostUSD = all/perUSD, agents/perUSD
}
