package drift

import (
	"math"
	"slices"

	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/stats"
)

// A search shows the model a part of a file, so reads can fall with no less looking. The
// research measures tell: searches, and reads and searches together, each for every call
// that is neither. Both are signed as they move a rate of reads.
type research struct {
	searches, all *measure
	others        *measure // the calls that are neither, for a unit of work

	// searchesPerModel holds the model fixed, and is nil if there is one model. How much
	// each searches is most of the noise for someone who goes back and forth between them.
	searchesPerModel *measure
}

// research returns the measure's research measures, which are made on demand.
func (m *measure) research() *research {
	if m.looking != nil {
		return m.looking
	}
	n := len(m.data.cells)
	searches := make([]float64, n)
	both := make([]float64, n)
	others := make([]float64, n)
	for i, c := range m.data.cells {
		if !c.Knows(record.Reads, record.Searches, record.ToolCalls) {
			continue
		}
		searches[i] = float64(c.Counts[record.Searches])
		both[i] = searches[i] + float64(c.Counts[record.Reads])
		// A shell call can hold several actions, so the difference can run short.
		others[i] = max(float64(c.Counts[record.ToolCalls])-both[i], float64(c.Counts.Sum(record.Edits, record.Writes)))
	}
	m.looking = &research{searches: m.derived(searches, others, -m.Worse), all: m.derived(both, others, m.Worse)}
	m.looking.others = m.derived(others, m.data.workDone(), -m.Worse)
	if m.data.strata[byModel].N > 1 {
		perModel := *m
		perModel.PerModel = true
		m.looking.searchesPerModel = perModel.derived(slices.Clone(searches), slices.Clone(others), -m.Worse)
	}
	return m.looking
}

// searchesMoved reports whether searches moved against reads, over all models or within them.
// Neither test does alone: one is noisy, and the other blind to what comes with a new model.
func (r *research) searchesMoved(at stats.Span, sign float64) bool {
	for _, m := range []*measure{r.searches, r.searchesPerModel} {
		if m != nil && m.series != nil && m.tailNear(at, sign) <= searchesLevel {
			return true
		}
	}
	return false
}

// replaced reports whether a move in a rate of reads is searches taking their place, or
// giving it up: searches moved the other way, and the two together did not move.
func (m *measure) replaced(at stats.Span, sign float64) bool {
	if !slices.Equal(m.Num, []record.Counter{record.Reads}) {
		return false
	}
	r := m.research()
	if r.all.series == nil || !r.searchesMoved(at, sign) || m.amongMoreCalls(at, sign) {
		return false
	}
	all, ok := r.all.series.Fit(at)
	return ok && (all.Tail(sign) > ConfirmLevel || sign*all.Shift < m.least)
}

// researchKept reports whether reads and searches together are known to have kept their level, given
// the margin of their change. It is a test of equivalence (two one-sided tests), within what halved
// reads alone would take from the sum. A rise fails it too: searches that rose by far more than reads
// fell have a cause of their own, and would cover any loss.
func (m *measure) researchKept(at stats.Span, margin float64) bool {
	all := m.research().all
	reads, _ := m.Sums(at.Lo, at.From)
	both, _ := all.Sums(at.Lo, at.From)
	halved := -math.Log(1 - reads/both*(1-1/HoldingFactor))
	change := all.size(at)
	return change < min(m.least, halved/2) && math.Abs(change)+margin < halved
}

// amongMoreCalls reports whether reads for a unit of work moved far while calls of every kind moved
// the other way, as when a client brings new tools. Searches are then only some of those calls.
func (m *measure) amongMoreCalls(at stats.Span, sign float64) bool {
	others := m.research().others
	if others.series == nil {
		return false
	}
	f, ok := others.series.Fit(at)
	return ok && f.Tail(sign) <= busierLevel && sign*m.decompose().own.size(at) >= math.Log(LargeChange)
}
