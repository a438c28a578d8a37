package phrase

// A List is one of the phrase lists, in all its languages.
type List uint8

// The lists.
const (
	NoList List = iota
	Loops
	Frustration
	Stops
	AdmittedErrors
	Shortcuts
	Corrections
	Concessions

	numLists
)

// accuracy is how a list did in English, in model-labelled samples of real logs
// that it was not written from. The command internal/dev/phrase-sample has the
// method, which must be gone through again when an English pattern changes.
type accuracy struct {
	right, labelled int // hits, of all such samples

	// For recall, in one set of logs: the hits, the texts that were passed over,
	// and how many of a sample of those were true cases.
	hits, passedOver, missed, sampled int
}

var measured = [numLists]accuracy{
	Loops:          {right: 60, labelled: 63, hits: 52, passedOver: 895, missed: 4, sampled: 100},
	Frustration:    {right: 13, labelled: 19, hits: 11, passedOver: 1538, missed: 6, sampled: 150},
	Stops:          {right: 0, labelled: 9, hits: 5, passedOver: 282, missed: 0, sampled: 40},
	AdmittedErrors: {right: 28, labelled: 30, hits: 14, passedOver: 93, missed: 22, sampled: 50},
	Shortcuts:      {right: 27, labelled: 32, hits: 22, passedOver: 163, missed: 6, sampled: 50},
	Corrections:    {right: 22, labelled: 37, hits: 37, passedOver: 1512, missed: 10, sampled: 145},
	Concessions:    {right: 29, labelled: 29, hits: 120, passedOver: 329, missed: 12, sampled: 50},
}

// recall estimates the share of true cases that the list finds. It is 0 for a
// list that has found none.
func (a *accuracy) recall() float64 {
	if a.right == 0 {
		return 0
	}
	found := float64(a.hits*a.right) / float64(a.labelled)
	missed := float64(a.passedOver*a.missed) / float64(a.sampled)
	return found / (found + missed)
}

const (
	// A list is trusted from this precision, in percent, on this many hits.
	minPrecision = 80
	minLabelled  = 20

	// Below this recall, ten true cases can easily pass without one hit.
	minRecall = 0.2
)

// Trusted reports whether l is precise enough for its metric to be scored.
func Trusted(l List) bool {
	a := &measured[l]
	return a.labelled >= minLabelled && 100*a.right >= minPrecision*a.labelled
}

// Hears reports whether l finds enough, in English, for its silence to mean something.
func Hears(l List) bool { return measured[l].recall() >= minRecall }
