package metric

import "cc-canary/internal/canary/record"

// Counts holds a value for each counter.
type Counts [record.NumCounters]int64

// Add adds other to c.
func (c *Counts) Add(other *Counts) { addEach(c[:], other[:]) }

func addEach(sums, other []int64) {
	for i, n := range other {
		sums[i] += n
	}
}

// Sum returns the total of the given counters.
func (c *Counts) Sum(counters ...record.Counter) int64 {
	var sum int64
	for _, counter := range counters {
		sum += c[counter]
	}
	return sum
}

var tokens = []record.Counter{
	record.InputTokens, record.OutputTokens, record.CacheReadTokens, record.CacheWrite5mTokens, record.CacheWrite1hTokens,
}

// Tokens returns all tokens, read and written.
func (c *Counts) Tokens() int64 { return c.Sum(tokens...) }
