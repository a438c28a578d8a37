package metric

import (
	"slices"

	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/stats"
)

// A Rate is a metric in the form in which it is tested.
type Rate struct {
	Num, Den []record.Counter
	Scale    stats.Scale
}

// Rate returns the metric as it is tested: by its events, where it has those.
func (m *Metric) Rate() Rate {
	rate := Rate{Num: m.Num, Den: m.Den, Scale: stats.Ratio}
	if m.Events != nil {
		rate.Num = m.Events
		rate.Den = m.Trials
	}
	if m.Unit == Share {
		rate.Scale = stats.Share
	}
	return rate
}

// PerCall reports whether the metric is a rate for each call, which other calls can dilute.
func (m *Metric) PerCall() bool {
	return m.ID == ThinkingShare || slices.Contains(m.Den, record.ToolCalls) || slices.Contains(m.Den, record.CoveredCalls)
}

// Rate returns the geometric mean of thinking's length on the basis.
func (b Basis) Rate() Rate {
	return Rate{Num: []record.Counter{b.Logs()}, Den: []record.Counter{bases[b].count}, Scale: stats.Logs}
}

// Series returns the rate on each of some days, in the strata that a function names.
func (r Rate) Series(days []Day, stratum func(*Cell) string) *stats.Series {
	s := &stats.Series{Scale: r.Scale}
	for d := range days {
		for i := range days[d].Cells {
			c := &days[d].Cells[i]
			r.Add(s, d, stratum(c), c)
		}
	}
	return s
}

// Add adds a cell to a day of a series, unless the cell lacks one of the rate's counters.
func (r Rate) Add(s *stats.Series, day int, stratum string, c *Cell) {
	sums := c.ratio(r.Num, r.Den)
	num := float64(sums.Num)
	if r.Scale == stats.Logs {
		num /= record.LogScale
	}
	s.Add(day, stratum, num, float64(sums.Den))
}
