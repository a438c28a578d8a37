package demo

import (
	"hash/fnv"
	"math/rand/v2"
	"time"

	"cc-canary/internal/transcript"
)

// A meter keeps a conversation's context, and works out what each reply bills
// and how long it takes. It has dice of its own, so that what a history costs
// can change without changing how the model behaves in it.
type meter struct {
	dice          dice
	cached, fresh int64   // tokens of context in the cache, and added since
	bulk          float64 // of this session's tool results, against the usual
}

func newMeter(session string, prompt int64) meter {
	seed := fnv.New64a()
	seed.Write([]byte(session))
	m := meter{dice: dice{rand.New(rand.NewPCG(seed.Sum64(), 2))}, fresh: prompt, bulk: 1}
	if m.dice.chance(0.2) { // it reads large files and logs
		m.bulk = 5
	}
	return m
}

// add puts a tool's result into the context.
func (m *meter) add(tokens float64) { m.fresh += int64(tokens * m.bulk) }

// loseCache makes the next reply write its whole context again.
func (m *meter) loseCache() {
	m.fresh += m.cached
	m.cached = 0
}

// bill returns the usage of a reply, which then joins the context.
func (m *meter) bill(output int64) transcript.Usage {
	usage := transcript.Usage{Input: 3, Output: output, CacheRead: m.cached, CacheWrite1h: m.fresh}
	m.cached += m.fresh
	m.fresh = output
	return usage
}

// seconds returns how long a reply takes: a wait for the first token, in which
// the usual is 6, and then some 50 tokens a second.
func seconds(wait float64, output int64) float64 { return wait/4 + float64(output)/50 }

// betweenTurns plays what a user does that costs a cache: a compaction of a long
// conversation, and once in some sessions a break of over an hour.
func (s *session) betweenTurns() {
	const (
		long    = 300_000
		summary = 25_000
	)
	switch {
	case s.meter.cached > long:
		s.log.Compact()
		s.meter.cached = 0
		s.meter.fresh = summary
	case !s.rested && s.meter.dice.chance(0.1):
		s.rested = true
		s.log.Now = s.log.Now.Add(65 * time.Minute)
		s.meter.loseCache()
	}
}

// skill returns the skill that a turn runs under, which is none for most.
func (s *session) skill() string {
	if s.meter.dice.chance(0.12) {
		return pick(s.meter.dice, []string{"code-review", "code-review", "simplify"})
	}
	return ""
}
