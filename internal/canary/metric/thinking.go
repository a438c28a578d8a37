package metric

import "cc-canary/internal/canary/record"

// A Basis is one way to tell how long the model thought. Lengths on different
// bases can't be compared, nor can signatures or tokens of different models.
type Basis uint8

// The bases, best first. One block can have all three.
const (
	ByTokens    Basis = iota // logged thinking tokens per reply that thinks
	ByText                   // characters per visible block
	BySignature              // signature characters per block: an estimate, but hidden blocks have it too

	NumBases
)

// String returns the unit of a length on this basis.
func (b Basis) String() string {
	return [NumBases]string{"tokens", "characters", "signature characters"}[b]
}

// Measured reports whether the basis measures thinking, rather than estimates it.
func (b Basis) Measured() bool { return b != BySignature }

// On returns the metric [ThinkingLength] on the given basis.
func (b Basis) On(m Metric) Metric {
	length, count := b.counters()
	m.Num = []record.Counter{length}
	m.Den = []record.Counter{count}
	return m
}

func (b Basis) counters() (length, count record.Counter) {
	switch b {
	case ByTokens:
		return record.ThinkingTokens, record.MeasuredReplies
	case ByText:
		return record.VisibleChars, record.VisibleBlocks
	default:
		return record.SignatureChars, record.SignedBlocks
	}
}

// Logs returns the counter that sums LogScale times the natural logarithm of each
// length. A few very long thoughts sway a mean; a geometric mean is steadier.
func (b Basis) Logs() record.Counter {
	return [NumBases]record.Counter{record.ThinkingTokenLogs, record.VisibleLogs, record.SignatureLogs}[b]
}
