// Package cost estimates what one role's reading costs at list prices. It is a
// forecast from the size of a brief, and knows nothing of logs or bills.
package cost

import "strings"

// A price is in USD for a million tokens.
type price struct{ input, output, cacheRead float64 }

// priceOf returns the price of the newest model of a family, which is what its
// short name stands for. An unknown model is taken for Opus, the client's default.
func priceOf(model string) price {
	model = strings.ToLower(model)
	switch {
	case strings.Contains(model, "haiku"):
		return price{0.1, 0.5, 0.01}
	case strings.Contains(model, "sonnet"):
		return price{2, 10, 0.1}
	case strings.Contains(model, "fable"), strings.Contains(model, "mythos"):
		return price{8, 40, 0.2}
	}
	return price{4, 20, 0.2}
}

// What a delegation is assumed to take.
const (
	clientTokens = 15_000 // the client's own instructions and tools
	outputTokens = 1500   // thinking, the proposals and the reply
	// A token is three or four bytes of English or code, and about one Japanese character.
	bytesPerToken = 3
	cacheWrite    = 1.25 // times the price of input
	// The role reads its brief, submits and replies. The last two requests find
	// the earlier ones in the cache.
	rereadings = 2
)

// Delegation returns the estimate in USD for a role that model plays, with a
// brief of the given size in bytes.
func Delegation(model string, briefSize int) float64 {
	p := priceOf(model)
	input := float64(clientTokens + briefSize/bytesPerToken)
	return (input*(cacheWrite*p.input+rereadings*p.cacheRead) + outputTokens*p.output) / 1e6
}
