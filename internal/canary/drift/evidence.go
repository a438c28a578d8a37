package drift

import (
	"fmt"
	"math"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
)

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

// The bounds of what evidence holds. A file with anything past maxValue is damaged.
const (
	maxScore = 99
	maxValue = 1e3
)

// A Flaw is a reason why evidence can't be pooled.
type Flaw uint8

// The flaws.
const (
	NoEvidence Flaw = iota
	NewerEvidence
	MissingScale
	ImpossibleScale
	OutOfOrder
	MissingScore
	ImpossibleScore
)

// An EvidenceError says why evidence that was read from a file can't be pooled.
type EvidenceError struct {
	Flaw    Flaw
	Version int         // for NewerEvidence
	Date    metric.Date // for the flaws of a day
}

func (e *EvidenceError) Error() string {
	switch e.Flaw {
	case NewerEvidence:
		return fmt.Sprintf("its evidence has version %d, and this release reads up to %d", e.Version, EvidenceVersion)
	case MissingScale:
		return "its evidence lacks a scale for each metric"
	case ImpossibleScale:
		return "its evidence has an impossible scale"
	case OutOfOrder:
		return fmt.Sprintf("its evidence is out of order on %s", e.Date)
	case MissingScore:
		return fmt.Sprintf("its evidence lacks a score and a weight for each metric on %s", e.Date)
	case ImpossibleScore:
		return fmt.Sprintf("its evidence has an impossible score or weight on %s", e.Date)
	default:
		return "it has no evidence"
	}
}

// Validate returns an [*EvidenceError] if the evidence can't be pooled.
func (e *Evidence) Validate() error {
	// Each test is written so that NaN fails it.
	badScale := func(s float64) bool { return !(s > 0 && s < maxValue) }
	badScore := func(s float64) bool { return !(math.Abs(s) < maxValue) }
	badWeight := func(w float64) bool { return !(w >= 0 && w <= 1) }
	switch {
	case e.Version > EvidenceVersion:
		return &EvidenceError{Flaw: NewerEvidence, Version: e.Version}
	case e.Version < 1:
		return &EvidenceError{Flaw: NoEvidence}
	case len(e.Scales) != len(e.Metrics):
		return &EvidenceError{Flaw: MissingScale}
	case slices.ContainsFunc(e.Scales, badScale):
		return &EvidenceError{Flaw: ImpossibleScale}
	}
	for i, d := range e.Days {
		switch {
		case i > 0 && d.Date <= e.Days[i-1].Date:
			return &EvidenceError{Flaw: OutOfOrder, Date: d.Date}
		case len(d.Scores) != len(e.Metrics) || len(d.Weights) != len(e.Metrics):
			return &EvidenceError{Flaw: MissingScore, Date: d.Date}
		case slices.ContainsFunc(d.Scores, badScore) || slices.ContainsFunc(d.Weights, badWeight):
			return &EvidenceError{Flaw: ImpossibleScore, Date: d.Date}
		}
	}
	return nil
}

func (a *analysis) evidence() Evidence {
	deciding := a.deciding()
	e := Evidence{Version: EvidenceVersion, Metrics: []metric.ID{}, Scales: []float64{}, Days: make([]EvidenceDay, len(a.days))}
	for d := range e.Days {
		e.Days[d] = EvidenceDay{
			Date: a.days[d].Date, Model: a.model[d], Client: a.client[d],
			Scores: make([]float64, len(deciding)), Weights: make([]float64, len(deciding)),
		}
	}
	for column, m := range deciding {
		scores, sd := m.series.Standardize()
		e.Metrics = append(e.Metrics, m.ID)
		e.Scales = append(e.Scales, rounded(sd, 1000))
		heaviest := slices.Max(m.series.Weights)
		for i, d := range m.series.Times {
			e.Days[d].Scores[column] = rounded(stats.Clamp(-scores[i], -maxScore, maxScore), 100)
			e.Days[d].Weights[column] = rounded(m.series.Weights[i]/heaviest, 100)
		}
	}
	e.Days = e.Days[a.start:]
	return e
}

// rounded returns x to the nearest 1/parts, and never as -0.
func rounded(x, parts float64) float64 { return float64(int64(math.Round(x*parts))) / parts }
