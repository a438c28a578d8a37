package drift

import (
	"math"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
	"cc-canary/internal/canary/timeline"
)

// EvidenceVersion is the version of [Evidence] that this package writes.
const EvidenceVersion = 1

// Evidence is the daily series behind one person's verdict. It holds no text and no
// project, and is saved in reports so that people can be pooled.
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

// evidenceOf returns the window's days in each deciding metric that has any events.
func evidenceOf(h *history, tracks []*track) Evidence {
	e := Evidence{Version: EvidenceVersion, Metrics: []metric.ID{}, Scales: []float64{}, Days: []EvidenceDay{}}
	for day := h.start; day < len(h.days); day++ {
		one := h.days[day : day+1]
		e.Days = append(e.Days, EvidenceDay{
			Date: h.date(day), Model: timeline.Replies(one, timeline.ModelOf).Top(), Client: timeline.Replies(one, timeline.ClientOf).Top(),
			Scores: []float64{}, Weights: []float64{},
		})
	}
	for _, t := range tracks {
		if !t.decides() || t.spare {
			continue
		}
		levels, weights := Test().Levels(t.series, len(h.days))
		mean, sd, total := stats.Moments(levels, weights)
		if total == 0 {
			continue
		}
		sd = max(sd, 0.01) // a series without noise must not turn rounding into scores
		e.Metrics = append(e.Metrics, t.ID)
		e.Scales = append(e.Scales, rounded(sd, 1000))
		for i := range e.Days {
			day := &e.Days[i]
			weight := weights[h.start+i] * Test().Day * Test().Day // of a day without chance
			score := Sign(&t.Metric, Better) * (levels[h.start+i] - mean) / sd
			if weight == 0 {
				score = 0
			}
			day.Scores = append(day.Scores, rounded(score, 100))
			day.Weights = append(day.Weights, rounded(min(weight, 1), 100))
		}
	}
	return e
}

// rounded returns x to the nearest 1/parts, and never as -0.
func rounded(x, parts float64) float64 { return float64(int64(math.Round(x*parts))) / parts }

// Health is one day's composite score: the weighted mean of its standardised metrics,
// signed so that higher is better.
type Health struct {
	Date   metric.Date
	Score  *float64 // nil on a day without any scored metric
	Weight float64  // 0 to 1: thin days count for less
}

// Health returns the composite score of each day.
func (e *Evidence) Health() []Health {
	health := make([]Health, len(e.Days))
	for i, day := range e.Days {
		mean, _, weight := stats.Moments(day.Scores, day.Weights)
		health[i] = Health{Date: day.Date, Score: optional(mean, weight > 0), Weight: slices.Max(append([]float64{0}, day.Weights...))}
	}
	return health
}
