package drift

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"cc-canary/internal/canary/metric"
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

// Validate returns an error if evidence that was read from a file can't be pooled.
func (e *Evidence) Validate() error {
	switch {
	case e.Version > EvidenceVersion:
		return fmt.Errorf("its evidence has version %d, and this release reads up to %d", e.Version, EvidenceVersion)
	case e.Version < 1:
		return errors.New("it has no evidence")
	case len(e.Scales) != len(e.Metrics):
		return errors.New("its evidence lacks a scale for each metric")
	case slices.ContainsFunc(e.Scales, func(s float64) bool { return !(s > 0 && s < 1e3) }):
		return errors.New("its evidence has an impossible scale")
	}
	for i, d := range e.Days {
		switch {
		case i > 0 && d.Date <= e.Days[i-1].Date:
			return fmt.Errorf("its evidence is out of order on %s", d.Date)
		case len(d.Scores) != len(e.Metrics) || len(d.Weights) != len(e.Metrics):
			return fmt.Errorf("its evidence lacks a score and a weight for each metric on %s", d.Date)
		case slices.ContainsFunc(d.Scores, func(s float64) bool { return !(math.Abs(s) < 1e3) }),
			slices.ContainsFunc(d.Weights, func(w float64) bool { return !(w >= 0 && w <= 1) }):
			return fmt.Errorf("its evidence has an impossible score or weight on %s", d.Date)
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
	for m, c := range deciding {
		scores, sd := c.series.standardised()
		e.Metrics, e.Scales = append(e.Metrics, c.ID), append(e.Scales, rounded(sd, 1000))
		heaviest := slices.Max(c.series.w)
		for i, d := range c.series.day {
			e.Days[d].Scores[m] = rounded(clamp(-scores[i], -99, 99), 100)
			e.Days[d].Weights[m] = rounded(c.series.w[i]/heaviest, 100)
		}
	}
	return e
}

// rounded returns x to the nearest 1/parts, and never as -0.
func rounded(x, parts float64) float64 { return float64(int64(math.Round(x*parts))) / parts }
