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
)

// labels records how each list did on real logs. docs/canary/metrics.md has the method,
// which must be gone through again when an English pattern changes.
var labels = [...]struct{ right, labelled int }{
	Loops:          {31, 34},
	Frustration:    {6, 8},
	Stops:          {0, 4},
	AdmittedErrors: {32, 35},
	Shortcuts:      {8, 11},
}

// A list is trusted from this precision, in percent, on this many hits.
const (
	minPrecision = 80
	minLabelled  = 20
)

// precision returns how many of a model-labelled sample of l's hits were right.
func precision(l List) (right, labelled int) {
	if int(l) >= len(labels) {
		return 0, 0
	}
	return labels[l].right, labels[l].labelled
}

// Trusted reports whether l is precise enough for its metric to be scored.
func Trusted(l List) bool {
	right, labelled := precision(l)
	return labelled >= minLabelled && 100*right >= minPrecision*labelled
}

// Hears reports whether a count of zero from l means something, in English.
func Hears(l List) bool { return Trusted(l) }
