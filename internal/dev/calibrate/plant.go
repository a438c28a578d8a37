package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// A plant changes a cell's counts as a change in behaviour would have. Events are kept or lost
// by the toss of a coin, so the planted days are as noisy as real ones.
type plant func(rng *rand.Rand, c *metric.Cell)

// planted returns days with some plants in those from one on.
func planted(rng *rand.Rand, days []metric.Day, from int, plants []plant) []metric.Day {
	days = slices.Clone(days)
	for d := from; d < len(days); d++ {
		days[d].Cells = slices.Clone(days[d].Cells)
		for i := range days[d].Cells {
			for _, p := range plants {
				p(rng, &days[d].Cells[i])
			}
		}
	}
	return days
}

// thin returns how many of n events are kept, each with the same chance.
func thin(rng *rand.Rand, n int64, chance float64) int64 {
	var kept int64
	for range n {
		if rng.Float64() < chance {
			kept++
		}
	}
	return kept
}

func scale(n *int64, factor float64) { *n = int64(math.Round(float64(*n) * factor)) }

// lengths are the counters of each way to measure thinking: how many, how long, and the logs of that.
var lengths = [][3]record.Counter{
	{record.SignedBlocks, record.SignatureChars, record.SignatureLogs},
	{record.VisibleBlocks, record.VisibleChars, record.VisibleLogs},
	{record.MeasuredReplies, record.ThinkingTokens, record.ThinkingTokenLogs},
}

func thinksLess(factor float64) plant {
	return func(rng *rand.Rand, c *metric.Cell) {
		n := &c.Counts
		kept := thin(rng, n[record.ThinkingReplies], factor)
		left := float64(kept) / float64(max(1, n[record.ThinkingReplies]))
		n[record.ThinkingReplies] = kept
		for _, l := range lengths {
			had := n[l[0]]
			scale(&n[l[0]], left)
			scale(&n[l[1]], float64(n[l[0]])/float64(max(1, had)))
			scale(&n[l[2]], float64(n[l[0]])/float64(max(1, had)))
		}
	}
}

func thinksShorter(factor float64) plant {
	return func(_ *rand.Rand, c *metric.Cell) {
		for _, l := range lengths {
			scale(&c.Counts[l[1]], factor)
			c.Counts[l[2]] += int64(float64(c.Counts[l[0]]) * math.Log(factor) * record.LogScale)
		}
	}
}

// readsLess turns reads into unrelated calls.
func readsLess(factor float64) plant {
	return func(rng *rand.Rand, c *metric.Cell) {
		c.Counts[record.Reads] = thin(rng, c.Counts[record.Reads], factor)
	}
}

func moreErrors(rng *rand.Rand, c *metric.Cell) {
	c.Counts[record.ToolErrors] += thin(rng, c.Counts[record.ToolCalls], 0.15)
}

// editsBlindly leaves some edits without a read, as cutting reads out of real logs does: on
// the histories, halving them makes 9% to 35% of the edits blind.
func editsBlindly(rng *rand.Rand, c *metric.Cell) {
	c.Counts[record.BlindEdits] += thin(rng, c.Counts[record.Edits]-c.Counts[record.BlindEdits], 0.25)
}

// searchesInstead turns half of the reads into searches.
func searchesInstead(rng *rand.Rand, c *metric.Cell) {
	moved := thin(rng, c.Counts[record.Reads], 0.5)
	c.Counts[record.Reads] -= moved
	c.Counts[record.Searches] += moved
}

// moreCalls doubles the calls that neither read nor change a file, each in a reply that doesn't think.
func moreCalls(_ *rand.Rand, c *metric.Cell) {
	n := &c.Counts
	added := max(0, n[record.ToolCalls]-n.Sum(record.Reads, record.Edits, record.Writes))
	n[record.CoveredCalls] += min(added, n[record.CoveredCalls])
	n[record.ToolCalls] += added
	n[record.Replies] += added
}

// unknownModel replaces each model by one that is in no table, and signs at half the length.
func unknownModel(rng *rand.Rand, c *metric.Cell) {
	c.Model += "-9"
	thinksShorter(0.5)(rng, c)
}

func newProject(_ *rand.Rand, c *metric.Cell) { c.Project = "/src/another" }

// cappedClient is the last version that had the incident "verbosity-cap".
func cappedClient(_ *rand.Rand, c *metric.Cell) { c.Client = "2.1.115" }

// publicIncident is anthropics/claude-code issue 42796: reads cut to a third, and thinking by 70%.
var publicIncident = []plant{readsLess(1.0 / 3), editsBlindly, thinksShorter(0.3)}

// shuffled returns days in random order, under the same dates. They move in pairs, which keeps
// some of a day's likeness to the next.
func shuffled(rng *rand.Rand, days []metric.Day) []metric.Day {
	pairs := slices.Collect(slices.Chunk(days, 2))
	rng.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
	mixed := slices.Concat(pairs...)
	for d := range mixed {
		mixed[d].Date = days[d].Date
	}
	return mixed
}
