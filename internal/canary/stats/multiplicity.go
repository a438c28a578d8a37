package stats

import "math"

// The best of many times is more extreme than one time fixed beforehand. Multiplying
// its p-value by the number of times (Bonferroni) would be far too cautious, since
// the statistics of neighbouring times are much alike. These functions give the
// effective number of tests instead, from Siegmund's approximation to the chance that
// a Gaussian process crosses a boundary. It assumes independent normal errors and a
// high threshold. A test compares it with simulation.

// FreshTest returns how much of a new test it is, from 0 to 1, to repeat one whose
// statistic must exceed t on data that correlate by 1-gap with the last.
func FreshTest(t, gap float64) float64 {
	half := t * math.Sqrt(2*gap) / 2
	if half < 1e-6 {
		return 0
	}
	below := 1 - NormalTail(half)
	density := math.Exp(-half*half/2) / math.Sqrt(2*math.Pi)
	nu := (below - 0.5) / half / (half*below + density) // Siegmund and Yakir's correction for discrete time
	return min(1, t*t*gap*nu)
}

// StepTests returns the effective number of tests in [Scanner.BestStep], for a
// statistic that has to exceed t.
func (s *Scanner) StepTests(t float64) float64 {
	tests := 1.0
	for a := MinSide; a < s.Len()-MinSide; a++ {
		tests += FreshTest(t, 1-s.Correlation(a, a+1))
	}
	return tests
}

// RunTests is [Scanner.StepTests] for [Scanner.BestRuns], where two ends move freely.
func (s *Scanner) RunTests(t float64) float64 {
	n := s.Len()
	tests := 1.0
	for length := MinSide; length <= n-2*MinSide; length++ {
		fresh := FreshTest(t, float64(n)/float64(2*length*(n-length)))
		tests += float64(n-2*MinSide-length+1) * fresh * fresh
	}
	return tests
}

// Correlation returns that of the statistics for steps at the points a and b.
func (s *Scanner) Correlation(a, b int) float64 {
	total := s.weight[s.Len()]
	early, late := s.weight[min(a, b)], s.weight[max(a, b)]
	return math.Sqrt(early * (total - late) / (late * (total - early)))
}
