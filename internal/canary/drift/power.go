package drift

import (
	"math"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
)

// Sensitivity says what the logs could have shown of a metric. Both figures are
// factors on the metric's worse side: 0.6 is a fall of 40%, 1.5 a rise of 50%.
type Sensitivity struct {
	Metric metric.ID

	// Detectable is the smallest lasting change, midway or at the given date,
	// that would be flagged four times in five.
	Detectable float64

	// RuledOut bounds the change at that date: anything worse is ruled out with
	// 95% confidence. It is 1 if any worsening is.
	RuledOut float64
}

// A reference is the date at which sensitivity is stated.
type reference struct {
	at       stats.Span
	searched bool // a change there would have had to be found by a search
}

func (a *analysis) reference() reference {
	if at, given := a.given(); given {
		return reference{at: at}
	}
	return reference{at: a.midway(), searched: true}
}

// A power is what a measure could have shown, in logs where higher is worse.
type power struct {
	detectable float64 // the minimum detectable effect
	shift      float64 // as estimated
	margin     float64 // of the one-sided 95% interval
}

// upper returns the most that the shift can be.
func (p power) upper() float64 { return p.shift + p.margin }

// ruledOut returns the factor past which a change for the worse is ruled out.
func (m *measure) ruledOut(p power) float64 { return Factor(m.harm(max(0, p.upper()))) }

// power returns what the measure could have shown, or false if it has no test.
func (m *measure) power(ref reference) (power, bool) {
	if m.series == nil || ref.searched && m.series.Len() < MinDays {
		return power{}, false
	}
	f, ok := m.series.Fit(ref.at)
	if !ok {
		return power{}, false
	}
	tests := 1.0
	if ref.searched {
		// The effective number of tests grows slowly with the threshold: a typical one will do.
		tests = stats.NewScanner(m.series).StepTests(stats.NormalScore(SuspectLevel*m.budget)+1) / (1 - dipBudget)
	}
	level := func(t float64) float64 {
		budget := m.focused(m.budget, winsorizingLoss*t*f.SE, &f, ref.at)
		if !ref.searched {
			budget = max(budget, m.budget*givenBonus)
		}
		return SuspectLevel * budget / tests
	}
	shift := f.Shift
	se := f.SE
	if !m.Rare {
		shift = max(shift, m.size(ref.at)) // a bound must not gain from winsorizing
	} else {
		// The series understates changes in a rare event, and so their error.
		if c, ok := m.contrast(m.coarsest(), m.data.groups(ref.at)); ok {
			shift = m.harm(c.Change)
			se = max(se, c.SE*f.Inflation())
		}
	}
	threshold := max(winsorizingLoss*f.CriticalFor(level)*se, m.leastOver(ref.at))
	return power{
		detectable: threshold + winsorizingLoss*PowerScore*se,
		shift:      shift,
		margin:     f.Critical(SuspectLevel) * se,
	}, true
}

func (m *measure) sensitivity(ref reference) *Sensitivity {
	p, ok := m.power(ref)
	if !ok {
		return nil
	}
	return &Sensitivity{
		Metric:     m.ID,
		Detectable: Factor(m.harm(p.detectable)),
		RuledOut:   m.ruledOut(p),
	}
}

// sharpen corrects what is detectable in a metric that did change. Midway, a change at
// another date passes for noise; at its own date, it doesn't.
func (a *analysis) sharpen(s *Sensitivity, m *measure, changed stats.Span) {
	alone := *m
	alone.series = m.series.Within(0, len(a.days))
	alone.series.Borrowed = stats.Likelihood{} // the other signals were fitted midway too
	own := alone.sensitivity(reference{at: changed, searched: a.reference().searched})
	if own != nil && math.Abs(math.Log(own.Detectable)) < math.Abs(math.Log(s.Detectable)) {
		s.Detectable = own.Detectable
	}
}
