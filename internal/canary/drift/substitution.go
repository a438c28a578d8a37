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
	return m.looking
}

// replaced reports whether a move in a rate of reads is searches taking their place, or
// giving it up: searches clearly moved the other way, and the two together did not move.
func (m *measure) replaced(at stats.Span, sign float64) bool {
	if !slices.Equal(m.Num, []record.Counter{record.Reads}) {
		return false
	}
	r := m.research()
	if r.searches.series == nil || r.all.series == nil {
		return false
	}
	if r.searches.tailNear(at, sign) > SuspectLevel {
		return false
	}
	if m.amongMoreCalls(at, sign) {
		return false
	}
	all, ok := r.all.series.Fit(at)
	return ok && (all.Tail(sign) > ConfirmLevel || sign*all.Shift < m.least)
}

// researchKept reports whether reads and searches together stayed nearer to their old level than
// to where halved reads alone would put them. For somebody who searches much, that is not far.
func (m *measure) researchKept(at stats.Span) bool {
	all := m.research().all
	reads, _ := m.Sums(at.Lo, at.From)
	both, _ := all.Sums(at.Lo, at.From)
	halved := -math.Log(1 - reads/both*(1-1/HoldingFactor))
	return all.size(at) < min(m.least, halved/2)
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
