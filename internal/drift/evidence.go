package drift

import "cc-canary/internal/metric"

// EvidenceVersion is the version of [Evidence] that this package writes.
const EvidenceVersion = 1

// Evidence is the daily series behind one person's verdict. It holds no text
// and no project, and is saved in reports so that people can be pooled.
type Evidence struct {
	Version int           `json:"version"`
	Metrics []metric.ID   `json:"metrics"` // what the scores of each day are of
	Scales  []float64     `json:"scales"`  // for each metric, the log of the factor that a score of 1 stands for
	Days    []EvidenceDay `json:"days"`    // oldest first
}

// An EvidenceDay is one active day of [Evidence].
type EvidenceDay struct {
	Date   metric.Date `json:"date"`
	Model  string      `json:"model"`  // the one with most replies
	Client string      `json:"client"` // likewise

	// Scores are standard deviations from the person's own mean, signed so that
	// higher is better. Weights run from 0, for no data, to 1.
	Scores  []float64 `json:"scores"`
	Weights []float64 `json:"weights"`
}
